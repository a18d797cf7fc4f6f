"""Timing calls and printing tables."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")


class Samples(dict[str, list[float]]):
    def add(self, name: str, value: float) -> None:
        self.setdefault(name, []).append(value)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        """Adds the milliseconds that the block took."""
        start = time.perf_counter()
        yield
        self.add(name, (time.perf_counter() - start) * 1000)

    def median(self, name: str) -> float:
        return median(self[name])


def check(is_right: object, what: str) -> None:
    """A figure for work that did not happen is worth nothing."""
    if not is_right:
        raise SystemExit(f"The outcome was wrong: {what}")


def print_table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in [head, ["---"] * len(head), *rows]:
        print(f"| {' | '.join(row)} |")
    print(flush=True)
