"""The official MCP client on a front of our own, as an agent would have it."""

import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from mcp import Client, MCPError, StdioServerParameters, types

from hailhost.errors import HailError, SetupFailed
from hailhost.paths import HOME_VARIABLE, Home

Call = Callable[[str, dict[str, Any]], Awaitable[str]]
"""Gives the result's text. A result that is an error raises SetupFailed."""

_ANSWER_SECONDS = 150  # The front keeps the real deadlines, a browser's start included.


@asynccontextmanager
async def front_client(command: list[str], home: Home | None = None) -> AsyncIterator[Call]:
    environment = os.environ | ({HOME_VARIABLE: str(home.root)} if home else {})
    front = StdioServerParameters(command=command[0], args=command[1:], env=environment)
    try:
        async with Client(front, read_timeout_seconds=_ANSWER_SECONDS) as client:

            async def call(tool: str, arguments: dict[str, Any]) -> str:
                result = await client.call_tool(tool, arguments)
                text = "\n".join(part.text for part in result.content if isinstance(part, types.TextContent))
                if result.is_error:
                    raise SetupFailed(text)
                return text

            yield call
    except* (HailError, MCPError, OSError) as group:
        cause: BaseException = group
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        if isinstance(cause, HailError):
            raise cause from None
        raise SetupFailed(f"The front, {' '.join(command)}, did not answer: {cause}.") from None
