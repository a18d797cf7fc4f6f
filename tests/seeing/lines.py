"""Taking a result apart."""

import re


def lines_of(text):
    """Without the tab's line and the refs' numbers."""
    return [re.sub(r"^\[ref_\d+\] ", "", line) for line in text.splitlines() if not line.startswith("[tab ")]


def controls_of(text):
    return re.findall(r"^\[ref_\d+\] (.*)", text, re.MULTILINE)


def refs_of(text):
    return re.findall(r"^\[(ref_\d+)\] ", text, re.MULTILINE)


def cursor_of(text):
    match = re.search(r"^\[cut\] .*next_cursor: (\d+)$", text, re.MULTILINE)
    return match and int(match[1])
