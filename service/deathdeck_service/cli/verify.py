"""`verify`: checks a record offline."""

import json
from typing import BinaryIO

import click

from deathdeck import InvalidInput, verify_record
from deathdeck_service.problems import CommandError

_MAX_BYTES = 256 * 1024 * 1024


def _read(file: BinaryIO) -> object:
    raw = file.read(_MAX_BYTES + 1)
    if len(raw) > _MAX_BYTES:
        raise CommandError("The file is larger than 256 MiB, which no record is.")
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeError:
        # Saved in a Windows code page. Only names can differ, and they are not checked.
        text = raw.decode("latin-1")
    try:
        return json.loads(text.strip("\ufeff\x1a\0 \t\r\n"), object_pairs_hook=_once_each)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise CommandError(f"The file is not JSON: {error.msg} at {place}.") from None
    except (ValueError, RecursionError):
        raise CommandError("The file is nested too deeply, or has an endless number.") from None


def _once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """With a field given twice, a reader could be shown one value while we check the other."""
    members = dict(pairs)
    if len(members) < len(pairs):
        raise CommandError("The file gives a field twice in one object.")
    return members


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
        # A field's name comes from the file, and must not reach the terminal as control codes.
        raise CommandError(f"The record is wrong. {ascii(str(error))[1:-1]}") from None
    if commitment is not None and commitment.strip().lower() != match.commitment:
        raise CommandError("The record is wrong. /commitment: It is not the one that you gave.")
    deals = f"{match.deal_number} deal{'s' * (match.deal_number != 1)}"
    click.echo(f"The record is sound: {match.game}, {deals}, totals {match.totals}.")
    click.echo(f"Commitment: {match.commitment}")
    assert isinstance(record, dict)
    if record["from_position"]:
        click.echo("Its maker set the first deal, so the commitment does not cover those cards.")
    elif record["practice"]:
        click.echo("It was a practice match: its maker could know the cards.")
