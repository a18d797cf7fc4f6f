"""Sanitized against raw HTML: `python -m benchmarks.sanitized_size PAGE.html ...`.

Each page is served from its own folder on loopback and read in real Chromium twice: in a developer host tab,
which gives the DOM as it is, and in a navigation tab.
"""

import re
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tests.support.agent import Agent, tab_in
from tests.support.chrome import Chrome

DEBIAN_PAGES = [
    "/usr/share/doc/python3.11/html/library/json.html",
    "/usr/share/doc/git-doc/git-rebase.html",
    "/usr/share/doc/postgresql-doc-15/html/sql-select.html",
]


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def _served(page: Path) -> Iterator[str]:
    root = page.parent.parent  # Style sheets often lie one folder up.
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(root))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{quote(page.relative_to(root).as_posix())}"
        server.shutdown()


def _size(agent: Any, tab: int, kind: str) -> int:
    text = agent.call("get_page_text", tabId=tab, format=kind, maxChars=2_000_000)
    return len(text.partition("\n")[2])


def _row(chrome: Any, page: Path) -> str:
    with _served(page) as url:
        chrome.write_settings(workbenches={"size": {"developerHosts": [{"name": "raw", "url": url}]}})
        with (
            Agent(chrome.home, "--tools", "workbench", "--workbench", "size") as bench,
            Agent(chrome.home) as agent,
        ):
            raw_tab = int(re.findall(rf"\[tab (\d+)\].*{re.escape(url)}", bench.call("browser_list_tabs"))[0])
            tab = tab_in(bench.call("browser_create_tab", url=url))
            raw, clean, text = (
                _size(agent, raw_tab, "html"),
                _size(agent, tab, "html"),
                _size(agent, tab, "text"),
            )
    return f"| {page.name} | {raw:,} | {clean:,} | {clean / raw:.0%} | {text:,} |"


def main() -> None:
    pages = [Path(name).absolute() for name in sys.argv[1:] or DEBIAN_PAGES]
    if missing := [str(page) for page in pages if not page.is_file()]:
        sys.exit(
            f"Not found: {', '.join(missing)}. Name saved pages, or install Debian's python3.11-doc, git-doc "
            "and postgresql-doc-15."
        )
    print("| Page | Raw | Sanitized | Share | Text alone |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, Chrome(Path(folder)) as chrome:
        for page in pages:
            print(_row(chrome, page))


if __name__ == "__main__":
    main()
