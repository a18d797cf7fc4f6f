"""What an action opens stays out of the person's way. All of it runs in a real window."""

import os
import re
import subprocess

import pytest

from tests.support.agent import ref_in
from tests.support.page import Page
from tests.support.waiting import eventually


def windows(display):
    """Those on the screen: Chrome's menus, lists and choosers are each one."""
    search = ["xdotool", "search", "--onlyvisible", "--name", ""]
    return set(
        subprocess.run(search, env=os.environ | {"DISPLAY": display}, capture_output=True).stdout.split()
    )


def new_tab(said):
    return int(re.search(r"new tab.*\[tab (\d+)\]", said)[1])


@pytest.mark.parametrize(
    ("html", "args"),
    [
        ("<a href=%s target=_blank>Open</a>", {}),
        (
            "<base target=_blank><a href=%s onclick='event.stopPropagation(); this.remove()'><b>Open</b></a>",
            {},
        ),
        ("<a href=%s>Open</a>", {"modifiers": ["ctrl"]}),
        ("<a href=%s>Open</a>", {"button": "middle"}),
    ],
    ids=["_blank", "vanishing link", "ctrl", "middle"],
)
def test_link_opens_behind_without_a_flicker(open_headed, site, html, args):
    page = open_headed(html % site.route("/opened", "<button>There</button>"))
    page.chrome.in_worker("(globalThis.switches = 0, chrome.tabs.onActivated.addListener(() => switches++))")
    tab = new_tab(page.call("click", ref=page.ref("Open"), **args))
    page.agent.call("wait", tabId=tab, seconds=5, text="There")
    assert [request.headers["Referer"] for request in site.requests_to("/opened")] == [page.url]
    assert page.chrome.in_worker("switches") == 0
    assert len(page.seen("mouseup")) == 1
    page.agent.call("tabs_close", tabId=tab)


def test_link_that_the_page_cancels_opens_nothing(open_headed):
    page = open_headed(
        "<a id=l href=/x target=_blank>Open</a><script>onclick = (e) => e.preventDefault()</script>"
    )
    tabs = page.chrome.tab_ids()
    assert "new tab" not in page.call("click", ref=page.ref("Open"))
    assert (page.chrome.tab_ids(), page.clicked()) == (tabs, ["l"])


@pytest.mark.parametrize("features", ["", "width=400,height=300"], ids=["tab", "pop-up"])
def test_window_opened_by_script_is_the_clients_and_the_focus_goes_back(open_headed, site, features):
    url = site.route("/opened", "<button onclick='opener.answer = event.isTrusted'>Allow</button>")
    page = open_headed(f"""<button onclick="window.open('{url}', '', '{features}')">Open</button>""")
    persons = page.chrome.active_tab()
    tab = new_tab(page.call("click", ref=page.ref("Open")))
    eventually(lambda: page.chrome.active_tab() == persons, "the person's tab")
    page.agent.call("wait", tabId=tab, seconds=5, text="Allow")
    page.agent.call("click", tabId=tab, ref=ref_in(page.agent.call("read_page", tabId=tab), "Allow"))
    assert page.js("answer") is True
    eventually(lambda: page.chrome.active_tab() == persons, "the person's tab, after a click in the new one")
    page.agent.call("tabs_close", tabId=tab)


@pytest.mark.parametrize("in_front", [False, True])
def test_chromes_own_menus_and_pickers_stay_shut(headed, site, display, in_front):
    page = Page(
        *headed,
        site.page("""<select id=s aria-label=Size><option>S<option>M</select><input type=color aria-label=Tint>
      <input type=file title="" aria-label=Paper><input id=d type=date aria-label=Day><button onclick=d.showPicker()>Calendar</button>
      <button oncontextmenu="event.stopPropagation()">Plain</button>"""),
    )
    page.agent.call("tabs_select", tabId=page.id, activate=in_front)
    text, before = page.read(), windows(display)  # An empty title keeps a tooltip away.
    for tool, name, args, advice in [
        ("click", "Size", {}, "select_option"),
        ("press_key", None, {"keys": "space"}, "select_option"),
        ("press_key", None, {"keys": "Enter"}, "select_option"),
        ("click", "Tint", {}, "use type"),
        ("press_key", None, {"keys": "Enter"}, "use type"),
        ("click", "Paper", {}, "upload_file"),
        ("press_key", None, {"keys": "Enter"}, "upload_file"),
        ("click", "Calendar", {}, ""),
        ("click", "Plain", {"button": "right"}, ""),
        ("press_key", None, {"keys": "ContextMenu"}, ""),
    ]:
        said = page.call(tool, **args, **({"ref": ref_in(text, name)} if name else {}))
        said += page.call("wait", seconds=0.1)
        assert advice in said
        assert page.js("document.querySelector(':open')?.id") is None
        eventually(lambda: windows(display) <= before, f"no window after {tool} {name} {args}", 5)


def test_keys_never_reach_chromes_own_window(open_headed):
    page = open_headed("<button>Only</button>")
    persons, tabs = page.chrome.target_of(page.chrome.active_tab()), page.chrome.tab_ids()
    eventually(lambda: page.chrome.evaluate(persons, "document.hasFocus()"))
    page.call("press_key", keys="Tab Tab Tab shift+Tab shift+Tab shift+Tab ctrl+t ctrl+l ctrl+w")
    assert page.chrome.evaluate(persons, "document.hasFocus()")
    assert page.chrome.tab_ids() == tabs


def test_a_middle_click_pastes_no_selection(open_either):
    page = open_either("<input id=plain aria-label=Plain><input type=password value=hunter2>")
    ref = page.ref("Plain")
    page.call("click", ref=ref)
    page.call("press_key", keys="Tab")  # It selects the password.
    assert "hunter2" not in page.call("click", ref=ref, button="middle")
    assert page.js("plain.value") == ""
