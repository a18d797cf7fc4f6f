"""The action log's file: one JSON line a call, appended by every host of this home."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import attrs

from hailhost.paths import Home, ensure_private

ROTATE_AT_BYTES = 5_000_000


@attrs.frozen(kw_only=True)
class Record:
    time: str
    client: str
    workbench: str = ""
    site: str = ""
    tool: str
    detail: str = ""
    outcome: str


def log_path(home: Home) -> Path:
    return home.logs / "actions.jsonl"


def _older_path(home: Home) -> Path:
    return home.logs / "actions.1.jsonl"


def append(home: Home, record: Record) -> None:
    """Opened anew each time and written in one piece, so that hosts can share the file and its rotation."""
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
    try:
        descriptor = os.open(log_path(home), flags, 0o600)
    except FileNotFoundError:
        ensure_private(home.logs)
        descriptor = os.open(log_path(home), flags, 0o600)
    try:
        os.write(descriptor, json.dumps(attrs.asdict(record)).encode() + b"\n")
        size = os.fstat(descriptor).st_size
    finally:
        os.close(descriptor)
    if size > ROTATE_AT_BYTES:
        with suppress(OSError):  # Windows refuses while a reader has it open.
            log_path(home).replace(_older_path(home))


def records(home: Home) -> Iterator[Record]:
    """Oldest first."""
    for path in (_older_path(home), log_path(home)):
        with suppress(FileNotFoundError):
            yield from parse(path.read_bytes())


def parse(data: bytes) -> Iterator[Record]:
    for line in data.splitlines():
        with suppress(ValueError, TypeError):  # A line cut short by a crash or a full disk.
            yield Record(**json.loads(line))
