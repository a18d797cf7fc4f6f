"""The caller's regular expression, run so that no pattern can hold up the host."""

import math
import re
import time
from collections.abc import Iterable

import anyio

from hailhost.errors import BadArguments
from hailhost.text import quote

_LONGEST_PATTERN = 500
_MOST_REPEATS = 100_000
"""The library unrolls counted repeats while compiling, which has no timeout."""
_SECONDS = 1
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{(\d*)(?:,\d*)?\}|.", re.DOTALL)
_UNUSUAL = re.compile(r"\(\?#|\(\?[\w-]*V1|\[:|(?:\}|\(\?[\w-]*\))\{")
"""Comments, nested sets and stacked counts, where `_TOKEN` may mistake what a count repeats."""


async def matching(pattern: str, urls: Iterable[str]) -> list[bool]:
    is_verbose = re.search(r"\(\?[\w-]*x", pattern)  # Its comments could hide a count.
    if len(pattern) > _LONGEST_PATTERN or is_verbose or _unrolled_size(pattern) > _MOST_REPEATS:
        raise BadArguments(
            f"browser_extract: filter {quote(pattern, 80)} is too complex. Use a simpler regex."
        )
    return await anyio.to_thread.run_sync(_matching, pattern, urls, abandon_on_cancel=True)


def _unrolled_size(pattern: str) -> int:
    """Counts in sequence add up, and nested ones multiply. A loop is one more copy, so `+` doubles."""
    if _UNUSUAL.search(pattern):
        counts = re.findall(r"\{(\d+)|\+", pattern)
        return len(pattern) * math.prod(int(least or 1) + 1 for least in counts)
    groups: list[list[int]] = [[]]  # The size of each item so far, in each open group.
    for token in _TOKEN.finditer(pattern):
        if token[0] == "(":
            groups.append([])
        elif token[0] == ")" and len(groups) > 1:
            size = sum(groups.pop())
            groups[-1].append(size)
        elif (token[1] or token[0] == "+") and groups[-1]:
            groups[-1][-1] *= int(token[1] or 1) + 1
        else:
            groups[-1].append(1)
    return sum(map(sum, groups))


def _matching(pattern: str, urls: Iterable[str]) -> list[bool]:
    import regex

    urls = list(urls)  # Preparing them takes time too, which is not the pattern's.
    try:
        compiled = regex.compile(pattern, regex.IGNORECASE, cache_pattern=False)
        give_up = time.monotonic() + _SECONDS
        return [
            bool(compiled.search(url, concurrent=True, timeout=max(give_up - time.monotonic(), 0.001)))
            for url in urls
        ]
    except (TimeoutError, MemoryError, RecursionError):
        raise BadArguments(
            f"browser_extract: filter {quote(pattern, 80)} takes too long to match. Use a simpler regex."
        ) from None
    except (regex.error, ValueError, KeyError) as error:
        raise BadArguments(
            f"browser_extract: filter {quote(pattern, 80)} is not a valid regex: {error}."
        ) from None
