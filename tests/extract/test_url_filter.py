import anyio
import pytest

from hailhost.errors import BadArguments
from hailhost.extract.url_filter import matching


@pytest.mark.parametrize("digit", ["[0-9a-f]", r"(?:\d|[a-f])"])
def test_counts_in_sequence_add_up(digit):
    lengths = (8, 4, 4, 4, 12, 32)
    pattern = "-".join(f"{digit}{{{length}}}" for length in lengths)
    assert anyio.run(matching, pattern, ["-".join("a" * length for length in lengths), "a"]) == [True, False]


@pytest.mark.parametrize(
    "pattern",
    [
        "(a{999}){999}",
        "(a{999}[(]){999}",
        r"(a{999}\(){999}",
        "(a{999}(?#()){999}",
        "(a{999})(?i){999}",
        "(" * 18 + "a" + ")+" * 18,
    ],
)
def test_nested_counts_multiply(pattern):
    with pytest.raises(BadArguments, match="too complex"):
        anyio.run(matching, pattern, ["a"])
