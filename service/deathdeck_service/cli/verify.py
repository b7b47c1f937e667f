"""`verify`: checks a record offline."""

import json
from typing import BinaryIO

import click

from deathdeck import InvalidInput, verify_record
from deathdeck_service.problems import CommandError

_MAX_BYTES = 256 * 1024 * 1024
_MAX_COMMAS = 4_000_000
"""Twice what 200 deals of 2,000 moves need. It bounds the memory that parsing can take."""
_MAX_QUOTED = 200


def _read(file: BinaryIO) -> object:
    raw = file.read(_MAX_BYTES + 1)
    if len(raw) > _MAX_BYTES:
        raise CommandError("The file is larger than 256 MiB, which no record is.")
    # In a Windows code page only names can be misread, and they are not checked.
    text = raw.decode(json.detect_encoding(raw), errors="replace")
    text = text.lstrip("\ufeff").rstrip("\x1a\0 \t\r\n")
    if not text:
        raise CommandError("The file is empty.")
    if text.count(",") > _MAX_COMMAS:
        raise CommandError("The file holds more values than any record does.")
    try:
        return json.loads(text, object_pairs_hook=_reject_duplicate_keys)
    except json.JSONDecodeError as error:
        cause, place = error.msg.removesuffix(" at"), f"line {error.lineno}, column {error.colno}"
        found = _quoted(text[error.pos : error.pos + 12])
        there = f'which has "{found}"' if found else "where the file ends"
        raise CommandError(f"The file is not JSON: {cause} at {place}, {there}.") from None
    except RecursionError:
        raise CommandError("The file is nested more deeply than any record is.") from None
    except ValueError:
        raise CommandError("The file has a number with thousands of digits.") from None


def _reject_duplicate_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Refuse a key given twice, or a reader could see one value while we check the other."""
    members: dict[str, object] = {}
    for name, value in pairs:
        if name in members:
            raise CommandError(f'The file gives "{_quoted(name)}" twice in one object.')
        members[name] = value
    return members


def _quoted(text: str) -> str:
    """Shorten text from the file and escape its control codes, to protect the terminal."""
    short = text if len(text) <= _MAX_QUOTED else f"{text[:_MAX_QUOTED]}..."
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in short)


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--commitment",
    envvar="DEATHDECK_COMMITMENT",
    help="The commitment that you saw during the match. The record must have the same.",
)
def verify(file: BinaryIO, commitment: str | None) -> None:
    """Replay the record in FILE (or - for standard input), and check every card, move and score."""
    record = _read(file)
    try:
        match = verify_record(record)
    except InvalidInput as error:
        wrong = f"The record is wrong at {_quoted(error.pointer)}: " if error.pointer else ""
        raise CommandError(wrong + _quoted(error.detail)) from None
    if commitment is not None and commitment.strip().lower() != match.commitment:
        raise CommandError("The record is wrong at /commitment: It is not the one that you gave.")
    deals = f"{match.deal_number} deal{'s' * (match.deal_number != 1)}"
    click.echo(f"The record is sound: {match.game}, {deals}, totals {match.totals}.")
    advice = "as you gave it" if commitment else "compare it with the one you saw during the match"
    click.echo(f"Commitment: {match.commitment} ({advice})")
    assert isinstance(record, dict)
    if record["from_position"]:
        click.echo("Its maker set the first deal, so the commitment does not cover those cards.")
    elif record["practice"]:
        click.echo("It was a practice match: its maker could know the cards.")
