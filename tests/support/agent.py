"""The official MCP client on a real front, usable from plain synchronous tests."""

import base64
import os
import re
import sys
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass

import psutil
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters


@dataclass
class Answer:
    text: str
    is_error: bool
    image: bytes | None


def ref_in(text, words):
    """The ref of the one line of `text` that has `words`."""
    refs = {match[1] for match in re.finditer(r"\[(ref_\d+)\] (.*)", text) if words in match[2]}
    assert len(refs) == 1, f"{len(refs)} refs have {words!r} in:\n{text}"
    return refs.pop()


def tab_in(text):
    return int(re.search(r"\[tab (\d+)\]", text)[1])


class Agent:
    def __init__(self, home, *flags, server=None, **client_options):
        """`server` is another MCP server to talk to, in place of the front."""
        command = ["-m", "hailhost.front", *flags]
        environment = os.environ | {"HAILHOST_HOME": str(home.root)}
        self._server = server or StdioServerParameters(command=sys.executable, args=command, env=environment)
        self._client_options = client_options

    def __enter__(self):
        before = set(psutil.Process().children())
        with ExitStack() as stack:
            self.portal = stack.enter_context(start_blocking_portal())
            client = Client(self._server, **self._client_options)
            self.client = stack.enter_context(self.portal.wrap_async_context_manager(client))
            self._stack = stack.pop_all()
        (self.process,) = set(psutil.Process().children()) - before
        return self

    def __exit__(self, *_):
        self._stack.close()

    def start(self, tool, /, on_progress=None, **args) -> Future:
        """The future gives an Answer. Cancelling it sends MCP's cancellation."""

        async def call():
            result = await self.client.call_tool(tool, args, progress_callback=on_progress)
            images = [base64.b64decode(block.data) for block in result.content if block.type == "image"]
            text = "\n".join(block.text for block in result.content if block.type == "text")
            return Answer(text, result.is_error, images[0] if images else None)

        return self.portal.start_task_soon(call)

    def answer(self, tool, /, **args) -> Answer:
        return self.start(tool, **args).result()

    def call(self, tool, /, **args) -> str:
        """The text of a call that must succeed."""
        answer = self.answer(tool, **args)
        assert not answer.is_error, f"{tool} failed: {answer.text}"
        return answer.text

    def fails(self, tool, /, **args) -> str:
        """The text of a call that must fail."""
        answer = self.answer(tool, **args)
        assert answer.is_error, f"{tool} did not fail: {answer.text}"
        assert "inside HailBrowser" not in answer.text
        return answer.text

    def tools(self):
        return self.portal.call(self.client.list_tools).tools
