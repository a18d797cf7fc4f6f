"""What reading costs the page: CPU time of its main thread, which other work on the machine disturbs least.

python -m benchmarks.reading

It needs Debian's python3.11-doc.
"""

import statistics
import tempfile
from pathlib import Path

from benchmarks.agreement import DOCS, serve
from tests.support.agent import Agent
from tests.support.chrome import Chrome
from tests.support.page import Page
from tests.support.site import Site

LOADS = 5
CALLS: dict[str, tuple[str, dict[str, object]]] = {
    "First read_page": ("read_page", {}),
    "find": ("find", {"query": "item 12"}),
    "All the text": ("get_page_text", {"maxChars": 2_000_000}),
}


def cpu_ms(chrome: Chrome, agent: Agent, url: str) -> list[float]:
    """One figure for each of CALLS, on a freshly loaded page."""
    page = Page(chrome, agent, url)
    page.js("document.body.offsetHeight")
    with chrome.session(chrome.target_of(page.id)) as session:
        chrome.send("Performance.enable", {"timeDomain": "threadTicks"}, session)

        def clock() -> float:
            metrics = chrome.send("Performance.getMetrics", {}, session)["metrics"]
            return 1000 * float(next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime"))

        costs = []
        for tool, args in CALLS.values():
            before = clock()
            page.call(tool, **args)
            costs.append(clock() - before)
    page.call("tabs_close")
    return costs


def main() -> None:
    print(f"| Page (median of {LOADS} loads) | {' | '.join(CALLS)} |\n|---{'|---' * len(CALLS)}|")
    with (
        tempfile.TemporaryDirectory() as folder,
        Site() as site,
        Chrome(Path(folder)) as chrome,
        Agent(chrome.home) as agent,
    ):
        for file in filter(Path.is_file, DOCS.glob("_static/*")):
            serve(site, f"/_static/{file.name}", file.read_bytes())
        manual = "library/stdtypes.html"
        urls = {manual: serve(site, f"/{manual}", (DOCS / manual).read_bytes())}
        for size in (2_000, 20_000, 200_000):
            rows = (f"<div><b>Item {n}</b> <i>note</i> <a href=#>Open</a></div>" for n in range(size // 4))
            urls[f"A list of {size:,} elements"] = site.page("".join(rows))
        for title, url in urls.items():
            loads = [cpu_ms(chrome, agent, url) for _ in range(LOADS)]
            cells = (f"{statistics.median(costs):,.0f} ms" for costs in zip(*loads, strict=True))
            print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
