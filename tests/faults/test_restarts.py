"""The host, the service worker or Chrome ends while a front lives."""

import re

import pytest

from tests.faults.harness import Pending
from tests.support.agent import Agent, ref_in
from tests.support.chrome import EXTENSION, Chrome
from tests.support.page import Page
from tests.support.waiting import eventually, has_ended

BUTTON = "<button id=go>Go</button>"


def numbers(text):
    return set(re.findall(r"ref_(\d+)", text))


def stop_worker(chrome):
    def stop():
        chrome.send("Target.closeTarget", {"targetId": chrome.target_at(f"{EXTENSION}/relay/")})
        eventually(lambda: has_ended(host), "the host to end")
        # Any event that it listens for starts it again; with none, an alarm does within 30 s.
        chrome.send("Target.createTarget", {"url": "about:blank", "background": True})

    host = chrome.host_process()
    chrome.restart_host_by(stop)


@pytest.mark.parametrize("restart", [Chrome.kill_host, stop_worker])
def test_a_client_keeps_its_tab_and_loses_its_refs(open_spare, hold, restart):
    page = open_spare(BUTTON + hold.on("click"))
    before = page.read()
    call = Pending(page.agent, "click", ref=ref_in(before, "Go"))
    hold.wait()
    restart(page.chrome)
    hold.release()
    assert "was not repeated" in call.error()
    assert "stale" in page.agent.fails("click", ref=ref_in(before, "Go"))
    after = page.agent.call("read_page")
    assert not numbers(before) & numbers(after)
    page.agent.call("click", ref=ref_in(after, "Go"))
    assert page.clicked() == ["go", "go"]
    page.call("tabs_close")


def test_chrome_restarts_while_the_front_lives(spare, site):
    chrome, agent = spare
    before = Page(chrome, agent, site.page(BUTTON)).opened
    chrome.stop()
    eventually(lambda: "not connected" in agent.fails("tabs_context"), "the front to notice")
    chrome.start()
    # A new client is given low numbers again, which the old one must not be able to use.
    with Agent(chrome.home) as newcomer:
        theirs = Page(chrome, newcomer, site.page(BUTTON * 200))
        mine = agent.call("read_page", tabId=theirs.id)
    assert min(map(int, numbers(mine))) > max(map(int, numbers(before)))
    eventually(lambda: "held by" not in agent.call("tabs_context"), "the hold to end")
    assert "stale" in agent.fails("click", tabId=theirs.id, ref=ref_in(before, "Go"))
    assert theirs.clicked() == []
