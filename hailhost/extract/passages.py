"""The passages of a read that mention some words. A passage is a line: a paragraph, a list item or a row."""

import re

from hailhost.text import count, quote, shorten

_CONTEXT = 160
_LONG_LINE = 1000
_MOST_WORDS = 30
_HEADING = re.compile(r"#{1,6} ")
_REF = re.compile(r"\[ref_\d+\] ")
_BLOCK = re.compile(r'\[ref_\d+\] \w+( ".*")?$|\[note\] ')


def find_passages(lines: list[str], field_lines: list[str], query: str) -> list[str]:
    """Each line with all the words, in any case and order, under its heading and between its neighbours."""
    words = list(dict.fromkeys(query.strip('"“” ').casefold().split() or [query]))[:_MOST_WORDS]
    folded = ["" if _BLOCK.match(line) else _REF.sub("", line).casefold() for line in lines]
    hits = {at for at, line in enumerate(folded) if all(word in line for word in words)}
    fields = [line for line in field_lines if all(word in _REF.sub("", line).casefold() for word in words)]
    if not hits and not fields:
        alone = [(word, sum(word in line for line in folded)) for word in words]
        some = ", ".join(f"{quote(word, 40)} is in {number}" for word, number in alone if number)
        return [f"[note] No passage mentions {quote(query, 100)}." + (f" Alone, {some}." if some else "")]
    result = [f"[note] {count(len(hits) + len(fields), 'passage')} with {quote(query, 100)}:", *fields]
    heading, last = -1, -1
    for at, line in enumerate(lines):
        if _HEADING.match(line):
            heading = at
        is_near = folded[at] and (at - 1 in hits or (at + 1 in hits and not _HEADING.match(lines[at + 1])))
        if at not in hits and not (is_near and (heading != at or at + 1 in hits)):
            continue
        if at > last + 1 and len(result) > 1:
            result.append("…")
        if heading > last:
            if heading and lines[heading - 1].startswith("[ref_") and _BLOCK.match(lines[heading - 1]):
                result.append(lines[heading - 1])
            if heading != at:
                result.append(shorten(lines[heading], _CONTEXT))
        if at in hits:
            result.append(_around_words(line, words))
        else:
            is_before = at + 1 in hits and len(line) > _CONTEXT
            result.append("…" + line[-_CONTEXT:] if is_before else shorten(line, _CONTEXT))
        last = at
    return result


def _around_words(line: str, words: list[str]) -> str:
    if len(line) <= _LONG_LINE:
        return line
    spans: list[list[int]] = []
    for match in re.finditer("|".join(map(re.escape, words)), line, re.IGNORECASE):
        start, end = max(0, match.start() - _CONTEXT), match.end() + _CONTEXT
        if spans and start <= spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    if not spans:
        return line
    text = " … ".join(line[start:end] for start, end in spans)
    return "…" * (spans[0][0] > 0) + text + "…" * (spans[-1][1] < len(line))
