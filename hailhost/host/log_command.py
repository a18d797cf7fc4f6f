"""`hailhost log`: what agents did in the browser."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress

import attrs
import click

from hailhost.host.action_log import Record, log_path, parse, records
from hailhost.paths import Home

_FOLLOW_SECONDS = 0.25


@click.command()
@click.option(
    "-n", "--last", default=50, show_default=True, type=click.IntRange(0), help="How many; 0 for all."
)
@click.option("--client", metavar="TEXT", default="", help="Only clients or workbenches whose name has this.")
@click.option("--site", metavar="TEXT", default="", help="Only sites whose host has this.")
@click.option("--refused", is_flag=True, help="Only what the policy refused.")
@click.option("-f", "--follow", is_flag=True, help="Keep printing new actions.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def log(last: int, client: str, site: str, refused: bool, follow: bool, as_json: bool) -> None:
    """Show what agents did: when, which client, which site, what, and the outcome."""

    def is_wanted(record: Record) -> bool:
        is_named = client.casefold() in _who(record).casefold() and site.casefold() in record.site
        return is_named and (not refused or record.outcome.startswith("refused"))

    def show(record: Record) -> None:
        click.echo(json.dumps(attrs.asdict(record)) if as_json else _line(record))

    home = Home.current()
    found = list(filter(is_wanted, records(home)))[-last:]
    size = _size(home)
    for record in found:
        show(record)
    if follow:
        with suppress(KeyboardInterrupt):
            for record in filter(is_wanted, _new_records(home, size)):
                show(record)
    elif not found:
        click.echo(f"No such actions are in {log_path(home)}." if size else "No actions yet.", err=True)


def _who(record: Record) -> str:
    return f"{record.client} ({record.workbench})" if record.workbench else record.client


def _line(record: Record) -> str:
    what = f"{record.tool} {record.detail}".strip()
    when = record.time[:19].replace("T", " ")
    line = f"{when}  {_who(record):<14}  {record.site or '-':<20}  {what} -> {record.outcome}"
    # Pages and clients choose some of these words, and a terminal obeys control characters.
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)


def _size(home: Home) -> int:
    try:
        return log_path(home).stat().st_size
    except FileNotFoundError:
        return 0


def _new_records(home: Home, position: int) -> Iterator[Record]:
    while True:
        time.sleep(_FOLLOW_SECONDS)
        if _size(home) < position:
            position = 0  # It was rotated.
        with suppress(FileNotFoundError), log_path(home).open("rb") as file:
            file.seek(position)
            data = file.read()
            data = data[: data.rfind(b"\n") + 1]
            position += len(data)
            yield from parse(data)
