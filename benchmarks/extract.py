"""`browser_extract` on Python's library/stdtypes.html, timed at the MCP client."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Samples, check, print_table
from benchmarks.pages import long_page
from tests.support.agent import Agent, tab_in
from tests.support.chrome import Chrome
from tests.support.site import Site

_ROUNDS = 15
_SELECTOR, _CONTINUATION, _FIND = "Selector query, 50 matches", "Continuation, 8,000 characters", "`find`"
_FIRST_SLICE, _COMPLETE = "Full read, first slice", "Full read, all slices"
_GOALS_MS = {_SELECTOR: "30", _CONTINUATION: "10", _FIND: "250"}


def _round(extract: Callable[..., str], tab_id: int, samples: Samples) -> list[str]:
    """Returns the slices of the complete read."""
    with samples.timing(_SELECTOR):
        found = extract(tab_id=tab_id, selector="dl.py.method > dt", attributes=["id"])
    matches = json.loads(found)["matches"]
    check(len(matches) == 50 and matches[0]["attrs"] == {"id": "int.bit_length"}, "the selector's matches")
    with samples.timing(_FIND):
        passages = extract(tab_id=tab_id, find="casefold")
    check("Return a casefolded copy of the string" in passages, "the passage on casefold")
    with samples.timing(_COMPLETE):
        with samples.timing(_FIRST_SLICE):
            slices = [extract(tab_id=tab_id)]
        while more := re.search(r"evidence_ref: (\S+)\n.*next_cursor: (\d+)", slices[-1]):
            with samples.timing(_CONTINUATION):
                slices.append(extract(evidence_ref=more[1], cursor=more[2]))
    check("Python Software Foundation" in "".join(slices[-2:]), "the end of the page")
    return slices


def main() -> None:
    samples = Samples()
    with (
        TemporaryDirectory() as folder,
        Site() as site,
        Chrome(Path(folder)) as chrome,
        Agent(chrome.home, mode="legacy") as agent,
    ):
        tab_id = tab_in(agent.call("tabs_create", url=long_page(site)))
        for _ in range(_ROUNDS):
            slices = _round(lambda **args: agent.call("browser_extract", **args), tab_id, samples)
    size = sum(map(len, slices))
    print(
        f"browser_extract on stdtypes.html: {size:,} characters in {len(slices)} slices, {_ROUNDS} rounds\n"
    )
    print_table(
        ["Call", "Median ms", "First call ms", "Goal ms"],
        [
            [name, f"{samples.median(name):.1f}", f"{times[0]:.1f}", _GOALS_MS.get(name, "")]
            for name, times in samples.items()
        ],
    )


if __name__ == "__main__":
    main()
