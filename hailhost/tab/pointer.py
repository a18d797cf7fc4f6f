"""Clicking and hovering: aim through every frame, then send the whole gesture at once."""

import itertools
from collections.abc import Callable, Sequence

from attrs import frozen

from hailhost.chrome.link import Json
from hailhost.errors import ActionFailed, RefusedByPolicy, Unreachable
from hailhost.tab.coordinates import Point
from hailhost.tab.entries import Control
from hailhost.tab.frames import Frame
from hailhost.tab.input import MODIFIER_BITS, Event, await_earlier_input, send_input
from hailhost.tab.report import Action
from hailhost.tab.targets import Target, describe_cover, when_ready
from hailhost.tab.turn import PageRefusal, Turn

_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}
# A pen's twist, which a mouse never has, marks an event as ours.
_tags = itertools.cycle(range(1, 360))


@frozen
class Aim:
    point: Point
    """In the main frame."""
    frame: Frame
    tag: int
    what: str

    def mouse(self, kind: str, **more: object) -> Event:
        return "dispatchMouseEvent", {"type": kind, "twist": self.tag, **self.point.for_page(), **more}


async def frames_at(turn: Turn, point: Point) -> list[tuple[Frame, Point]]:
    """From the main frame down to the one that shows the point, each with the point in its own terms."""
    path = [(turn.main, point)]
    while turn.tab.frames.children(path[-1][0]):
        frame, local = path[-1]
        found = await turn.run(frame, "pointer.locate", local.for_page())
        if "frame" not in found:
            break
        child = await turn.child_frame(frame, found["frame"])
        if child is None:
            raise Unreachable("The frame at that point has not loaded. Wait, then take a new screenshot.")
        if not turn.permits(child):
            raise RefusedByPolicy(
                "Refused by policy: the frame at that point shows a site that the settings deny."
            )
        path.append((child, Point(found["x"], found["y"])))
    return path


async def aim(turn: Turn, action: Action, where: Target | Point, *, presses: bool, attempt: int = 0) -> Aim:
    """Finds the point and arms the guard in each frame that the input passes. Raises PageRefusal."""
    gesture = {"tag": next(_tags), "presses": presses, "attempt": attempt}
    if isinstance(where, Target):
        frame = where.frame
        await action.watch_other_frames(*frame.lineage())
        said = await where.run(turn, "pointer.aim", gesture)
        what = Control.from_page(frame, where.binding.epoch, said["control"]).title()
    else:
        frame, local = (await frames_at(turn, where))[-1]
        await action.watch_other_frames(*frame.lineage())
        epoch = frame.epoch
        said = await turn.run(frame, "pointer.aimAt", local.for_page(), gesture)
        is_control = "control" in said
        what = (
            Control.from_page(frame, epoch, said["control"]).line(turn)
            if is_control
            else describe_cover(turn, frame, epoch, said["cover"])
        )
    action.armed(frame, said["late"])
    scrolled = said.get("scrolled", False)
    for inner in frame.lineage():
        if inner.parent:
            point = {"x": said["x"], "y": said["y"]}
            said = await turn.run(
                inner.parent, "pointer.through", await turn.owner_node(inner), point, gesture, scrolled
            )
            action.armed(inner.parent, said["late"])
    return Aim(Point(said["x"], said["y"]), frame, int(gesture["tag"]), what)


async def perform(
    turn: Turn, where: Target | Point, verb: str, gesture: Callable[[Aim], list[Event]], *, presses: bool
) -> str:

    await await_earlier_input(turn)
    outer_refusals = 0

    async def attempt(_: int) -> str:
        nonlocal outer_refusals
        with Action(turn) as action:
            try:
                aimed = await aim(turn, action, where, presses=presses, attempt=outer_refusals)
            except PageRefusal as refusal:
                outer_refusals += refusal.details.get("outer", False)
                raise
            action.start()
            turn.caveat = "The input had been sent; a part of it may have reached the page, and no more will."
            if await send_input(turn, gesture(aimed)):
                await action.settle()
            problem = _judge(turn, aimed, action.verdict, presses)
            if problem:
                raise ActionFailed(await action.tell(f"{aimed.what}: {problem}"))
            return await action.tell(f"{verb} {aimed.what}.")

    return await when_ready(turn, where if isinstance(where, Target) else None, attempt)


def _judge(turn: Turn, aimed: Aim, verdict: Json | None, presses: bool) -> str | None:
    """Raises PageRefusal where nothing landed, so that trying again repeats nothing."""
    if verdict is None:
        return None
    stopped, landed = verdict["stopped"], verdict["landed"]
    if stopped and "pointerdown" not in landed:
        turn.caveat = ""
        raise PageRefusal({"kind": stopped}, aimed.frame, aimed.frame.epoch)
    if stopped:
        why = {"moved": "it moved", "changed": "it changed", "missed": "it moved or was covered"}.get(
            stopped, "time ran out"
        )
        done = (
            f"only {landed['click']} of the clicks landed"
            if "click" in landed
            else "it was pressed but not clicked"
        )
        return f"{done}, because {why} meanwhile. Check the page before trying again."
    if presses and "pointerdown" not in landed:
        return (
            "the click was sent, but the element was not seen to get it. Check the page before trying again."
        )
    return None


async def click(
    turn: Turn, where: Target | Point, button: str = "left", count: int = 1, modifiers: Sequence[str] = ()
) -> str:
    held = sum(MODIFIER_BITS[name] for name in set(modifiers))

    def gesture(aimed: Aim) -> list[Event]:
        events = [aimed.mouse("mouseMoved", modifiers=held)]
        for number in range(1, count + 1):
            press = {"button": button, "clickCount": number, "modifiers": held}
            events.append(aimed.mouse("mousePressed", buttons=_BUTTON_BITS[button], force=0.5, **press))
            events.append(aimed.mouse("mouseReleased", **press))
        return events

    manner = {1: "", 2: "double-", 3: "triple-"}[count] + ("" if button == "left" else f"{button}-")
    return await perform(turn, where, f"{manner}clicked".capitalize(), gesture, presses=True)


async def hover(turn: Turn, where: Target | Point) -> str:
    return await perform(
        turn, where, "Hovered over", lambda aimed: [aimed.mouse("mouseMoved")], presses=False
    )
