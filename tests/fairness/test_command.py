import codecs
import gzip
import json

import pytest
from click.testing import CliRunner

from deathdeck_service.cli import main
from tests.fairness.records import make_record

RECORD = make_record("life-after-death", "saved", max_deals=2)
TEXT = json.dumps(RECORD, ensure_ascii=False)
INDENTED = json.dumps(RECORD, ensure_ascii=False, indent="\t", sort_keys=True)
SOUND = f"The record is sound: life-after-death, 2 deals, totals {RECORD['totals']}.\n"


def verify(content, *flags):
    content = content.encode() if isinstance(content, str) else content
    return CliRunner().invoke(main, ["verify", "-", *flags], content, catch_exceptions=False)


SAVED = {
    "as sent": TEXT,
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "two byte-order marks": ("\ufeff" + TEXT).encode("utf-8-sig"),
    "re-indented and sorted": INDENTED,
    "CRLF": INDENTED.replace("\n", "\r\n"),
    "blank lines around": f"\n\n{TEXT}\n \n",
    "DOS end of file": TEXT + "\r\n\x1a",
    "Windows PowerShell": codecs.BOM_UTF16_LE + (INDENTED + "\r\n").encode("utf-16-le"),
    "UTF-16 big-endian": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "UTF-16 with no mark": TEXT.encode("utf-16-le"),
    "UTF-32": TEXT.encode("utf-32"),
    "code page 1250": TEXT.encode("cp1250"),
    "every number a float": json.dumps(json.loads(TEXT, parse_int=float)),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_record_is_read_as_people_save_it(form):
    done = verify(SAVED[form])
    assert done.exit_code == 0, done.output
    assert done.stdout.startswith(f"{SOUND}Commitment: {RECORD['commitment']}")


REFUSED = {
    "empty": ("", "The file is empty."),
    "only a mark": (codecs.BOM_UTF8 + b"\r\n", "The file is empty."),
    "prose": ("\n\nmy record", 'Expecting value at line 3, column 1, which has "my record".'),
    "saved with curl -i": (f"HTTP/1.1 200 OK\r\n\r\n{TEXT}", 'which has "HTTP/1.1 200".'),
    "no last brace": (TEXT[:-1], "where the file ends."),
    "cut short": (TEXT[:25], "not JSON: Unterminated string starting at line 1, column 21,"),
    "two records": (TEXT + TEXT, "The file is not JSON: Extra data"),
    "compressed": (gzip.compress(TEXT.encode()), "The file is not JSON"),
    "every byte": (bytes(range(256)), "The file is not JSON"),
    "half a UTF-16 letter": (TEXT.encode("utf-16")[:-1], "The file is not JSON"),
    "a list": ("[]", "Error: This is not a Deathdeck record"),
    "an error saved by curl": ('{"code": "wrong_status"}', "This is not a Deathdeck record"),
    "a later format": ('{"format": 4}', "at /format: This release reads up to format 3, not 4."),
    "deep lists": ("[" * 100_000, "nested more deeply than any record is."),
    "deep objects": ('{"a":' * 100_000, "nested more deeply than any record is."),
    "an endless number": ("9" * 100_000, "a number with thousands of digits."),
    "millions of values": ("[" + "[]," * 4_000_001, "more values than any record does."),
    "a field twice": (TEXT[:-1] + ', "winners": [3]}', 'gives "winners" twice in one object.'),
    "a long field": (json.dumps(RECORD | {"x" * 100_000: 1}), "xxx...: Unknown field."),
    "control codes": (json.dumps(RECORD | {"\x1b[2J\n\ud800": 1}), r"at /\x1b[2J\n\ud800: Unknown"),
    "a wrong total": (json.dumps(RECORD | {"totals": [9] * 4}), "at /totals/0: The record has 9,"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_anything_else_gets_one_clear_line(form):
    content, expected = REFUSED[form]
    done = verify(content)
    assert (done.exit_code, done.stdout) == (1, "")
    assert expected in done.stderr
    assert done.stderr.count("\n") == 1
    assert len(done.stderr) < 300


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(2**30)
    done = CliRunner().invoke(main, ["verify", file.name])
    assert done.exit_code == 1
    assert done.stderr == "Error: The file is larger than 256 MiB, which no record is.\n"


def test_the_commitment_must_be_the_one_that_was_seen():
    assert verify(TEXT, "--commitment", f" {RECORD['commitment'].upper()}\n").exit_code == 0
    for other in ("0" * 64, ""):
        done = verify(TEXT, "--commitment", other)
        assert done.exit_code == 1
        assert "at /commitment: It is not the one that you gave." in done.stderr


def test_the_verdict_says_when_the_maker_could_know_the_cards():
    assert "practice match" in verify(TEXT).stdout
    set_up = make_record("death-joker", "set", max_deals=1) | {"from_position": True}
    assert "does not cover" in verify(json.dumps(set_up)).stdout
    assert verify(json.dumps(RECORD | {"practice": False})).stdout.count("\n") == 2
