import pytest

from tests.support.client import GAMES, PLAYER, ok, refused

GAME_NAME = {"en": "Death Joker", "sr-Latn": "Džoker Smrti", "ru": "Джокер смерти"}
NOT_YOUR_TURN = {
    "en": "It is not your turn.",
    "sr-Latn": "Niste na potezu.",
    "ru": "Сейчас не ваш ход.",
}


def wanting(language):
    return {"Accept-Language": language}


@pytest.mark.parametrize(
    ("header", "language"),
    [
        (None, "en"),
        ("", "en"),
        ("*", "en"),
        ("ru", "ru"),
        ("RU-ru", "ru"),
        ("ru_RU.UTF-8", "ru"),
        ("sr", "sr-Latn"),
        ("sr-Latn-RS", "sr-Latn"),
        ("sr-ME", "sr-Latn"),
        ("sr-Cyrl", "sr-Latn"),
        ("sr-Cyrl-RS, ru;q=0.9", "sr-Latn"),
        ("ru;q=0.5, sr;q=0.8, en;q=0.1", "sr-Latn"),
        ("ru, sr", "ru"),
        ("sr, ru-RU", "sr-Latn"),
        ("de-CH, de;q=0.9, ru;q=0.8, en;q=0.7", "ru"),
        ("en-GB, ru;q=0.9", "en"),
        ("ru ; q=0.9 , en ; q=0.3", "ru"),
        ("ru;q=0", "en"),
        ("ru;q=0, sr;q=0.001", "sr-Latn"),
        ("de, fr", "en"),
        ("rus, run, srn", "en"),
        ("ru;q=high, sr;q=0.2", "sr-Latn"),
        ("ru;q=7", "en"),
        (';;;,,="', "en"),
        ("../../ru", "en"),
        ("\xff\xfe", "en"),
        ("xx," * 2000, "en"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_accept_language_picks_the_language(api, header, language):
    answer = api.get("/v1/games/death-joker", headers=wanting(header))
    assert ok(answer)["name"] == GAME_NAME[language]
    assert answer.headers["Content-Language"] == language
    assert "Accept-Language" in answer.headers["Vary"]


@pytest.mark.parametrize("language", ["sr", "ru"])
def test_names_and_rules_are_translated_and_nothing_else_changes(api, language):
    originals = ok(api.get("/v1/games"))["games"]
    games = ok(api.get("/v1/games", headers=wanting(language)))["games"]
    assert [game["id"] for game in games] == list(GAMES)
    for original, game in zip(originals, games, strict=True):
        assert game.pop("name") != original.pop("name")
        for rule, english in zip(game.pop("rules"), original.pop("rules"), strict=True):
            assert rule["id"] == english["id"]
            assert rule["title"] != english["title"]
            assert rule["text"] != english["text"]
            assert rule["ruling"] != english["ruling"] or english["ruling"] is None
        for tip, english in zip(game["how_to_play"], original["how_to_play"], strict=True):
            assert tip.pop("text") != english.pop("text")
        for option, english in zip(game["options"], original["options"], strict=True):
            for one, other in zip(
                [option, *option["parts"]], [english, *english["parts"]], strict=True
            ):
                assert one.pop("title") != other.pop("title")
            for words in ("description", "choice_titles"):
                assert option.pop(words) != (said := english.pop(words)) or not said
        assert game == original


@pytest.mark.parametrize("language", list(NOT_YOUR_TURN))
def test_a_refusal_keeps_its_codes_on_every_route_that_gives_one(api, language):
    match, headers, move = api.create(), wanting(language), {"type": "draw"}
    waiting = 1 - match.view()["table"]["turn"]
    position = ok(api.post("/v1/games/death-joker/deal", {"dealer": 0}))["position"]
    tried = {"position": position, "move": move, "seat": 0}
    for answer in (
        match.move(waiting, move, headers=headers),
        match.post(waiting, "/validate", {"move": move}, headers=headers),
        match.post(waiting, "/hint", headers=headers),
        api.post("/v1/games/death-joker/validate", tried, headers=headers),
    ):
        said = [answer.json()[field] for field in ("reason", "rule", "detail")]
        assert said == ["not_your_turn", "G1", NOT_YOUR_TURN[language]]
        assert answer.headers["Content-Language"] == language
        assert "Accept-Language" in answer.headers["Vary"]


def test_errors_for_players_are_translated_and_those_for_developers_say_they_are_english(api):
    lost = api.post("/v1/joins", {"join_code": "K7MQ2XB9"}, headers=wanting("ru"))
    assert refused(lost, 404, "not_found")["detail"] == "Матча с таким кодом приглашения нет."
    assert lost.headers["Content-Language"] == "ru"
    wrong = api.post("/v1/joins", {"join_code": 7}, headers=wanting("ru"))
    assert refused(wrong, 422, "invalid_request")["detail"].isascii()
    assert wrong.headers["Content-Language"] == "en"


def test_each_reader_of_one_match_gets_events_in_its_own_language(api):
    match = api.create("life-after-death", [PLAYER] * 4, options={"max_deals": 1}, seed="words")
    last = match.play_out()["version"]
    english = match.events()
    russian = ok(match.get(params={"after": 0}, headers=wanting("ru")))["events"]
    stream = match.stream(params={"after": 0}, headers=wanting("sr"))
    serbian = [event for _, data in stream.through(last) for event in data["events"]]
    stream.close()
    assert stream.response.headers["Content-Language"] == "sr-Latn"
    assert "Судный день!" in [event["text"] for event in russian]
    assert "Sudnji dan!" in [event["text"] for event in serbian]
    for copies in zip(english, russian, serbian, strict=True):
        assert len({event.pop("text") for event in copies}) == 3
        assert copies[0] == copies[1] == copies[2]


@pytest.mark.parametrize(
    ("asked", "first"), [("ru", "Матч создан."), ("?", "The match is set up.")]
)
def test_a_streams_language_parameter_overrides_the_header(api, asked, first):
    stream = api.create().stream(params={"after": 0, "language": asked}, headers=wanting("sr"))
    assert next(stream)[1]["events"][0]["text"] == first
    stream.close()


@pytest.mark.parametrize(
    "name", ["{name}", "{cards}", "{0.__class__}", "}{", "100%", "%s %(seat)d", "<b>Ђорђе</b> 🂡"]
)
def test_a_name_stays_text_in_a_sentence(api, name):
    match = api.create(seats=[{"kind": "player", "name": name}] * 2)
    expected = {"en": "gets 20 cards", "sr": "dobija 20 karata", "ru": "получает 20 карт"}
    for language, words in expected.items():
        events = ok(match.get(0, params={"after": 0}, headers=wanting(language)))["events"]
        assert {event["text"] for event in events if event["type"] == "dealt"} == {
            f"{name} {words}."
        }
