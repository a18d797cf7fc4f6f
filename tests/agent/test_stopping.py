import os
import subprocess
import sys
import threading

import pytest

from tests.agent.model_server import Held, call, pick
from tests.agent.pages import COUNTER, status
from tests.support.agent import Agent, tab_in
from tests.support.waiting import eventually

pytestmark = pytest.mark.usefixtures("set_models")
CLICKS = {"ultrafast": pick("click", "Add"), "normal": lambda seen: call("click", ref=seen.ref("Add"))}


def start_held(agent, model, mode="ultrafast", **args):
    """A task whose model is about to answer with a click."""
    model.play(held := Held(CLICKS[mode]))
    future = agent.start("run_task", goal="Add", mode=mode, **args)
    assert held.reached.wait(30)
    return held, future


def assert_nothing_lands(held, model, page):
    assert held.hung_up.wait(20), "the request to the model was left open"
    page.read()
    assert page.seen("pointerdown", "click") == []
    assert len(model.seen) == 1


@pytest.mark.parametrize("mode", CLICKS)
def test_stop_task_mid_request(agent, other_agent, open_page, model, mode):
    page = open_page(COUNTER)
    held, future = start_held(agent, model, mode)
    assert "no task" in other_agent.call("stop_task")
    assert "still running" in agent.fails("run_task", goal="Another")
    assert status(agent.call("stop_task")) == status(future.result().text) == "stopped"
    assert_nothing_lands(held, model, page)


def test_cancelling_the_call_stops_the_task(agent, open_page, model):
    page = open_page(COUNTER)
    held, future = start_held(agent, model)
    future.cancel()
    assert_nothing_lands(held, model, page)
    assert "was cancelled" in agent.call("task_status")


def test_the_fronts_death_stops_the_task(chrome, site, model, other_agent):
    before = set(chrome.tab_ids())
    with Agent(chrome.home) as doomed:
        held, _ = start_held(doomed, model, url=site.page(COUNTER))
        doomed.process.kill()
        assert held.hung_up.wait(20)
    (tab_id,) = set(chrome.tab_ids()) - before
    assert '"0"' in other_agent.call("read_page", tabId=tab_id)


def test_the_time_limit_ends_a_request(agent, open_page, model, set_models):
    page = open_page(COUNTER)
    set_models(tasks={"maxMinutes": 0.01})
    model.play(Held(CLICKS["ultrafast"]))
    report = agent.call("run_task", goal="Add", mode="ultrafast")
    assert (status(report), page.clicked()) == ("limit", [])
    assert "0.01 minutes" in report


def test_a_click_sent_to_a_busy_page_does_not_land_after_a_stop(agent, open_page, model, site):
    entered, leave = threading.Event(), threading.Event()
    site.route("/hold", lambda _: (entered.set(), leave.wait(30), "")[2])
    page = open_page(COUNTER)

    def freeze_then_click(seen):
        page.js(
            "setTimeout(() => { const x = new XMLHttpRequest(); x.open('GET', '/hold', false); x.send() })"
        )
        entered.wait(20)
        return pick("click", "Add")(seen)

    model.play(freeze_then_click)
    future = agent.start("run_task", goal="Add", mode="ultrafast")
    assert entered.wait(20)
    eventually(lambda: model.answered == 1)
    assert status(agent.call("stop_task")) == status(future.result().text) == "stopped"
    leave.set()
    page.read()
    assert page.seen("pointerdown", "click") == []


def test_the_task_keeps_its_tab_while_the_client_moves_on(agent, open_page, model):
    page = open_page(COUNTER)
    held, future = start_held(agent, model)
    other = open_page(COUNTER)
    model.script.append(pick("done"))
    held.released.set()
    assert tab_in(future.result().text) == page.id
    assert (page.clicked(), other.clicked()) == (["add"], [])
    assert tab_in(agent.call("read_page")) == other.id


def test_closing_the_tab_stops_the_task(agent, open_page, model, chrome):
    page = open_page(COUNTER)
    held, future = start_held(agent, model)
    chrome.in_worker(f"chrome.tabs.remove({page.id})")
    held.released.set()
    assert f"Status: stopped\nSummary: Tab {page.id} was closed." in future.result().text


def test_what_cannot_start_says_why(agent, chrome, site, open_page):
    named, current = open_page(COUNTER), open_page(COUNTER)
    assert "goal takes" in agent.fails("run_task", goal=" ", tabId=named.id)
    assert tab_in(agent.call("read_page")) == current.id
    assert '"News" takes text, not true' in agent.fails("run_task", goal="Go", values={"News": True})
    tabs = chrome.tab_ids()
    chrome.write_settings()
    assert "No model is set" in agent.fails("run_task", goal="Go", url=site.page(COUNTER))
    assert chrome.tab_ids() == tabs


def test_the_command_line_shows_steps_as_they_happen(chrome, site, model):
    model.play(pick("type", "Town"), pick("type", "First pet"), held := Held(pick("needs_person")))
    url = site.page("<input aria-label=Town oninput='document.title = value'><input aria-label='First pet'>")
    command = [
        "-m",
        "hailhost.cli",
        "run",
        "Fill it",
        "--mode",
        "ultrafast",
        "--url",
        url,
        "--value",
        "town=a=b",
        "--secret",
        "First pet",
    ]
    environment = os.environ | {"HAILHOST_HOME": str(chrome.home.root)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # Without a terminal, the secret is read from the pipe.
    pipes["start_new_session"] = True
    with subprocess.Popen([sys.executable, *command], env=environment, **pipes) as process:
        process.stdin.write("Rexford\n")
        process.stdin.close()
        assert process.stdout.readline().startswith("1. Opened")
        assert process.stdout.readline().startswith('2. Typed into textbox "Town"')
        assert (typed := process.stdout.readline()).startswith('3. Typed into textbox "First pet"')
        held.released.set()
        rest = process.stdout.read()
    assert process.returncode == 3
    assert "Status: waiting for a person" in rest
    assert '"a=b"' in rest
    assert "Typed into" not in rest
    assert '"First pet" value="[redacted]"' in model.seen[2].text
    assert "Rexford" not in typed + rest + model.seen[2].text
