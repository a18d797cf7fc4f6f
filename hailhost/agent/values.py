"""The caller's `values`: which field each one fits, and keeping the secret ones unseen.

Nobody knows that a value is secret until its field turns up, perhaps pages later. So models are told the
names alone, and write `{{name}}` for a value. One that sounds secret, or fits a secret field, is also struck
from whatever a page says before a model or the log gets it.
"""

import json
import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote, quote_plus

from attrs import frozen

from hailhost.errors import BadArguments
from hailhost.tab.entries import Control
from hailhost.text import REDACTED

_PLACEHOLDER = re.compile(r"\{\{\s*(.+?)\s*\}\}")
_SYNONYMS = {
    r"e ?mail( address)?": "email",
    r"user (name|id)|userid": "username",
    r"surname|family name|lastname": "last name",
    r"given name|forename|firstname": "first name",
    r"full ?name": "name",
    r"(zip|postal|post) ?code|zip": "postcode",
    r"(telephone|phone|tel)( number)?": "phone",
    r"passwd|pwd|pw|^pass$": "password",
    r"cvv2?|cvc|csc": "cvc",
    r"(credit |debit )?card( number)?$": "card number",
    r"(one time|2 ?fa|mfa|verification|authentication) (code|password)|t?otp|2 ?fa": "otp",
}
_FILLER = frozenset(["a", "an", "the", "your", "my", "of", "enter", "please", "here", "required", "optional"])
_AGAIN = frozenset(["confirm", "confirmation", "repeat", "retype", "re", "reenter", "again", "verify"])
# On its own, each of these is part of too many labels: "name" does not fit "Company name".
_VAGUE = frozenset(["name", "number", "code", "address", "date", "id", "type", "title", "text"])
_SOUNDS_SECRET = re.compile(
    r"pass(word|code|phrase)|secret|token|\b(pin|otp|cvc|ssn|card number|security code|(api|private) ?key)\b"
)
_EXACT, _LOOSE = 2, 1
_SHORT = 6
"""A shorter secret is struck only as a whole word, or little of the page would be left."""
_LONGEST_CUT = 300


@frozen
class Field:
    key: object  # Tells one field from another with the same label.
    label: str
    row: str = ""
    secret: bool = False

    @classmethod
    def of(cls, control: Control) -> "Field":
        label = control.name or control.placeholder or control.hint
        return cls(control.binding, label, control.row, control.is_secret)


def _canonical(label: str) -> str:
    text = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).casefold()))
    for spellings, word in _SYNONYMS.items():
        text = re.sub(rf"\b(?:{spellings})\b", word, text)
    return text


def _words(label: str) -> frozenset[str]:
    words = frozenset(_canonical(label).split())
    return words - _FILLER or words


def _fit(name: str, field: Field) -> int:
    wanted, label = _words(name), _words(field.label)
    if not wanted or not label:
        return 0
    if wanted == label | _words(field.row) and wanted != label:
        return _EXACT + 2
    if wanted == label:
        return _EXACT + 1
    if wanted == label - _AGAIN:
        return _EXACT
    shorter, longer = sorted((wanted, label), key=len)
    return _LOOSE if shorter < longer and shorter - _VAGUE else 0


def _spellings(secret: str) -> str:
    """A pattern for the ways that a page or our own quoting may write `secret` back."""
    forms = {secret, secret.strip(), " ".join(secret.split()), json.dumps(secret, ensure_ascii=False)[1:-1]}
    forms |= {quote(secret, safe="", errors="replace"), quote(secret, errors="replace")}
    forms |= {
        quote_plus(secret, errors="replace"),
        quote_plus(secret, "*", errors="replace").replace("~", "%7E"),
    }
    if len(secret) > _SHORT:
        # Typing sends the last character apart, and a long text is cut where it is shown.
        forms |= {secret[:-1], *(f"{secret[:end]}…" for end in range(4, min(len(secret), _LONGEST_CUT)))}
    patterns = [re.escape(form) for form in sorted(forms, key=len, reverse=True)]
    if re.fullmatch(r"[\d -]{6,}", secret) and (digits := re.findall(r"\d", secret)):
        patterns.append("[ +-]?".join(digits))
    either = "|".join(patterns)
    return either if len(secret) >= _SHORT else rf"(?<!\w)(?:{either})(?!\w)"


class Values:
    def __init__(self, given: Mapping[str, str]) -> None:
        self._given: dict[str, str] = {}
        self._secrets: set[str] = set()
        self._striker: re.Pattern[str] | None = None
        self._placed: set[str] = set()
        self.add(given)

    def add(self, given: Mapping[str, str]) -> None:
        self._given |= given
        self._placed -= given.keys()
        for name, text in given.items():
            if _SOUNDS_SECRET.search(_canonical(name)):
                self.keep_secret(text)

    def __getitem__(self, name: str) -> str:
        return self._given[name]

    @property
    def has_secrets(self) -> bool:
        return bool(self._secrets)

    def is_secret(self, name: str) -> bool:
        return self._given[name] in self._secrets

    def placeholders(self, *, secret_too: bool = True) -> str:
        return ", ".join(f"{{{{{name}}}}}" for name in self._given if secret_too or not self.is_secret(name))

    def match(self, fields: Sequence[Field]) -> dict[object, str]:
        """The name of the value for each field's key. Where there is doubt, a field gets none."""
        fits = {name: [_fit(name, field) for field in fields] for name in self._given}
        matched: dict[object, str] = {}
        for index, field in enumerate(fields):
            best = max((scores[index] for scores in fits.values()), default=0)
            names = [name for name, scores in fits.items() if best and scores[index] == best]
            if best == _LOOSE:
                names = [name for name in names if self._may_stretch(name, field, fields, fits[name])]
            if len({self._given[name] for name in names}) == 1:
                matched[field.key] = names[0]
                if field.secret:
                    self.keep_secret(self._given[names[0]])
                if best > _LOOSE:
                    self._placed.add(names[0])
        return matched

    def _may_stretch(self, name: str, field: Field, fields: Sequence[Field], scores: list[int]) -> bool:
        """A partial match counts only for a value that has no other field, here or on an earlier page."""
        if name in self._placed or (self.is_secret(name) and not field.secret):
            return False
        rivals = {(_words(f.label) - _AGAIN, f.row) for f, score in zip(fields, scores, strict=True) if score}
        return len(rivals) == 1

    def name_of(self, label: str) -> str | None:
        """The plain value that reads as `label` does: it picks out an option, a radio button or a link."""
        wanted = label.strip().casefold()
        same = (name for name, text in self._given.items() if text.strip().casefold() == wanted)
        return next((name for name in same if wanted and not self.is_secret(name)), None)

    def fill_in(self, text: str, field: Field | None = None) -> str:
        """Replaces each `{{name}}`. A secret goes only to a secret field, or to one of its own name."""

        def value(found: re.Match[str]) -> str:
            name = found[1]
            if name not in self._given:
                name = next((known for known in self._given if _words(known) == _words(name)), "")
            if name not in self._given:
                given = self.placeholders() or "none"
                raise BadArguments(f"There is no value {found[0]}, so nothing was done. Given: {given}.")
            if field and field.secret:
                self.keep_secret(self._given[name])
            elif self.is_secret(name) and not (field and _fit(name, field) >= _EXACT):
                raise BadArguments(f"{found[0]} is secret and may be typed only into its own field, by ref.")
            return self._given[name]

        return _PLACEHOLDER.sub(value, text) if self._given else text

    def keep_secret(self, text: str) -> None:
        if text.strip() and text not in self._secrets:
            self._secrets.add(text)
            longest_first = sorted(self._secrets, key=len, reverse=True)
            self._striker = re.compile("|".join(f"(?:{_spellings(secret)})" for secret in longest_first))

    def redact(self, text: str) -> str:
        return self._striker.sub(REDACTED, text) if self._striker else text
