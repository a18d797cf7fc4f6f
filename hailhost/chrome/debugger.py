"""One tab's CDP sessions. The gaps of `chrome.debugger` stay here."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import anyio

from hailhost.chrome.link import ChromeError, Json, Link, Reply
from hailhost.errors import BlockedPage, HailError, TabLost

Session = str | None
"""None is the tab's own session; cross-site frames have one each."""

Listener = Callable[[Json, Session], object]


class Debugger:
    def __init__(self, link: Link, tab_id: int) -> None:
        self._link = link
        self._tab_id = tab_id
        self._listeners: defaultdict[str, list[Listener]] = defaultdict(list)
        self._waiting: set[Reply] = set()
        self.attached = False
        self.obstacle: HailError | None = None
        """Why the page cannot answer now: a dialog, a crash. Chrome would let commands hang."""

    def on(self, method: str, listener: Listener) -> None:
        self._link.want_cdp_event(method)
        self._listeners[method].append(listener)

    def take_event(self, method: str, params: Json, session: Session) -> None:
        for listener in self._listeners.get(method, ()):
            listener(params, session)

    def start(self, method: str, params: Json | None = None, session: Session = None) -> Reply:
        """Sends at once, whatever the obstacle."""
        target: Json = {"tabId": self._tab_id} | ({"sessionId": session} if session else {})
        return self._link.start("debugger.sendCommand", target, method, params or {})

    async def send(self, method: str, params: Json | None = None, session: Session = None) -> Any:
        await self.check()
        return await self.wait(self.start(method, params, session))

    async def check(self) -> None:
        """Call right before a side effect."""
        await anyio.lowlevel.checkpoint_if_cancelled()
        if self.obstacle:
            raise self.obstacle.with_traceback(None)

    async def wait(self, reply: Reply) -> Any:
        """Waits for a reply, unless a dialog, a crash or a detach comes first."""
        if self.obstacle and not reply.done:
            raise self.obstacle.with_traceback(None)
        first = Reply()
        reply.then(lambda done: first.finish(done.value, done.error))
        self._waiting.add(first)
        try:
            return await first.wait()
        except ChromeError as error:
            if any(words in str(error) for words in ("Detached while", "not attached", "No tab with")):
                raise TabLost(
                    f"Tab {self._tab_id} closed or its debugger was detached during the call. "
                    "Call tabs_context, then read the page again."
                ) from None
            raise
        finally:
            self._waiting.discard(first)

    def interrupt(self, error: HailError) -> None:
        for waiter in list(self._waiting):
            waiter.finish(error=error)

    def obstruct(self, error: HailError) -> None:
        self.obstacle = error
        self.interrupt(error)

    async def attach(self) -> None:
        try:
            await self._link.call("debugger.attach", {"tabId": self._tab_id}, "1.3")
        except ChromeError as error:
            # Chrome says this only of our own attachment, left by a cancelled call.
            if "already attached" not in str(error):
                raise BlockedPage(
                    f"Chrome does not let extensions into tab {self._tab_id} ({error}). Use another tab."
                ) from None
        self.attached = True

    def detach(self) -> Reply:
        self.attached = False
        return self._link.start("debugger.detach", {"tabId": self._tab_id})
