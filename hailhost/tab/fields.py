"""Typing into a field and choosing in a select, each read back afterwards."""

import re
from contextlib import suppress

from hailhost.chrome.link import Json
from hailhost.errors import ActionFailed, BadArguments, DialogOpen, DocumentGone, HailError, Unreachable
from hailhost.tab.input import await_earlier_input, send_input
from hailhost.tab.keyboard import Stroke, events_of, focused, for_guard, strokes_for
from hailhost.tab.keys import chord_for, parse_chords
from hailhost.tab.report import Action
from hailhost.tab.targets import Target, when_ready
from hailhost.tab.turn import PageRefusal, Turn
from hailhost.text import count, quote

_MOST_KEYS = 200
_LINES = re.compile(r"(?:[^\n]*\n){1,100}|[^\n]+")
"""Chrome lays the field out anew for each line of one insertion, and a cancel can only stop the next."""
_FORMATS = {
    "date": "2026-01-31",
    "time": "14:30",
    "datetime-local": "2026-01-31T14:30",
    "month": "2026-01",
    "week": "2026-W05",
    "color": "#1a2b3c",
    "range": "a number",
}
(_BACKSPACE, _ENTER) = parse_chords("Backspace Enter")


async def focused_field(turn: Turn) -> Target:
    _, control = await focused(turn)
    if control is None:
        raise Unreachable("No field has the focus. Give the ref of one.")
    return Target.of(turn, control.ref(turn))


def _quick_strokes(text: str) -> list[Stroke]:
    """The text at once, but its last character as a key, for pages that wake on `keyup`."""
    last = chord_for(text[-1]) if text and text[-1] not in "\n\t" else None
    body = text[:-1] if last else text
    pieces: list[Stroke] = list(_LINES.findall(body)) if body.count("\n") > 100 else [body] * bool(body)
    return [*pieces, last] if last else pieces


async def type_text(
    turn: Turn, target: Target, text: str, *, clear: bool = True, submit: bool = False
) -> str:
    await await_earlier_input(turn)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    is_short = len(text) <= _MOST_KEYS
    fast: list[Stroke] = _quick_strokes(text) if text or not clear else [_BACKSPACE]
    slow = strokes_for(text) if text and is_short and "\n" not in text else None
    request = {
        "clear": clear,
        "secrets": turn.policy.may_type_secrets,
        "whole": text if is_short else None,
        "fast": for_guard(fast),
        "slow": slow and for_guard(slow),
        "breaks": "\n" in text,
    }
    with Action(turn) as action:
        await action.watch_other_frames(target.frame)
        action.start()  # Taking the focus is part of it.
        field = await when_ready(turn, target, lambda _: _prepare(turn, target, "fields.prepare", request))
        action.armed(target.frame, field["late"])
        is_done = field["isPicker"] or (not text and field["isEmpty"])
        strokes = [] if is_done else slow if slow and field["byKeys"] else fast
        sent = await _send(turn, action, target, strokes, pause=field["isBoxed"])
        await action.settle("fields.readBack")
        action.own_nodes = {target.binding.node, *action.outcomes.get(target.frame, {}).get("fields", ())}
        did, is_intact = _judge_typing(action, target, field, text, is_whole=sent == len(strokes))
        if not is_intact and (submit or did.startswith("Not")):
            raise ActionFailed(await action.tell(did + " Enter was not pressed." * submit, quiet=True))
        if not submit:
            return await action.tell(did, quiet=True)
        await turn.run(target.frame, "fields.expectKeys", for_guard([_ENTER]), {"stays": True})
        turn.caveat = "The text was typed, and Enter may have been pressed."
        action.outcomes.clear()
        if await send_input(turn, events_of(_ENTER)):
            await action.settle()
        if (action.verdict or {}).get("stopped"):
            raise ActionFailed(
                await action.tell(f"{did} Enter was not pressed: the field lost the focus.", quiet=True)
            )
        return await action.tell(f"{did} Pressed Enter.")


async def _send(turn: Turn, action: Action, target: Target, strokes: list[Stroke], *, pause: bool) -> int:
    # A few strokes go together; many go one by one, so that a cancel stops them and the page keeps up.
    groups = [strokes] if len(strokes) <= 2 and not pause else [[stroke] for stroke in strokes]
    sent = 0
    for group in filter(None, groups):
        if target.frame.epoch != target.binding.epoch or action.navigated:
            break
        turn.caveat = "A part of the text may have been typed, and no more will be."
        sent += len(group)
        if not await send_input(turn, [event for stroke in group for event in events_of(stroke)]):
            break
        if pause and sent < len(strokes):
            with suppress(DocumentGone, DialogOpen):
                await turn.run(target.frame, "fields.awaitNextBox")
    return sent


def _judge_typing(
    action: Action, target: Target, field: Json, text: str, *, is_whole: bool
) -> tuple[str, bool]:
    """What to say, and whether the field has the text but for its formatting."""
    outcome = action.outcomes.get(target.frame)
    typed = f"Typed into {target}" if text else f"Cleared {target}"
    if not is_whole:
        return f"Not all of the text went into {target}: the page navigated or opened a dialog.", False
    if outcome is None or "holds" not in outcome:
        return f"{typed}, but could not read it back.", False
    holds, wanted = outcome["holds"], field["held"] + text
    shown = count(len(holds), "character") if field["secret"] else quote(holds, 300)
    if stopped := outcome["verdict"]["stopped"]:
        why = {"changed": "the field changed", "unfocused": "the page moved the focus away"}.get(
            stopped, "time ran out"
        )
        return f"Not all of the text went into {target}: {why}. It holds {shown}.", False
    if outcome["isGone"]:
        return f"{typed}, which the page then removed.", False
    if holds == wanted or (field["isRich"] and holds.split() == wanted.split()):
        boxes = len(outcome["fields"])
        return f"{typed}{f' and the next {boxes - 1} boxes' if boxes > 1 else ''}.", True
    if not holds and not outcome["changes"]:
        return f"Nothing went into {target}: it rejected the text and is empty.", False
    is_formatted = _essence(holds) == _essence(wanted)
    return f"{typed}, but it holds {shown}" + (
        ", which differs from the text." if field["secret"] else "."
    ), is_formatted


def _essence(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


async def choose(turn: Turn, target: Target, wanted: list[str], *, adds: bool) -> str:
    await await_earlier_input(turn)
    with Action(turn) as action:
        await action.watch_other_frames(target.frame)
        action.start()
        try:
            said = await when_ready(
                turn, target, lambda _: _prepare(turn, target, "fields.choose", wanted, adds)
            )
        except DialogOpen:
            return await action.tell(f"Chose in {target}.")
        action.armed(target.frame, said["late"])
        action.own_nodes = {target.binding.node}
        await action.settle("fields.readBack")
        holds = str(action.outcomes.get(target.frame, {}).get("holds", said["expected"]))
        if holds != said["expected"]:
            did = f"Chose {quote(said['expected'])} in {target}, but the page set it to {quote(holds)}."
            raise ActionFailed(await action.tell(did, quiet=True))
        return await action.tell(f"Selected {quote(holds) if holds else 'nothing'} in {target}.", quiet=True)


async def _prepare(turn: Turn, target: Target, function: str, *args: object) -> Json:
    try:
        said: Json = await target.run(turn, function, *args)
    except PageRefusal as refusal:
        raise _explain(turn, target, function, refusal) from None
    return said


def _explain(turn: Turn, target: Target, function: str, refusal: PageRefusal) -> HailError:
    who, details = f"ref_{target.ref} ({target})", refusal.details
    match refusal.kind:
        case "secret":
            turn.policy.check_typing(secret=True)
        case "unfit" if function == "fields.choose":
            return Unreachable(f"{who} is not a <select>. Click it, then click the option that appears.")
        case "unfit":
            instead = (
                "Use select_option."
                if details["tag"] == "select"
                else "Click it, or give the ref of a field."
            )
            return Unreachable(f"{who} takes no text. {instead}")
        case "one line":
            return BadArguments(
                f"{who} holds one line, and the text has a line break. For Enter, use submit."
            )
        case "format":
            return BadArguments(
                f"{who} takes text such as {_FORMATS[details['type']]}. It was left as it was."
            )
        case "single":
            return BadArguments(f"{who} takes exactly one option.")
        case "option disabled":
            return Unreachable(f"The option {quote(details['word'])} is disabled. Nothing was done.")
        case "no option":
            more = details["total"] - len(details["choices"])
            choices = ", ".join(map(quote, details["choices"])) + (f" and {more} more" if more else "")
            return BadArguments(f"{who} has no option {quote(details['word'])}. The choices: {choices}.")
    return refusal
