"""Settings to and from their JSON document.

Nothing is coerced and no unknown key is passed over: `"javascript": "false"` or a misspelt `deny`
would otherwise leave the person believing in a limit that does not exist.
"""

from collections.abc import Callable, Iterator
from difflib import get_close_matches
from types import GenericAlias
from typing import Annotated, Any, Literal, get_args, get_origin

import attrs
from cattrs import BaseValidationError, ClassValidationError, Converter, IterableValidationError
from cattrs.cols import is_mapping, mapping_structure_factory
from cattrs.errors import ForbiddenExtraKeysError
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from hailhost.errors import BrokenSettings
from hailhost.settings.model import Settings

KeyPath = tuple[str | int, ...]
_Hook = Callable[[Any, Any], Any]


@attrs.frozen
class Problem:
    path: KeyPath
    message: str

    def __str__(self) -> str:
        key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)
        return f"{key.removeprefix('.') or 'the top level'} {self.message}"


class InvalidDocument(BrokenSettings):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("; ".join(map(str, problems[:5])))
        self.problems = problems


def from_document(document: object) -> Settings:
    try:
        settings = _converter.structure(document, Settings)
    except (BaseValidationError, ValueError) as error:
        raise InvalidDocument(list(_problems(error, ()))) from None
    problems = list(_repeated_names(settings))
    if isinstance(document, dict) and "version" not in document:
        problems.append(Problem(("version",), 'is missing; add "version": 1'))
    if problems:
        raise InvalidDocument(problems)
    return settings


def to_document(settings: Settings) -> dict[str, Any]:
    document: dict[str, Any] = _without_nulls(_converter.unstructure(settings))
    return document


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list | tuple) else value


def _repeated_names(settings: Settings) -> Iterator[Problem]:
    for name, workbench in settings.workbenches.items():
        for key, entries in (("sites", workbench.sites), ("developerHosts", workbench.developer_hosts)):
            for index, entry in enumerate(entries):
                if any(earlier.name == entry.name for earlier in entries[:index]):
                    yield Problem(("workbenches", name, key, index, "name"), "is used twice in this list")


def _problems(error: BaseException, path: KeyPath) -> Iterator[Problem]:
    if isinstance(error, ClassValidationError | IterableValidationError):
        located, unlocated = error.group_exceptions()
        for inner, note in located:
            step = _key(note.name) if hasattr(note, "name") else note.index
            yield from _problems(inner, (*path, step))
        for inner in unlocated:
            yield from _problems(inner, path)
    elif isinstance(error, ForbiddenExtraKeysError):
        known = [_key(field.name) for field in attrs.fields(error.cl)]
        for key in sorted(error.extra_fields):
            close = get_close_matches(key, known, 1)
            hint = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(known)}"
            yield Problem((*path, key), f"is not a known key ({hint})")
    else:
        yield Problem(path, "is missing" if isinstance(error, KeyError) else str(error))


def _key(attribute: str) -> str:
    first, *rest = attribute.split("_")
    return first + "".join(map(str.title, rest))


def _only(kinds: tuple[type, ...], described: str, then: _Hook = lambda value, _: value) -> _Hook:
    def hook(value: Any, target: Any) -> Any:
        # The value stays out of the message: it may be a key pasted in the wrong place.
        if type(value) not in kinds:
            raise ValueError(f"takes {described}")
        return then(value, target)

    return hook


def _whole(number: float, _: Any) -> int:
    if number % 1 != 0:
        raise ValueError("takes a whole number")
    return int(number)


def _is(origin: object) -> Callable[[Any], bool]:
    return lambda target: get_origin(target) is origin


def _choice(value: Any, target: Any) -> Any:
    if value not in get_args(target):
        raise ValueError("takes " + " or ".join(f'"{choice}"' for choice in get_args(target)))
    return value


def _make_converter() -> Converter:
    converter = Converter()

    def renames(cls: type) -> dict[str, Any]:
        return {field.name: override(rename=_key(field.name)) for field in attrs.fields(cls)}

    def ruled(value: Any, target: Any) -> Any:
        base, rule = get_args(target)
        value = converter.structure(value, base)
        rule(value)
        return value

    def read_object(cls: type) -> _Hook:
        read: _Hook = make_dict_structure_fn(cls, converter, _cattrs_forbid_extra_keys=True, **renames(cls))
        return _only((dict,), "an object in { }", read)

    def read_list(value: Any, target: Any) -> Any:
        as_list: Any = GenericAlias(list, get_args(target)[0])
        return tuple(converter.structure(value, as_list))

    converter.register_structure_hook(bool, _only((bool,), "true or false, with no quotes"))
    converter.register_structure_hook(int, _only((int, float), "a whole number", _whole))
    converter.register_structure_hook(float, _only((int, float), "a number"))
    converter.register_structure_hook(str, _only((str,), "text in quotes"))
    converter.register_structure_hook_func(_is(Literal), _choice)
    converter.register_structure_hook_func(_is(tuple), _only((list,), "a list in [ ]", read_list))
    converter.register_structure_hook_factory(
        is_mapping,
        lambda target: _only((dict,), "an object in { }", mapping_structure_factory(target, converter)),
    )
    converter.register_structure_hook_factory(attrs.has, read_object)
    converter.register_structure_hook_func(_is(Annotated), ruled)
    converter.register_unstructure_hook_factory(
        attrs.has, lambda cls: make_dict_unstructure_fn(cls, converter, **renames(cls))
    )
    return converter


_converter = _make_converter()
