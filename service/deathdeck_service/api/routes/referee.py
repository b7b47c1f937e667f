"""The referee: the rules as a service, with no stored state."""

import secrets
from functools import cache

from flask_smorest import Blueprint  # type: ignore[import-untyped]

from deathdeck import referee
from deathdeck.bots import LEVELS
from deathdeck.games import GAMES
from deathdeck.reading import Json, require
from deathdeck.rulebook import RULES
from deathdeck_service.api.call import Call
from deathdeck_service.api.operation import Operation
from deathdeck_service.api.schemas import play
from deathdeck_service.api.schemas import referee as shapes
from deathdeck_service.language import catalogue
from deathdeck_service.language.sentences import narrate
from deathdeck_service.matches.calls import ask_bot_move
from deathdeck_service.matches.lobby import DEFAULT_LEVEL

blueprint = Blueprint(
    "referee",
    __name__,
    url_prefix="/v1",
    description="For apps that keep their own table, or count real cards. Nothing is stored.",
)


@cache
def _about(game_id: str, language: str) -> Json:
    game, say = GAMES[game_id], catalogue(language).gettext
    return {
        "id": game.id,
        "name": say(game.name),
        "original_name": game.original_name,
        "table_kind": game.table_kind,
        "min_seats": game.min_seats,
        "max_seats": game.max_seats,
        "lowest_wins": game.lowest_wins,
        "options": [
            {
                "name": option.name,
                "default": None if option.choices else option.default,
                "minimum": option.minimum,
                "maximum": option.maximum,
                "choices": option.choices,
                "default_choice": option.default if option.choices else None,
            }
            for option in game.options
        ],
        "bot_levels": list(LEVELS),
        "rules": [
            {
                "id": rule.id,
                "title": say(rule.title),
                "text": say(rule.text),
                "ruling": rule.ruling and say(rule.ruling),
            }
            for rule in RULES
            if rule.id[0] in game.rule_letters
        ],
    }


def _seed(body: Json) -> str:
    seed: str | None = body.get("seed")
    return secrets.token_hex(32) if seed is None else seed


@Operation(blueprint, "GET", "/games", "listGames", "key", shapes.GameList)
def list_games(call: Call) -> Json:
    """List the games

    Each with its names, seats, options, bot levels and numbered rules.
    """
    return {"games": [_about(game, call.language) for game in GAMES]}


@Operation(blueprint, "GET", "/games/<game>", "getGame", "key", shapes.Game)
def get_game(call: Call, game: str) -> Json:
    """Read one game

    Its names, seats, options, bot levels and numbered rules.
    """
    return _about(game, call.language)


@Operation(
    blueprint,
    "POST",
    "/games/<game>/deal",
    "dealPosition",
    "key",
    shapes.DealtPosition,
    body=shapes.DealRequest,
)
def deal(call: Call, game: str) -> Json:
    """Shuffle and deal

    A seed gives the same cards as the first deal of a match with that seed.
    """
    seats, dealer, options = map(call.body.get, ("seats", "dealer", "options"))
    return {"position": referee.deal(game, _seed(call.body), seats, dealer, options)}


@Operation(
    blueprint,
    "POST",
    "/games/<game>/legal-moves",
    "listLegalMoves",
    "key",
    shapes.LegalMoves,
    body=shapes.LegalMovesRequest,
)
def legal_moves(call: Call, game: str) -> Json:
    """List the legal moves in a position

    An Eight appears once for each suit, and a Ten with and without `reverse`.
    """
    return {"legal_moves": referee.legal_moves(game, call.body["position"], call.body.get("seat"))}


@Operation(
    blueprint,
    "POST",
    "/games/<game>/validate",
    "tryMove",
    "key",
    shapes.Verdict,
    body=shapes.ValidateRequest,
)
def validate(call: Call, game: str) -> Json:
    """Try a move in a position

    An illegal move is an answer here, not an error.
    """
    body = call.body
    verdict = referee.validate(game, body["position"], body["move"], body.get("seat"), _seed(body))
    if not verdict["legal"]:
        return verdict | {"detail": catalogue(call.language).gettext(verdict["detail"])}
    events = [{"version": 0, **event} for event in verdict["events"]]
    names: list[str | None] = [None] * len(body["position"]["hands"])
    return verdict | {"events": narrate(events, names, call.language)}


@Operation(
    blueprint,
    "POST",
    "/games/<game>/score",
    "scoreCards",
    "key",
    play.Score,
    body=shapes.ScoreRequest,
)
def score(call: Call, game: str) -> Json:
    """Count a deal

    Cards that the pack cannot hold are refused.
    """
    wanted = GAMES[game].scored_from
    for name in ("hands", "won"):
        fits = (call.body.get(name) is not None) == (name == wanted)
        require(fits, f"/{name}", f"{GAMES[game].name} is scored from `{wanted}` alone.")
    return referee.score(game, call.body[wanted], call.body.get("options"))


@Operation(
    blueprint,
    "POST",
    "/games/<game>/bot-move",
    "chooseBotMove",
    "key",
    shapes.BotMove,
    body=shapes.BotMoveRequest,
)
def bot_move(call: Call, game: str) -> Json:
    """Let a bot choose a move

    A worker computes it, so this route alone among the referee's needs Redis. If no worker is free
    within four seconds, the answer is 503.
    """
    view = referee.view(game, call.body["position"])
    level, seed = call.body.get("level") or DEFAULT_LEVEL, call.body.get("seed")
    return {"move": ask_bot_move(call.services.store, view, level, seed, call.app)}
