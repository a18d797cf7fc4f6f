"""Scrolling, with word of which box moved and how far."""

from hailhost.tab.coordinates import Point
from hailhost.tab.entries import Control
from hailhost.tab.input import await_earlier_input
from hailhost.tab.pointer import frames_at
from hailhost.tab.report import Action
from hailhost.tab.targets import Target, when_ready
from hailhost.tab.turn import Turn


async def scroll(turn: Turn, where: Target | Point | None, dx: float, dy: float) -> str:
    """Along one axis, in CSS pixels."""
    await await_earlier_input(turn)
    direction = ("down" if dy > 0 else "up") if dy else ("right" if dx > 0 else "left")

    async def attempt(_: int) -> str:
        start: dict[str, object] = {}
        frame = turn.main
        if isinstance(where, Target):
            frame, start = Target.of(turn, where.ref).frame, {"target": where.for_page()}
        elif where:
            frame, local = (await frames_at(turn, where))[-1]
            start = {"point": local.for_page()}
        with Action(turn) as action:
            action.start()
            while True:
                epoch = frame.epoch
                said = await turn.run(frame, "scroll.scroll", start, {"x": dx, "y": dy})
                if "frame" in said and (child := await turn.child_frame(frame, said["frame"])):
                    frame, start = child, {}
                elif "of" not in said and where and frame.parent:
                    # As with a wheel, a frame that cannot scroll passes it on.
                    frame, start = frame.parent, {"around": await turn.owner_node(frame)}
                else:
                    break
            if "of" not in said:
                return f"Nothing scrolled: nothing there scrolls {direction}."
            action.armed(frame, said["late"])
            box = "the frame" if frame.parent else "the page"
            if "box" in said:
                box = Control.from_page(frame, epoch, said["box"]).line(turn)
            if not said["moved"]:
                return f"Nothing scrolled: {box} goes no further {direction}."
            did = f"Scrolled {box} {direction} {said['moved']} px, to {said['at']} of {said['of']}."
            return await action.finish(did, quiet=True)

    return await when_ready(turn, where if isinstance(where, Target) else None, attempt)
