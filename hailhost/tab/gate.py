"""The tab's paused requests: the late-input guard's questions."""

import base64
from typing import TYPE_CHECKING

from hailhost.chrome.debugger import Session
from hailhost.chrome.link import Json, Reply

if TYPE_CHECKING:
    from hailhost.tab.tab import Tab

ASK_URL = "https://hailbrowser.invalid:1/"
"""After a detach the question goes out unanswered: this name cannot resolve and Chrome refuses the port."""


class Gate:
    def __init__(self, tab: "Tab") -> None:
        self._tab = tab
        tab.debugger.on("Fetch.requestPaused", self._paused)

    def enable(self, session: Session) -> list[Reply]:
        """Called for each session, before its frames run."""
        return [
            self._tab.debugger.start("Fetch.enable", {"patterns": [{"urlPattern": ASK_URL + "*"}]}, session)
        ]

    async def prepare(self, *, acts: bool) -> None:
        """Called at the start of each turn, once attached."""

    def _paused(self, params: Json, session: Session) -> None:
        token = params["request"]["url"].removeprefix(ASK_URL)
        answer = b"go" if self._tab.is_wanted(token) else b"stop"
        self._tab.debugger.start(
            "Fetch.fulfillRequest",
            {
                "requestId": params["requestId"],
                "responseCode": 200,
                "responseHeaders": [{"name": "Access-Control-Allow-Origin", "value": "*"}],
                "body": base64.b64encode(answer).decode(),
            },
            session,
        )
