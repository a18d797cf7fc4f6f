"""JavaScript dialogs. One freezes its page, so alerts are closed at once and the rest fail other calls."""

from collections.abc import Callable

from attrs import frozen

from hailhost.chrome.debugger import Debugger, Session
from hailhost.chrome.link import Json, Reply
from hailhost.errors import DialogOpen
from hailhost.text import quote


@frozen
class Dialog:
    kind: str
    message: str
    default: str

    def __str__(self) -> str:
        if self.kind == "beforeunload":
            return "leave-site dialog"
        return f"{self.kind} dialog {quote(self.message, 300)}"


class Dialogs:
    def __init__(self, debugger: Debugger, tell: Callable[[str], None]) -> None:
        self._debugger = debugger
        self._tell = tell
        self.open: Dialog | None = None
        self.accepts_leaving = False
        """While closing or rescuing the tab."""
        debugger.on("Page.javascriptDialogOpening", self._opened)
        debugger.on("Page.javascriptDialogClosed", lambda *_: self.forget())

    def answer(self, accept: bool, text: str | None = None) -> Reply:
        """The page is taken to be free from now, so that a dialog that follows at once is not lost."""
        prompt = text if text is not None else self.open.default if self.open else ""
        self.forget()
        return self._debugger.start("Page.handleJavaScriptDialog", {"accept": accept, "promptText": prompt})

    def forget(self) -> None:
        self.open = None
        if isinstance(self._debugger.obstacle, DialogOpen):
            self._debugger.obstacle = None

    def _opened(self, params: Json, _: Session) -> None:
        dialog = Dialog(params["type"], params["message"], params.get("defaultPrompt", ""))
        if dialog.kind == "alert":
            self._tell(f"An alert said {quote(dialog.message, 300)} and was closed.")
            self.answer(True)
        elif dialog.kind == "beforeunload" and self.accepts_leaving:
            self.answer(True)
        else:
            self.open = dialog
            self._debugger.obstruct(
                DialogOpen(f"A {dialog} is open and freezes the page. Call handle_dialog.")
            )
