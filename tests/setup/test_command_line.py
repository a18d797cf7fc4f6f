"""Mistakes on the command line are named, with no browser running."""

import sys

import pytest


@pytest.mark.parametrize("seconds", ["nan", "inf", "0"])
def test_a_timeout_is_a_real_number_of_seconds(person, seconds):
    assert "--timeout" in person.hailhost("call", "tabs_context", "--timeout", seconds, status=2)
    assert "--timeout" in person.run(sys.executable, "-m", "hailhost.front", "--timeout", seconds, status=2)


def test_a_wrong_call_is_named_before_connecting(person):
    assert 'no tool "nosuch"' in person.hailhost("call", "nosuch", status=1)
    assert 'click has no parameter "bad"' in person.hailhost("call", "click", '{"bad": 1}', status=1)


@pytest.mark.parametrize("command", [["log"], ["install"], ["doctor"], ["call", "tabs_context"]])
def test_a_home_that_is_a_file(person, command):
    (person.folder / "file").write_text("")
    home = {"HAILHOST_HOME": str(person.folder / "file")}
    assert "is a file. Move it" in person.hailhost(*command, status=1, env=home)


def test_any_other_unusable_path_is_named(person):
    person.home.root.mkdir(parents=True)
    person.home.logs.write_text("")
    assert f"Cannot use {person.home.logs}" in person.hailhost("log", status=1)
    assert "not an executable" in person.hailhost("demo", "--browser", "~nosuchuser/chrome", status=1)
