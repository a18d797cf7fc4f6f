"""A real turn of the wheel, which maps and canvases listen for."""

from contextlib import suppress

from hailhost.errors import DialogOpen, DocumentGone
from hailhost.tab.coordinates import Point
from hailhost.tab.input import await_earlier_input, send_input
from hailhost.tab.pointer import aim, frames_at
from hailhost.tab.report import Action
from hailhost.tab.targets import when_ready
from hailhost.tab.turn import Turn


async def turn_wheel(turn: Turn, point: Point, dx: float, dy: float) -> str:
    await await_earlier_input(turn)

    async def attempt(_: int) -> str:
        with Action(turn) as action:
            path = await frames_at(turn, point)
            for frame, local in path:
                await turn.run(frame, "wheel.expect", local.for_page())
            aimed = await aim(turn, action, point, presses=False)
            action.start()
            turn.caveat = "The wheel may have turned, and will not turn later."
            events = [aimed.mouse("mouseMoved"), aimed.mouse("mouseWheel", deltaX=dx, deltaY=dy)]
            moves = []
            if await send_input(turn, events):
                with suppress(DocumentGone, DialogOpen):
                    moves = [await turn.run(frame, "wheel.scrolled") for frame, _ in path]
                await action.settle()
            moved = _in_words(sum(move["x"] for move in moves), sum(move["y"] for move in moves))
            outcome = f"Scrolled {moved}." if moved else "Nothing scrolled."
            return await action.tell(f"Turned the wheel over {aimed.what}. {outcome}", quiet=bool(moved))

    return await when_ready(turn, None, attempt)


def _in_words(dx: float, dy: float) -> str:
    axes = [(round(dy), "down", "up"), (round(dx), "right", "left")]
    return " and ".join(f"{onward if by > 0 else back} {abs(by)} px" for by, onward, back in axes if by)
