import json
import os
import re
import stat

import pytest
from click.testing import CliRunner

from hailhost.cli import main
from hailhost.host import action_log
from hailhost.host.action_log import Record, append, log_path, records
from hailhost.paths import Home


def hailhost_log(home, *flags):
    result = CliRunner().invoke(main, ["log", *flags], env={"HAILHOST_HOME": str(home.root)})
    assert result.exit_code == 0, result.output
    return result.output


def test_it_tells_what_was_done_and_nothing_that_was_typed(chrome, agent, open_page, site, bank):
    chrome.write_settings(safety={"deny": ["bank.test"]})
    log_path(chrome.home).unlink()
    page = open_page(
        f"""<input type=password aria-label=Password><button onclick="prompt('PIN')">Ask</button>
        <a href="{site.page("", host="next.test")}">Next</a>"""
    )
    field, ask, onward = (
        re.search(rf"(ref_\d+).*{name}", page.opened)[1] for name in ("Password", "Ask", "Next")
    )
    page.call("type", ref=field, text="hunter2")
    page.call("press_key", keys="h u n t e r 2")
    page.fails("press_key", keys="hunter2")
    page.call("javascript", code="'hunter2'")
    page.call("click", ref=ask)
    page.call("handle_dialog", text="hunter2")
    page.fails("batch", steps=[{"tool": "press_key", "args": {"keys": "Tab"}}, {"tool": "handle_dialog"}])
    page.call("click", ref=onward)
    page.fails("navigate", url=f"http://ann:hunter2@bank.test:{bank.port}/pay?q=hunter2")
    page.call("tabs_close")

    logged = [json.loads(line) for line in hailhost_log(chrome.home, "--json").splitlines()]
    here, denied = f"127.0.0.1:{site.port}", f"bank.test:{bank.port}"
    refusal = f'refused: {denied} is denied by "bank.test" in Settings → Safety'
    assert [(each["site"], each["tool"], each["detail"], each["outcome"]) for each in logged] == [
        (here, "tabs_create", page.url, "ok"),
        (here, "type", 'textbox "Password", text of 7 characters', "ok"),
        (here, "press_key", "7 keys", "ok"),
        (here, "press_key", "1 key", "failed: bad arguments"),
        (here, "javascript", "code of 9 characters", "ok"),
        (here, "click", 'button "Ask"', "ok"),
        (here, "handle_dialog", "text of 7 characters", "ok"),
        (here, "press_key", "Tab", "ok"),
        (here, "handle_dialog", "", "failed: action failed"),
        (here, "batch", "2 steps", "failed: action failed"),
        (here, "click", 'link "Next"', "ok"),
        (denied, "navigate", f"http://{denied}/pay", refusal),
        (f"next.test:{site.port}", "tabs_close", "", "ok"),
    ]
    assert re.fullmatch(
        rf"\d{{4}}-\d\d-\d\d \d\d:\d\d:\d\d  {logged[0]['client']} +{denied} +navigate \S+ -> {refusal}\n",
        hailhost_log(chrome.home, "--refused"),
    )
    assert not any("hunter2" in path.read_text() for path in chrome.home.logs.iterdir())
    assert os.name != "posix" or stat.S_IMODE(log_path(chrome.home).stat().st_mode) == 0o600


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


def record(**fields):
    return Record(
        **{"time": "2026-01-31T14:30:00+01:00", "client": "cli", "tool": "click", "outcome": "ok"} | fields
    )


def test_filters_and_a_torn_line(home):
    assert hailhost_log(home) == "No actions yet.\n"
    append(home, record(site="a.test"))
    with log_path(home).open("a") as file:
        file.write('{"time": "20\n')
    append(home, record(site="b.test", client="editor", workbench="docs", detail="\x1b[2J\nforged"))
    for flags in (["-n", "1"], ["--site", "B.test"], ["--client", "docs"]):
        line = " ".join(hailhost_log(home, *flags).split())
        assert line == r"2026-01-31 14:30:00 editor (docs) b.test click \x1b[2J\nforged -> ok"
    assert len(hailhost_log(home).splitlines()) == 2


def test_it_is_rotated_and_read_in_order(home, monkeypatch):
    monkeypatch.setattr(action_log, "ROTATE_AT_BYTES", 1000)
    for number in range(100):
        append(home, record(detail=str(number)))
    kept = [int(each.detail) for each in records(home)]
    assert 7 <= len(kept) <= 16
    assert kept == list(range(100 - len(kept), 100))
