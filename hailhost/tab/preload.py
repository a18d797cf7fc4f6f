"""Readies a document that an agent is waiting for while it still loads, so that no call pays for that."""

from hailhost.chrome.debugger import Session
from hailhost.chrome.link import Json
from hailhost.page import source_to_load
from hailhost.tab.tab import Tab

_USUAL_MODULES = ("read", "pointer", "fields")


def preload_scripts(tab: Tab) -> None:
    def world_created(params: Json, session: Session) -> None:
        world = tab.frames.worlds.get(tab.frames.main.id)
        if tab.turn and world and world.unique_id == params["context"]["uniqueId"] and not world.modules:
            # Always the same text, so V8 compiles it once for each process.
            source = "".join(source_to_load(module, world.modules) for module in _USUAL_MODULES) + "0"
            evaluation = {"expression": source, "uniqueContextId": world.unique_id}
            tab.debugger.start("Runtime.evaluate", evaluation, session)

    tab.debugger.on("Runtime.executionContextCreated", world_created)
