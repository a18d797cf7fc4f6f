"""Each tool is declared once, as an attrs class. Its schema, parsing and reference page come from that."""

import importlib
import pkgutil

from hailhost.catalog.declare import TOOLS, Tool, ToolSet
from hailhost.errors import BadArguments
from hailhost.text import quote

# Importing a module declares its tools. These come first in the list that models see.
_FIRST = ["tabs", "reading", "acting"]
for _module in [
    *_FIRST,
    *(found.name for found in pkgutil.iter_modules(__path__) if found.name != "reference"),
]:
    importlib.import_module(f"{__name__}.{_module}")


def tools_in(tool_set: ToolSet) -> list[type[Tool]]:
    return [tool for tool in TOOLS.values() if tool_set in tool.sets]


def tool_named(name: str, tool_set: ToolSet | None = None) -> type[Tool]:
    offered = {tool.name: tool for tool in tools_in(tool_set)} if tool_set else TOOLS
    if name not in offered:
        raise BadArguments(f"There is no tool {quote(name, 60)}. The tools are {', '.join(offered)}.")
    return offered[name]
