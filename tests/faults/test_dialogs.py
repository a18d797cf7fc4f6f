import pytest

from tests.support.agent import ref_in
from tests.support.waiting import eventually

LEAVING = """<button>Edit</button><a href=/next>Next</a>
<script>onbeforeunload = (event) => event.preventDefault()</script>"""


def asking(question):
    return f"""<button onclick="this.after(' got ' + {question})">Ask</button>"""


def ask(page):
    return page.call("click", ref=page.ref("Ask"))


def clinging(open_page, site):
    site.route("/next", "<title>Next</title>")
    page = open_page(LEAVING)
    page.call("click", ref=page.ref("Edit"))
    return page


def test_confirm_and_prompt(open_either):
    page = open_either(asking("window[kind]('Sure?', 'plan')"))
    for kind, answer, got in [
        ("confirm", {}, "true"),
        ("confirm", {"accept": False}, "false"),
        ("prompt", {"text": "Ann"}, "Ann"),
        ("prompt", {}, "plan"),
        ("prompt", {"accept": False}, "null"),
    ]:
        page.js(f"window.kind = '{kind}'")
        assert f'{kind} dialog "Sure?" is open' in ask(page)
        assert f"got {got}" in page.call("handle_dialog", **answer)
    assert "No dialog is open" in page.fails("handle_dialog")


def test_other_calls_fail_naming_it(open_page):
    page = open_page(asking("confirm('Sure?')"))
    ref = page.ref("Ask")
    page.call("click", ref=ref)
    calls = {"read_page": {}, "screenshot": {}, "click": {"ref": ref}, "javascript": {"code": "1"}}
    for tool, args in (calls | {"navigate": {"url": page.url}, "wait": {"seconds": 5}}).items():
        assert 'confirm dialog "Sure?"' in page.fails(tool, **args)
    assert "text is for a prompt" in page.fails("handle_dialog", text="x")
    page.call("handle_dialog")
    assert page.clicked() == [""]


def test_one_dialog_after_another(open_page):
    page = open_page(asking("[confirm('One'), alert('Two'), prompt('Three')]"))
    ask(page)
    said = page.call("handle_dialog")
    assert 'alert said "Two"' in said
    assert 'prompt dialog "Three" is open' in said
    assert "got true,,3" in page.call("handle_dialog", text="3")


@pytest.mark.parametrize("host", ["127.0.0.1", "other.test"])
def test_dialogs_in_a_frame(open_page, site, host):
    inner = site.page(asking("[alert('One'), confirm('Two')]"), host=host)
    page = open_page(f"<iframe src={inner}></iframe>")
    said = ask(page)
    assert said.count('alert said "One"') == 1
    assert 'confirm dialog "Two" is open' in said
    assert "got ,true" in page.call("handle_dialog")


@pytest.mark.parametrize("code", ["confirm('Sure?')", "while (!confirm('Sure?'));"])
@pytest.mark.parametrize(("tool", "args"), [("tabs_close", {}), ("navigate", {"url": "reload"})])
def test_the_browser_survives_a_rescue_from_a_cross_site_frames_dialog(open_spare, site, code, tool, args):
    inner = site.page(f'<button onclick="{code}">Ask</button>', host="other.test")
    page = open_spare(f"<iframe src={inner}></iframe>")
    assert 'confirm dialog "Sure?" is open' in ask(page)
    assert "dialog" not in page.call(tool, **args)
    assert (page.id in page.chrome.tab_ids()) == (tool == "navigate")
    assert "dialog" not in page.agent.call("tabs_create")


@pytest.mark.parametrize("change", ["frame.remove()", "frame.src = '/blank'"])
def test_the_browser_survives_a_dialog_whose_frame_has_gone(open_spare, site, change):
    site.route("/blank", "<title>Blank</title>")
    inner = site.page(asking("confirm('Sure?')"), host="other.test")
    page = open_spare(f"<iframe id=frame src={inner}></iframe><button>Stay</button>")
    assert 'confirm dialog "Sure?" is open' in ask(page)
    page.js(f"void ({change})")
    eventually(lambda: not page.agent.answer("read_page").is_error, "the dialog to go")
    assert "No dialog is open" in page.fails("handle_dialog")
    page.call("click", ref=page.ref("Stay"))
    assert page.call("tabs_close") == f"Closed tab {page.id}."
    assert "Opened" in page.agent.call("tabs_create")


def test_the_browser_survives_a_frames_dialog_during_a_navigation(open_spare, site, hold):
    inner = site.page("", host="other.test")
    page = open_spare(f"<iframe src={inner}></iframe>")
    frame = page.chrome.target_at(inner)
    leaving = page.agent.start("navigate", url=hold.url)
    hold.wait()
    page.chrome.evaluate(frame, "void setTimeout(confirm)")
    assert 'confirm dialog "" was dismissed' in leaving.result().text
    hold.release()
    eventually(lambda: hold.url in page.read(), "the next page")


def test_an_alert_between_calls_is_told_once(open_page):
    page = open_page("")
    page.js("alert('Saved')")
    assert page.read().count('alert said "Saved"') == 1
    assert "alert" not in page.read()


def test_an_alert_in_a_tab_that_is_only_read_is_the_persons(chrome, agent, site):
    tab_id = chrome.open_as_person(site.page(""))
    agent.call("read_page", tabId=tab_id)
    chrome.evaluate(chrome.target_of(tab_id), "void setTimeout(() => alert('Yours'))")
    eventually(lambda: 'alert dialog "Yours"' in agent.answer("read_page", tabId=tab_id).text, "the alert")


def test_many_alerts_are_summed_up(open_page):
    page = open_page(asking("[...Array(12).keys()].map((n) => alert(n)).length"))
    said = ask(page)
    assert "got 12" in said
    assert 'Closed 9 more alerts; the last said "11"' in said


@pytest.mark.parametrize("storm", ["for (;;) alert('Again')", "while (!confirm('Again'));"])
def test_endless_dialogs_can_be_reloaded_away(open_page, storm):
    page = open_page(f'<button onclick="{storm}">Ask</button>', host="storm.test")
    assert 'dialog "Again" is open' in ask(page)
    assert ref_in(page.call("navigate", url="reload"), "Ask")
    assert page.js("seen") == []


def test_leaving_a_site(open_either, site):
    page = clinging(open_either, site)
    assert "leave-site dialog is open" in page.call("click", ref=page.ref("Next"))
    page.call("handle_dialog", accept=False)
    assert "leave-site dialog is open" in page.call("navigate", url=site.url("/next"))
    assert site.requests_to("/next") == []
    assert '"Next"' in page.call("handle_dialog")
    assert len(site.requests_to("/next")) == 1


def test_reloading_past_a_leave_site_dialog(open_page, site):
    page = clinging(open_page, site)
    assert "leave-site dialog is open" in page.call("navigate", url="reload")
    assert "Now at" in page.call("navigate", url="reload")
    assert page.js("seen") == []


@pytest.mark.parametrize("opens", [None, "Next", "Ask"])
def test_closing_passes_every_dialog(open_page, site, opens):
    page = open_page(LEAVING + asking("confirm('Sure?')"))
    page.call("click", ref=page.ref(opens or "Edit"))
    assert page.call("tabs_close") == f"Closed tab {page.id}."
    assert page.id not in page.chrome.tab_ids()
