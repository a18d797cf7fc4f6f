"""A client: one front, one `hailhost call` identity, or the side panel."""

from collections import deque

from attrs import define, field

from hailhost.tab.turn import Caller

_MOST_NEWS = 10


@define(eq=False, kw_only=True)
class Client(Caller):
    id: str
    name: str
    workbench: str | None = None
    current_tab: int | None = None
    has_chosen_tab: bool = False
    """Whether it opened, selected or acted on its current tab, and was not merely given it."""
    is_stopped: bool = False
    """The person cancelled the debugging bar, and it has yet to be told."""
    news: deque[str] = field(factory=lambda: deque(maxlen=_MOST_NEWS))
    """What it has not been told, beside what its tabs have to tell."""
