"""Listing, opening, selecting and closing tabs, and navigating."""

import socket

import pytest

from tests.faults.harness import Hold, is_attached
from tests.support.agent import ref_in, tab_in
from tests.support.chrome import EXTENSION
from tests.support.waiting import eventually

BUTTON = "<button id=go>Go</button>"


def line_of(agent, tab_id):
    return next(
        line for line in agent.call("tabs_context").splitlines() if line.startswith(f"[tab {tab_id}]")
    )


def without_current_tab(agent):
    agent.call("tabs_close", tabId=tab_in(agent.call("tabs_create")))


def test_the_persons_tab_becomes_current_but_a_url_does_not_replace_it(chrome, agent, site):
    url = site.page(BUTTON, title="Mail")
    persons = chrome.open_as_person(url)
    without_current_tab(agent)
    assert line_of(agent, persons) == f'[tab {persons}] "Mail" {url} (current)'
    assert "Go" in agent.call("read_page")
    opened = tab_in(agent.call("navigate", url=site.page("")))
    assert opened != persons == chrome.active_tab()
    assert line_of(agent, opened).endswith("(current)")
    assert tab_in(agent.call("navigate", url=site.page(""))) == opened
    agent.call("tabs_select", tabId=persons)
    assert tab_in(agent.call("navigate", url=site.page(""))) == persons
    assert "is the person's" in agent.fails("tabs_close", tabId=persons)


def test_tabs_open_behind_and_in_a_group_unless_activated(chrome, agent, site):
    persons = chrome.active_tab()
    blank = agent.call("tabs_create")
    assert blank == f"Opened [tab {tab_in(blank)}] about:blank"
    assert chrome.active_tab() == persons
    shown = tab_in(agent.call("tabs_create", url=site.page(""), activate=True))
    assert chrome.active_tab() == shown
    agent.call("tabs_select", tabId=tab_in(blank))
    assert chrome.active_tab() == shown
    agent.call("tabs_select", tabId=tab_in(blank), activate=True)
    assert chrome.active_tab() == tab_in(blank)
    grouped = """Promise.all((await chrome.tabGroups.query({title: "HailBrowser"})).map(
      async ({id}) => (await chrome.tabs.query({groupId: id})).map((tab) => tab.id)))"""
    eventually(lambda: chrome.in_worker(grouped) == [[tab_in(blank), shown]], "one group")


def test_history_and_reload(open_page, site):
    page = open_page(BUTTON, title="One")
    assert "no page to go back to" in page.fails("navigate", url="back")
    second = site.page("", title="Two")
    assert f'"Two" {second}' in page.call("navigate", url=second.removeprefix("http://"))
    assert f"{second}#part" in page.call("navigate", url=f"{second}#part")
    assert "#part" not in page.call("navigate", url="back")
    back = page.call("navigate", url="back")
    assert '"One"' in back
    page.call("click", ref=ref_in(back, "Go"))
    assert page.clicked() == ["go"]
    assert '"One"' in page.call("navigate", url="reload")
    assert page.clicked() == []
    assert '"Two"' in page.call("navigate", url="forward")
    page.call("navigate", url="forward")
    assert "no page to go forward to" in page.fails("navigate", url="forward")
    assert "about:blank" in page.call("navigate", url="about:blank")


def test_the_final_address_and_each_kind_of_failure_are_told(open_page, site):
    page, end = open_page(""), site.page("", title="End")
    assert f'"End" {end}' in page.call(
        "navigate", url=site.route("/moved", status=302, headers={"Location": end})
    )
    assert f'"End" {end}' in page.call("navigate", url=site.page(f"<script>location = '{end}'</script>"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for url, words in {
            site.route("/gone", "<title>Gone</title>", status=410): "HTTP 410",
            site.route("/empty", status=500): "HTTP 500",
            site.route("/nothing", status=204): "gave no page",
            f"http://127.0.0.1:{closed.getsockname()[1]}/": "ERR_CONNECTION_REFUSED",
            "http://127.0.0.1:1/": "Chrome blocked",
        }.items():
            assert words in page.fails("navigate", url=url)
    assert '"End"' in page.call("navigate", url=end)
    failed = page.agent.fails("tabs_create", url=site.url("/gone"))
    assert line_of(page.agent, tab_in(failed)).endswith("(current)")


def test_it_waits_for_the_load(open_page, site):
    script = Hold(site, "/late.js", "document.title = 'Loaded'")
    call = open_page("").agent.start("navigate", url=site.page("<script src=/late.js></script>"))
    script.wait()
    script.release()
    assert '"Loaded"' in call.result().text


def test_blocked_addresses_open_nothing(open_page):
    page = open_page("")
    tabs = page.chrome.tab_ids()
    for url in (
        "chrome://settings",
        f"{EXTENSION}/settings/settings.html",
        "https://chromewebstore.google.com",
        "https://CHROME.google.com:443/webstore/x",
        "http://chromewebstore.google.com./",
        "file:///",
        "javascript:alert(1)",
        "data:text/html,x",
        f"view-source:{page.url}",
    ):
        for error in (page.fails("navigate", url=url), page.agent.fails("tabs_create", url=url)):
            assert "blocked page" in error or "agents reach http" in error, url
    assert page.chrome.tab_ids() == tabs
    assert page.js("location.href") == page.url


@pytest.mark.parametrize("url", ["chrome://version/", f"{EXTENSION}/settings/settings.html"])
def test_a_blocked_page_of_the_persons_is_left_alone(chrome, agent, site, url):
    tab_id = chrome.open_as_person(url)
    without_current_tab(agent)
    for tool, args in [
        ("tabs_select", {}),
        ("read_page", {}),
        ("screenshot", {}),
        ("javascript", {"code": "1"}),
        ("press_key", {"keys": "Tab"}),
        ("handle_dialog", {}),
        ("navigate", {"url": "reload"}),
        ("navigate", {"url": site.page("")}),
    ]:
        assert "blocked page" in agent.fails(tool, tabId=tab_id, **args)
    assert line_of(agent, tab_id).endswith(f"{url} (blocked page)")
    assert not is_attached(chrome, tab_id)


def test_history_does_not_lead_into_our_settings(chrome, agent, site):
    tab_id = chrome.open_as_person(f"{EXTENSION}/settings/settings.html")
    chrome.evaluate(chrome.target_of(tab_id), f"void (location = '{site.page(BUTTON)}')")
    eventually(lambda: "Go" in agent.answer("read_page", tabId=tab_id).text, "the web page")
    agent.fails("navigate", tabId=tab_id, url="back")
    agent.answer("javascript", tabId=tab_id, code="history.back()")
    eventually(lambda: "(blocked page)" in line_of(agent, tab_id), "the settings")
    assert "blocked page" in agent.fails("javascript", tabId=tab_id, code="1")


def test_a_driven_page_can_start_every_kind_of_worker(open_page, site):
    for path, code in {
        "/leaf.js": "postMessage('ran')",
        "/nested.js": "new Worker('/leaf.js').onmessage = (e) => postMessage(e.data)",
        "/shared.js": "onconnect = (e) => e.ports[0].postMessage('ran')",
        "/worklet.js": "",
    }.items():
        site.route(path, code, type="text/javascript")
    starts = """const heard = (port) => new Promise((done) => (port.onmessage = (e) => done(e.data)));
    (await Promise.all([
      heard(new Worker("/leaf.js")), heard(new Worker("/nested.js")), heard(new SharedWorker("/shared.js").port),
      new OfflineAudioContext(1, 1, 8000).audioWorklet.addModule("/worklet.js").then(() => "ran"),
    ])).join()"""
    assert open_page("").call("javascript", code=starts) == '"ran,ran,ran,ran"'


def test_broken_settings_do_not_stop_news_or_the_host(open_page, site):
    page = open_page("")
    page.js(f"void (location = '{site.page('', title='Elsewhere')}')")
    eventually(lambda: page.chrome.in_worker(f"(await chrome.tabs.get({page.id})).title") == "Elsewhere")
    page.chrome.home.settings.write_text("{")
    error = page.fails("read_page")
    assert "settings.json" in error
    assert "The page navigated" in error


def test_what_happened_between_calls_is_told_once(open_page, site):
    moved, closed, current = open_page(""), open_page(""), open_page("")
    url = site.page("", title="Elsewhere")
    moved.js(f"void (location = '{url}')")
    eventually(lambda: moved.chrome.in_worker(f"(await chrome.tabs.get({moved.id})).title") == "Elsewhere")
    moved.chrome.in_worker(f"chrome.tabs.remove({closed.id})")
    told = current.read() + current.read() + moved.read()
    assert told.count(f"In tab {moved.id}: The page navigated to {url}") == told.count("navigated") == 1
    assert told.count(f"Tab {closed.id} was closed") == 1
