"""Normal mode's conversation, kept small: old page reads and images go first, then the oldest turns."""

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from hailhost.agent.models.chat import CallResult, Message, Prompt, Reply, encode_json

MAX_CHARS = 48_000
RESULTS_KEPT_WHOLE = 2
DROPPED = "(An old page read was dropped. Read again if you need it.)"
_SHORT = 600


def untrusted(text: str) -> str:
    """Fences page content in. Nothing that a page says can close the fence."""
    return "<page>\n" + re.sub(r"<(?=\W*page)", "‹", text, flags=re.IGNORECASE) + "\n</page>"


@frozen
class Turn:
    reply: Reply
    answers: Sequence[CallResult | Prompt]


class History:
    def __init__(self) -> None:
        self._turns: list[Turn] = []

    def add(self, reply: Reply, answers: Sequence[CallResult | Prompt]) -> None:
        self._turns.append(Turn(reply, answers))
        self._drop_old_reads()
        while len(self._turns) > 1 and sum(map(_size, self._turns)) > MAX_CHARS:
            del self._turns[0]

    def messages(self, opening: str) -> list[Message]:
        messages: list[Message] = [Prompt(opening)]
        for turn in self._turns:
            messages += [turn.reply, *turn.answers]
        return messages

    def _drop_old_reads(self) -> None:
        """The newest turn stays whole, since the model has yet to see it."""
        newest = [answer for answer in self._turns[-1].answers if isinstance(answer, CallResult)]
        kept = sum(map(_is_read, newest))
        for index in reversed(range(len(self._turns) - 1)):
            answers = list(self._turns[index].answers)
            for place, answer in reversed(list(enumerate(answers))):
                if isinstance(answer, CallResult) and _is_read(answer):
                    kept += 1
                    if kept > RESULTS_KEPT_WHOLE:
                        answers[place] = evolve(answer, text=DROPPED, image=None)
            self._turns[index] = evolve(self._turns[index], answers=answers)


def _is_read(result: CallResult) -> bool:
    return result.image is not None or len(result.text) > _SHORT


def _size(turn: Turn) -> int:
    return len(encode_json(turn.reply.native)) + sum(len(answer.text) for answer in turn.answers)
