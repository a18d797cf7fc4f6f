import json
import os
import subprocess
import sys

from tests.faults.harness import is_attached
from tests.support.agent import Agent, ref_in, tab_in
from tests.support.chrome import Chrome
from tests.support.page import Page
from tests.support.waiting import eventually

BUTTON = "<button id=go>Go</button>"


def hailhost_call(chrome, tool, *flags, **args):
    command = [
        sys.executable,
        "-c",
        "from hailhost.cli import main; main()",
        "call",
        tool,
        json.dumps(args),
        *flags,
    ]
    done = subprocess.run(
        command, env=os.environ | {"HAILHOST_HOME": str(chrome.home.root)}, capture_output=True, text=True
    )
    return done.stdout + done.stderr


def test_a_held_tab_may_be_read_but_not_used(open_page, other_agent):
    page = open_page(BUTTON)
    assert f"{page.url} (held by another client)" in other_agent.call("tabs_context")
    ref = ref_in(other_agent.call("read_page", tabId=page.id), "Go")
    for tool, args in [
        ("click", {"ref": ref}),
        ("javascript", {"code": "go.click()"}),
        ("navigate", {"url": "reload"}),
        ("handle_dialog", {}),
        ("tabs_select", {}),
        ("tabs_close", {}),
    ]:
        assert "held by another client" in other_agent.fails(tool, tabId=page.id, **args)
    page.js("alert('For the holder')")
    assert "alert" not in other_agent.call("read_page", tabId=page.id)
    assert "For the holder" in page.call("click", ref=ref)
    assert page.clicked() == ["go"]


def test_each_has_its_current_tab_and_waits_for_no_other(open_page, other_agent, site, hold):
    busy = open_page(BUTTON + hold.on("click"), host="busy.test")
    free = Page(busy.chrome, other_agent, site.page(BUTTON))
    call = busy.agent.start("click", ref=busy.ref("Go"))
    hold.wait()
    other_agent.call("click", ref=free.ref("Go"))
    hold.release()
    assert not call.result().is_error
    assert busy.clicked() == free.clicked() == ["go"]


def test_a_tab_of_the_persons_is_held_from_acting_until_moving_on(chrome, agent, other_agent, site):
    persons = chrome.open_as_person(site.page(BUTTON))
    ref = ref_in(agent.call("read_page", tabId=persons), "Go")
    assert "held by" not in other_agent.call("tabs_context")
    agent.call("click", tabId=persons, ref=ref)
    assert "held by" in other_agent.fails("tabs_select", tabId=persons)
    agent.call("tabs_create")
    eventually(lambda: not is_attached(chrome, persons), "the debugger to go")
    other_agent.call("tabs_select", tabId=persons)


def test_successive_shell_calls_are_one_client(spare, site):
    chrome, _ = spare
    opened = hailhost_call(chrome, "navigate", url=site.page(BUTTON))
    assert "held by another client" in hailhost_call(chrome, "tabs_select", "--as", "b", tabId=tab_in(opened))
    assert "Clicked" in hailhost_call(chrome, "click", ref=ref_in(opened, "Go"))


def test_several_profiles(spare, site, tmp_path):
    first, settled = spare
    mine = Page(first, settled, site.page("", title="First"))
    with Chrome(tmp_path, home=first.home) as second:
        second.open_as_person(site.page("", title="Second"))
        settings = second.target_of(
            second.open_as_person(second.in_worker("chrome.runtime.getURL('settings/settings.html')"))
        )
        rename = "chrome.runtime.sendMessage({ask: 'profile.rename', params: {name: '%s'}})"
        assert "already has that name" in second.evaluate(settings, rename % "Default")["error"]
        second.evaluate(settings, rename % "Work")
        undecided = hailhost_call(first, "tabs_context")
        assert '"Work"' in undecided
        assert '"default"' in undecided
        assert "--profile" in undecided
        with Agent(first.home, "--profile", "work") as agent:
            listed = agent.call("tabs_context")
        assert '"Second"' in listed
        assert '"First"' not in listed
        assert '"First"' in mine.read()


def test_acting_on_its_own_tab_again_lets_go_of_the_persons(chrome, open_page, other_agent, site):
    page = open_page(BUTTON)
    persons = chrome.open_as_person(site.page(BUTTON))
    page.agent.call("hover", tabId=persons, x=1, y=1)
    assert "held by another client" in other_agent.fails("tabs_select", tabId=persons)
    page.call("hover", x=1, y=1)
    assert "(current)" in other_agent.call("tabs_select", tabId=persons)
