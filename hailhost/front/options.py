"""The flags that say which browser to drive, shared by every command that is a client of the host."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import click
from attrs import frozen

F = TypeVar("F", bound=Callable[..., Any])


@frozen(kw_only=True)
class Options:
    launch: bool = False
    headless: bool = False
    browser: str | None = None
    profile: str | None = None
    timeout: float = 30.0
    workbench: str | None = None

    def __attrs_post_init__(self) -> None:
        if math.isnan(self.timeout):  # It passes every range check.
            raise click.UsageError("--timeout takes a number of seconds, not nan.")
        if (self.headless or self.browser) and not self.launch:
            raise click.UsageError("--headless and --browser go with --launch.")
        if self.launch and self.profile:
            raise click.UsageError("--profile picks a running Chrome and --launch starts one: give only one.")


def browser_options(command: F) -> F:
    """Adds one keyword argument for each field of `Options`."""
    flags = [
        click.option("--launch", is_flag=True, help="Start (or join) a Chrome with a profile of its own."),
        click.option("--headless", is_flag=True, help="With --launch: show no window."),
        click.option("--browser", metavar="PATH", help="With --launch: the browser's executable."),
        click.option("--profile", metavar="NAME", help="Which connected Chrome profile to drive."),
        click.option(
            "--timeout",
            metavar="SECONDS",
            type=click.FloatRange(0, 86400, min_open=True),
            default=30.0,
            show_default=True,
            help="The deadline of each call.",
        ),
        click.option("--workbench", metavar="NAME", help="See only this workbench's tabs, under its limits."),
    ]
    for flag in reversed(flags):
        command = flag(command)
    return command
