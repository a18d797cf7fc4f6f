"""Sending trusted input, always behind an armed guard."""

from collections.abc import Sequence
from contextlib import suppress

from hailhost.chrome.link import ChromeError, Json
from hailhost.errors import DialogOpen
from hailhost.tab.turn import Turn

Event = tuple[str, Json]

MODIFIER_BITS = {"alt": 1, "ctrl": 2, "meta": 4, "shift": 8}


async def await_earlier_input(turn: Turn) -> None:
    """A cancelled action's input may still be queued, and only its own guard would know to stop it."""
    tab = turn.tab
    while tab.unacknowledged:
        with suppress(ChromeError):
            await tab.answer_to(tab.unacknowledged[-1])
        tab.unacknowledged.pop()


async def send_input(turn: Turn, events: Sequence[Event]) -> bool:
    """Sends the events together, so that nothing is left pressed. False if a dialog froze the page."""
    tab = turn.tab
    await tab.debugger.check()
    tab.unacknowledged += [tab.debugger.start(f"Input.{method}", params) for method, params in events]
    try:
        while tab.unacknowledged:
            await tab.debugger.wait(tab.unacknowledged[0])
            tab.unacknowledged.pop(0)
    except DialogOpen:
        return False
    return True
