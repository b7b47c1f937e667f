"""A name is safe to show, and a real one stays as it was typed."""

import json
import sys

import pytest
import regex

from deathdeck_service.language.blocked_words import BlockedWords
from deathdeck_service.language.names import safe_name
from deathdeck_service.store import keyspace
from tests.support.client import OPEN, PLAYER, ok, refused
from tests.support.players import new_player
from tests.support.servers import run_command

REAL = [
    *(
        "Đorđe",
        "Ана",
        "José",
        "Jose\u0301",
        "O'Neil",
        "山田\u3000太郎",
        "민준",
        "Nguyễn",
        "דן",
        "محمد",
    ),
    *("علی\u200cرضا", "ശ്രീജന്\u200d", "ශ්\u200dරී", "葛\U000e0100城", "សុខ\u200bសាន្ត", "བསྒྲུབས"),
    *("👩\u200d👩\u200d👧", "❤\ufe0f", "🇷🇸", "1\ufe0f\u20e3", "<b>&"),
    "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
]
NOTHING = ["\u3164", "\u2800", "\0", "\u200b", " \u00a0", "\u200d\ufe0f", "\u0301", "\u115f\u1160"]
CLEANED = {
    "An\na": "An a",
    "An\r\na\n": "An a",
    "An\u2028a": "An a",
    "\x1b[2JAna": "[2JAna",
    "\u202eAna": "Ana",
    "A\u2066n\u200fa\u061c": "Ana",
    "\ufeffAna\U000e0041": "Ana",
    "A" + "\u0301" * 50: "A" + "\u0301" * 8,
}


@pytest.mark.parametrize(("sent", "shown"), [*zip(REAL, REAL, strict=True), *CLEANED.items()])
def test_every_route_gives_the_same_name(app, sent, shown):
    player, match = new_player(app, sent), app.create(seats=[PLAYER | {"name": sent}, OPEN])
    match.join(sent)
    renamed = player.send("PATCH", "/v1/me", {"name": sent})
    by_app = app.send("PATCH", f"/v1/players/{player.id}", {"name": sent})
    named = [*match.view()["seats"], ok(renamed), ok(by_app), ok(player.get("/v1/me"))]
    assert {each["name"] for each in named} == {shown}
    is_right_to_left = regex.match(r"[\p{Hebrew}\p{Arabic}]", shown)
    in_sentence = f"\u2068{shown}\u2069" if is_right_to_left else shown
    assert match.events()[1]["text"] == f"{in_sentence} joins the match."


@pytest.mark.parametrize("name", NOTHING, ids=ascii)
def test_a_name_that_shows_nothing_is_refused_or_is_no_name(app, name):
    problem = refused(app.post("/v1/players", {"name": name}), 422, "invalid_request")
    assert "shows nothing" in problem["detail"]
    match = app.create(seats=[PLAYER, OPEN])
    match.join(name)
    assert match.events()[1]["text"] == "Player 2 joins the match."


def test_no_character_breaks_a_line_or_turns_the_direction():
    everything = "".join(f"a{chr(code)}" for code in range(sys.maxunicode + 1))
    kept = safe_name(everything)
    assert len(kept.splitlines()) == 1
    assert safe_name(kept) == kept
    assert not regex.search(r"[\p{Cc}\p{Cs}\p{Bidi_Control}]", kept)


def test_stored_names_are_made_safe_as_they_are_shown(app, keyed):
    ana, redis = new_player(app, "Stored"), keyed.redis.client
    match = app.create(seats=[PLAYER | {"name": "Stored"}, OPEN, ana.seat])
    match.join("Stored")
    unsafe = json.dumps("\u202eAn\na").encode()
    for key, field in ((keyspace.match(match.id), "state"), (keyspace.player(ana.id), "profile")):
        redis.hset(key, field, redis.hget(key, field).replace(b'"Stored"', unsafe))
    log = keyspace.log(match.id)
    redis.lset(log, 1, redis.lindex(log, 1).replace(b'"Stored"', unsafe))
    joined = match.events()[1]
    named = [*match.view()["seats"], *ana.matches()[0]["seats"], joined, ok(ana.get("/v1/me"))]
    assert {each["name"] for each in named} == {"An a"}
    assert joined["text"].startswith("An a joins")


WORDS = BlockedWords(["rat", "Scoundrel", "гад", "笨蛋"])


@pytest.mark.parametrize(
    "name",
    [
        *(
            "rat",
            "RAT",
            "Big Rat",
            "BigRat",
            "rat99",
            "r.a.t",
            "r4t",
            "R\u0410T",
            "r\u0430t",
            "ｒａｔ",
        ),
        *("𝐫𝐚𝐭", "rát", "r\u200dat", "xxscoundrelxx", "SC0UNDREL", "scoundreI", "scoun drel"),
        *("ГАД", "гaд", "大笨蛋啊"),
    ],
    ids=ascii,
)
def test_a_blocked_word_is_found_in_disguise(name):
    assert WORDS.are_in(name)


@pytest.mark.parametrize("name", [*REAL, "Ratko", "Murat", "Socrates", "Vera T", "Ra T", "Гадир"])
def test_an_ordinary_name_that_contains_a_short_word_passes(name):
    assert not WORDS.are_in(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_flag_guards_every_route_that_takes_a_name(site, encoding):
    (words := site.folder / "words.txt").write_bytes("гад\r\n\r\n rat \r\n".encode(encoding))
    app = site.local(blocked_words=str(words)).client.with_key(site.make_key("app"))
    ana, match, name = new_player(app, "Murat"), app.create(seats=[OPEN, OPEN]), {"name": "Гад"}
    for response in (
        app.post("/v1/players", name),
        ana.send("PATCH", "/v1/me", {"name": "RAT"}),
        app.send("PATCH", f"/v1/players/{ana.id}", name),
        app.post("/v1/joins", name | {"join_code": match.join_code}),
        app.post("/v1/matches", {"game": "death-joker", "seats": [PLAYER | name, PLAYER]}),
    ):
        assert "not allowed" in refused(response, 422, "invalid_request")["detail"]


def test_a_word_file_that_cannot_be_read_stops_the_start(tmp_path):
    (tmp_path / "old.txt").write_bytes("гад".encode("cp1251"))
    for name, cause in (("old.txt", "not in UTF-8"), ("missing.txt", "cannot be read")):
        assert cause in run_command("api", "--blocked-words", str(tmp_path / name)).stderr
