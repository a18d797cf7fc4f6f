"""Taking secrets out of text that has no field to mark them: logs, error bodies and attributes.

A secret is known by its value, if the tab ever showed it to us as one, or by the name in front of it.
"""

import json
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus, unquote_plus

from hailhost.text import REDACTED

_MOST_KNOWN = 500
_SHORTEST, _LONGEST = 3, 4096
_UNMISTAKABLE = 8
"""A shorter value, such as a PIN, is taken out only where it stands alone."""

_NAME = (
    r"(?:pass(?:word|wd|code|phrase)|secret|token(?!s\b|iz)|[cx]srf|nonce|api[_-]?key|(?:access|private)[_-]?key"
    r"|credential|signature|sess(?:ion)?[_-]?(?:id|key)|card[_-]?n(?:um|o)|cc[_-]?num"
    r"|(?:verification|security|auth|recovery|sms|time)[_-]?code)[\w-]{0,30}+"
    r"|(?<![a-z])(?:pass|pwd?|pin|t?otp|cv[cv]2?|csc|sid|sig|jwt|auth|session)"
)
_QUOTED = r"""\\"[^"]*+"?|"(?:\\.|[^"\\])*+"?|'[^']*+'?"""
# A list of sentences under such a name is a form's errors, and stays.
_NAMED_VALUE = re.compile(
    rf"""(?P<name>(?:{_NAME})\\?["']?\]?\ {{0,3}}[:=]\ {{0,3}})
         (?P<value>(?!\[redacted\]){_QUOTED}|\[(?!redacted|[^\]]{{0,80}}?\ \w+\ \w)[^\]]{{0,500}}+\]
                   |[^\s,;&"'<>{{}}\[\])]++)""",
    re.IGNORECASE | re.VERBOSE,
)
_COMPLAINT = re.compile(
    r"(?<=: )(?:too (?:short|long|weak|common|many)|(?:has|is) (?:expired|required|missing|invalid|too)"
    r"|must (?:be|have|contain|not)|(?:cannot|can't) be|does not|not (?:found|valid|provided)"
    r"|expired (?:at|on))(?![^\s.,;\"'])"
)
"""Whole phrases only: any one word, "expired" too, may be somebody's password."""
_HEADER = re.compile(
    rf"""(?P<name>(?:authorization|cookies?)\\?["']?\ {{0,3}}[:=]\ {{0,3}})(?P<value>{_QUOTED}|[^\n}}]++)""",
    re.IGNORECASE,
)
_SELF_EVIDENT = re.compile(r"(?<=\bBearer )[\w.~+/=-]{12,}|(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*")
_CARD = re.compile(r"(?<![\w.-])[3-6]\d{3}(?:[ -]?\d){10,15}(?![\w-])")
_USERINFO = re.compile(r"(?<=://)[^/?#\s]{1,500}@")
_URL_CREDENTIAL = re.compile(r"(?<=[?&#])((?:code|key|ticket)=)[^&#\s\"']{12,}", re.IGNORECASE)
_SECRET_NAME = re.compile(rf"(?:{_NAME}|authorization)$", re.IGNORECASE)


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


class KnownSecrets:
    """One tab's. They stay in memory."""

    def __init__(self, _tab: object = None) -> None:
        self._spellings: dict[str, None] = {}

    def learn(self, values: Iterable[str]) -> None:
        for value in values:
            if _SHORTEST <= len(value) <= _LONGEST and value.strip():
                escaped = json.dumps(value, ensure_ascii=False)[1:-1]
                encoded = value.encode(errors="replace")
                for spelling in (value, escaped, quote(encoded, safe=""), quote_plus(encoded)):
                    self._spellings.pop(spelling, None)
                    self._spellings[spelling] = None
        while len(self._spellings) > _MOST_KNOWN:
            del self._spellings[next(iter(self._spellings))]

    def learn_from_body(self, body: str) -> None:
        """What a form or JSON body sent under a secret's name."""
        values = [match["value"].strip("\\\"'") for match in _NAMED_VALUE.finditer(body)]
        plain = [value for value in values if value not in ("true", "false", "null")]
        self.learn([*plain, *map(unquote_plus, plain)])

    def hide_in_address(self, url: str) -> str:
        """For an address that must stay usable, whose path may share a word with a weak password."""
        path, rest = re.split(r"(?=[?#])|\Z", url, maxsplit=1)
        return self.hide_values(path, shortest=2 * _UNMISTAKABLE) + self.hide_values(rest)

    def hide_values(self, text: str, shortest: int = 0) -> str:
        """Known values and a URL's credentials only."""
        present = [value for value in list(self._spellings) if value in text and len(value) >= shortest]
        for value in sorted(present, key=len, reverse=True):
            if len(value) >= _UNMISTAKABLE:
                text = text.replace(value, REDACTED)
            else:
                text = re.sub(rf"(?<![^\W_])(?<!\d\.){re.escape(value)}(?![^\W_]|\.\d)", REDACTED, text)
        return _USERINFO.sub("", text)

    def scrub(self, text: str) -> str:
        """Call it before shortening, or the start of a secret may stay."""
        text = _SELF_EVIDENT.sub(REDACTED, self.hide_values(text))
        text = _NAMED_VALUE.sub(_unless_complaint, _HEADER.sub(_without_value, text))
        text = _URL_CREDENTIAL.sub(rf"\1{REDACTED}", text)
        return _CARD.sub(lambda match: REDACTED if _passes_luhn(match[0]) else match[0], text)


def _unless_complaint(match: re.Match[str]) -> str:
    return match[0] if _COMPLAINT.match(match.string, match.start("value")) else _without_value(match)


def _without_value(match: re.Match[str]) -> str:
    mark = next((mark for mark in ('\\"', '"', "'") if match["value"].startswith(mark)), "")
    return f"{match['name']}{mark}{REDACTED}{mark}"


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
