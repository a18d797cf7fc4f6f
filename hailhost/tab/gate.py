"""The tab's paused requests: the late-input guard's questions, and documents that the policy may refuse.

Documents are paused only while an agent holds the tab and a host rule applies, as it costs each navigation
a round trip to the host.
"""

import base64
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from hailhost.chrome.debugger import Session
from hailhost.chrome.link import Json, Reply
from hailhost.errors import HailError

if TYPE_CHECKING:
    from hailhost.tab.tab import Tab

ASK_URL = "https://hailbrowser.invalid:1/"
"""After a detach the question goes out unanswered: this name cannot resolve and Chrome refuses the port."""


class Gate:
    def __init__(self, tab: "Tab") -> None:
        self._tab = tab
        self._pauses_documents = False
        self._refusals: list[str] | None = None
        self._page_asked = False
        self._persons_load: str | None = None
        self.ran_script = False
        """A blank page can open no tab until an agent's script has run in it."""
        self.before_acting: Callable[[Tab], Awaitable[None]] | None = None
        """For rules that reach beyond this tab."""
        tab.debugger.on("Fetch.requestPaused", self._paused)
        tab.debugger.on("Page.frameRequestedNavigation", self._navigation_requested)
        tab.debugger.on("Page.frameStartedNavigating", self._navigation_started)

    @property
    def is_closed(self) -> bool:
        """Whether no document can be requested without the host's word."""
        return self._pauses_documents and self._tab.debugger.attached

    def enable(self, session: Session) -> list[Reply]:
        """Called for each session, before its frames run."""
        patterns = [{"urlPattern": ASK_URL + "*"}]
        if not self._pauses_documents:
            return [self._tab.debugger.start("Fetch.enable", {"patterns": patterns}, session)]
        patterns.append({"urlPattern": "*", "resourceType": "Document"})
        return [
            self._tab.debugger.start("Fetch.enable", {"patterns": patterns}, session),
            self._bypass(session),
        ]

    async def prepare(self, *, acts: bool) -> None:
        """Called at the start of each turn, once attached."""
        for reply in self.follow_settings():
            await self._tab.answer_to(reply)
        if acts and self.before_acting:
            await self.before_acting(self._tab)

    def follow_settings(self) -> list[Reply]:
        """Returns the main session's replies; one stuck frame must not hold up the page."""
        tab = self._tab
        wanted = tab.is_held and (tab.turn.policy if tab.turn else tab.policy()).restricts
        if wanted == self._pauses_documents:
            return []
        self._pauses_documents = wanted
        replies = {session: self.enable(session) for session in tab.sessions.live}
        if not wanted:
            for session in tab.sessions.live:
                self._bypass(session)
        return replies.get(None, [])

    @contextmanager
    def collecting(self) -> Iterator[list[str]]:
        """Gathers what the running action is refused. Any that are left in the list become news."""
        refusals = self._refusals = []
        try:
            yield refusals
        finally:
            self._refusals = None
            for refusal in refusals:
                self._tab.tell(refusal)

    def report(self, refusal: str) -> None:
        if self._refusals is not None and self._tab.loading.window:
            if refusal not in self._refusals:
                self._refusals.append(refusal)
        elif refusal not in self._tab.news:
            self._tab.tell(refusal)

    def _bypass(self, session: Session) -> Reply:
        """A service worker would answer, and fetch, without the request ever being paused."""
        bypass = {"bypass": self._pauses_documents}
        return self._tab.debugger.start("Network.setBypassServiceWorker", bypass, session)

    def _navigation_requested(self, params: Json, _: Session) -> None:
        self._page_asked |= (
            params["frameId"] == self._tab.frames.main.id and params["disposition"] == "currentTab"
        )

    def _navigation_started(self, params: Json, _: Session) -> None:
        """An address that neither the page nor an agent asked for came from the address bar or a bookmark."""
        if params["frameId"] == self._tab.frames.main.id:
            is_typed = params["navigationType"] == "differentDocument" and not self._page_asked
            self._persons_load = params["loaderId"] if is_typed and not self._tab.was_just_driven else None
            self._page_asked = False

    def _paused(self, params: Json, session: Session) -> None:
        url, request = params["request"]["url"], {"requestId": params["requestId"]}
        if url.startswith(ASK_URL) and params["resourceType"] != "Document":
            answer = self._tab.answer_guard(url.removeprefix(ASK_URL)).encode()
            response = {
                "responseCode": 200,
                "responseHeaders": [{"name": "Access-Control-Allow-Origin", "value": "*"}],
                "body": base64.b64encode(answer).decode(),
            }
            self._tab.debugger.start("Fetch.fulfillRequest", request | response, session)
        elif refusal := self._refusal(params):
            self._refuse(params, session, refusal)
        else:
            self._tab.debugger.start("Fetch.continueRequest", request, session)

    def _refusal(self, params: Json) -> str | None:
        if not self._tab.is_held or (self._persons_load and params.get("networkId") == self._persons_load):
            return None
        try:
            self._tab.policy().check_url(params["request"]["url"])
        except HailError as error:
            return str(error)
        return None

    def _refuse(self, params: Json, session: Session, refusal: str) -> None:
        frame = self._tab.frames.get(params["frameId"])
        # `Aborted` leaves the page as it was. A frame's first load is the page's doing, and no news.
        has_page = frame is not None and (frame.parent is None or frame.url not in ("", "about:blank"))
        if has_page:
            self.report(refusal)
        failure = {
            "requestId": params["requestId"],
            "errorReason": "Aborted" if has_page else "BlockedByClient",
        }
        self._tab.debugger.start("Fetch.failRequest", failure, session)
