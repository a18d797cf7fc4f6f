"""Each type of tab against each tool that its limits touch, through both tool sets."""

import copy
import re

import pytest

from tests.support.agent import Agent, ref_in, tab_in
from tests.support.site import Site
from tests.support.waiting import eventually

PAGE = """<style>input, a, p {{ position: fixed; left: 0; width: 200px; height: 30px; margin: 0 }}</style>
<input id=plain aria-label=Plain style=top:0>
<input id=password type=password aria-label=Password style=top:40px>
<input id=code style=top:80px>
<input id=card autocomplete=cc-number aria-label=Card style=top:120px>
<a id=own href=/second style=top:160px>Own</a>
<a id=sso href="{sso}" style=top:200px>Sign in</a>
<a id=away href="{away}" style=top:240px>Away</a>
<a id=child href=/second target=_blank style=top:280px>Child</a>
<p id=words draggable=true style=top:320px ondragstart="event.dataTransfer.setData('text/plain', 'dropped')">Words</p>
<label for=code style=float:right>Security code</label>
<input type=hidden name=csrf value=planted-token><!-- planted-comment -->"""
TYPES = ["navigation", "site agent", "developer host"]


def listed(bench):
    lines = re.findall(
        r"^\[tab (\d+)\] (navigation|site agent|developer host)", bench.call("browser_list_tabs"), re.M
    )
    return {kind: int(tab) for tab, kind in lines}


class Typed:
    def __init__(self, kind, chrome, bench, site, away):
        self.chrome = chrome
        self.second = site.route("/second", "<title>Second</title>Second page")
        sso = site.url("/second", "sso.test")
        self.url = site.page(PAGE.format(sso=sso, away=away.page("Away")))
        entries = [{"name": "it", "url": self.url, "origins": [sso]}]
        workbench = {"site agent": {"sites": entries}, "developer host": {"developerHosts": entries}}.get(
            kind, {}
        )
        chrome.write_settings(workbenches={"docs": workbench})
        if kind == "navigation":
            bench.call("browser_create_tab", url=self.url)
        self.become(kind, listed(bench)[kind], bench)

    def become(self, kind, tab_id, agent):
        self.kind, self.id, self.agent = kind, tab_id, agent
        self.is_developers = kind == "developer host"

    def js(self, expression):
        return self.chrome.evaluate(self.chrome.target_of(self.id), expression)

    def expect(self, permitted, tool, **args):
        if permitted:
            return self.agent.call(tool, tab_id=self.id, **args)
        refusal = self.agent.fails(tool, tab_id=self.id, **args)
        assert "Refused by policy" in refusal
        assert self.kind in refusal
        return refusal


@pytest.fixture
def away():
    with Site() as away:
        yield away


@pytest.fixture(params=TYPES)
def tab(request, chrome, bench, site, away):
    return Typed(request.param, chrome, bench, site, away)


def test_destinations(tab, away):
    is_free = tab.kind == "navigation"
    tab.expect(True, "browser_click", selector="#sso")
    assert tab.js("location.hostname") == "sso.test"
    tab.expect(True, "browser_history_step_back")
    tab.expect(is_free, "browser_click", selector="#away")
    assert bool(away.requests) is is_free
    tab.expect(is_free, "browser_navigate", url=tab.url + "?again")
    assert tab.js("location.search") == "?again" * is_free
    child = tab_in(tab.expect(True, "browser_click", selector="#child"))
    assert f"[tab {child}] {tab.kind}" in tab.agent.call("browser_list_tabs")


def test_html(tab):
    html = tab.expect(True, "browser_get_content")
    assert 'id="password"' in html
    for raw_only in ("planted-token", "planted-comment", "<script>", "style="):
        assert (raw_only in html) is tab.is_developers


def test_typing(tab):
    tab.expect(True, "browser_type", selector="#plain", text="hello")
    for field, y in [("password", 55), ("code", 95), ("card", 135)]:
        tab.expect(tab.is_developers, "browser_type", selector=f"#{field}", text="1")
        tab.expect(True, "browser_click_point", x=100, y=y)
        tab.expect(tab.is_developers, "browser_keyboard_type", text="2")
        assert tab.js(f"document.getElementById('{field}').value") == "12" * tab.is_developers
    tab.js("password.value = ''")
    tab.expect(True, "browser_click", selector="#plain")
    tab.expect(tab.is_developers, "browser_keyboard_type", text="!\t😀")
    tab.expect(tab.is_developers, "browser_drag", from_x=20, from_y=330, to_x=100, to_y=55)
    assert tab.js("[plain.value, password.value]") == ["hello!", "😀dropped" * tab.is_developers]


def test_the_limits_hold_for_another_client_with_the_default_tools(chrome, agent, site, away):
    tabs = []
    with Agent(chrome.home, "--tools", "workbench", "--workbench", "docs") as bench:
        first = Typed("navigation", chrome, bench, site, away)
        entries = [{"name": "it", "url": first.url}]
        chrome.write_settings(workbenches={"docs": {"sites": entries, "developerHosts": entries}})
        for kind, tab_id in listed(bench).items():
            tabs.append(copy.copy(first))
            tabs[-1].become(kind, tab_id, agent)
    eventually(lambda: "held by" not in agent.call("tabs_context"))
    assert sorted(tab.kind for tab in tabs) == sorted(TYPES)
    for tab in tabs:
        page = tab.expect(True, "read_page")
        password = ref_in(page, "Password")
        tab.expect(tab.is_developers, "javascript", code="1")
        tab.expect(tab.is_developers, "type", ref=password, text="a")
        tab.expect(True, "click", ref=password)
        tab.expect(tab.is_developers, "press_key", keys="b")
        tab.expect(tab.is_developers, "batch", steps=[{"tool": "press_key", "args": {"keys": "c"}}])
        assert tab.js("password.value") == "abc" * tab.is_developers
        assert ("planted-token" in tab.expect(True, "get_page_text", format="html")) is tab.is_developers
        tab.expect(True, "type", ref=ref_in(page, "Plain"), text="copied")
        tab.expect(True, "press_key", keys="ctrl+a ctrl+c Tab")
        tab.expect(tab.is_developers, "press_key", keys="ctrl+v")
        assert tab.js("password.value") == "copied" * tab.is_developers
        away.requests.clear()
        tab.expect(tab.kind == "navigation", "click", ref=ref_in(page, "Away"))
        assert bool(away.requests) is (tab.kind == "navigation")
        tab.expect(tab.kind == "navigation", "navigate", url=tab.second)


def test_a_workbenchs_lists_limit_its_navigation_tabs(chrome, bench, site, bank):
    chrome.write_settings(workbenches={"docs": {"allow": ["*.test"], "deny": ["bank.test"]}})
    assert 'denied by "bank.test" in the workbench "docs"' in bench.fails("browser_create_tab", url=bank.home)
    assert "not on the allow list" in bench.fails("browser_create_tab", url=bank.url("/"))
    bench.call(
        "browser_create_tab", url=site.page(f'<a target=_blank href="{bank.home}">Go</a>', host="a.test")
    )
    assert "denied by" in bench.fails("browser_click", text="Go")
    assert bank.requests == []
