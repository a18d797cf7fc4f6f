"""One fresh look at the page, as ultrafast mode needs it."""

from contextlib import suppress

from attrs import define, field, frozen

from hailhost.chrome.link import ChromeError
from hailhost.errors import DocumentGone, Unreachable
from hailhost.tab.dialogs import Dialog
from hailhost.tab.entries import Control, Text
from hailhost.tab.frames import Frame
from hailhost.tab.keyboard import focused
from hailhost.tab.refs import Binding
from hailhost.tab.snapshot import choose, take_snapshot
from hailhost.tab.turn import Turn
from hailhost.text import tab_line

TEXT_LIMIT = 200
_ON_SCREEN = {"controls": 150, "chars": 8000}
_FILL_UP_TO = 40
"""Off-screen controls are offered too while the list is short, which saves the steps of scrolling to them."""


@frozen
class Room:
    """Which ways a box can scroll."""

    up: bool = False
    down: bool = False
    height: int = 0


@define
class View:
    heading: str
    entries: list[Control | Text] = field(factory=list)
    all_controls: list[Control] = field(factory=list)
    page: Room = Room()
    boxes: dict[Binding, Room] = field(factory=dict)
    """Inner scrollers, and each frame under its first control."""
    focus: Binding | None = None
    dialog: Dialog | None = None


async def look(turn: Turn) -> View:
    snapshot = await take_snapshot(turn, controls=_FILL_UP_TO * 2, chars=20_000)
    on_screen = [entry for entry in snapshot.entries if entry.on_screen]
    shown = choose(
        on_screen, controls=_ON_SCREEN["controls"], chars=_ON_SCREEN["chars"], text_limit=TEXT_LIMIT
    )
    start = shown[0].position if shown else 0
    beyond = sorted((c for c in snapshot.controls if not c.on_screen), key=lambda c: c.position < start)
    shown += beyond[: max(0, _FILL_UP_TO - sum(isinstance(entry, Control) for entry in shown))]
    shown.sort(key=lambda entry: entry.position)
    view = View(tab_line(turn.tab.id, snapshot.title, turn.main.url), shown, snapshot.controls)
    await _survey(turn, view, turn.main)
    frames = {entry.frame for entry in shown if isinstance(entry, Control)} - {turn.main}
    for frame in frames:
        with suppress(DocumentGone, ChromeError):
            await _survey(turn, view, frame)
    if frames:  # Each frame has an active element of its own, and only one of them has the focus.
        view.focus = None
        with suppress(DocumentGone, Unreachable, ChromeError):
            _, control = await focused(turn)
            view.focus = control.binding if control else None
    return view


async def _survey(turn: Turn, view: View, frame: Frame) -> None:
    controls = [entry for entry in view.entries if isinstance(entry, Control) and entry.frame is frame]
    boxes = [c.binding for at, c in enumerate(controls) if _may_scroll(c) or (frame.parent and at == 0)]
    said = await turn.run(frame, "offer.survey", [0, *(box.node for box in boxes)])
    page, *rooms = (Room(**room) for room in said["rooms"])
    view.boxes |= zip(boxes, rooms, strict=True)
    if frame.parent is None:
        view.page = page
        view.focus = next((c.binding for c in controls if c.binding.node == said["focus"]), None)


async def room_at(turn: Turn, frame: Frame, nodes: list[int]) -> list[Room]:
    return [Room(**said) for said in await turn.run(frame, "offer.room", nodes)]


def _may_scroll(control: Control) -> bool:
    return control.role in ("scrollable", "listbox") and not control.options
