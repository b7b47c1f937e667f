"""Input for `mypy --strict`, which also fails on a `type: ignore` whose error does not occur."""

from typing import assert_type

from deathdeck import Event, Match, Move, Result, visible_events


def moves(match: Match) -> None:
    match.play(0, {"type": "play", "card": "8H", "pile": 0, "suit": "S"})
    match.play(0, {"type": "play", "card": "7H"})
    match.play(0, {"type": "take", "pile": 1})
    match.play(0, {"type": "knock"})

    match.play(0, {"type": "play"})  # type: ignore[typeddict-item]
    match.play(0, {"type": "take"})  # type: ignore[typeddict-item]
    match.play(0, {"type": "draw", "card": "7H"})  # type: ignore[arg-type, misc]
    match.play(0, {"type": "fold"})  # type: ignore[typeddict-item]


def read_move(move: Move) -> None:
    print(move["card"])  # type: ignore[typeddict-item]
    if "card" in move:
        assert_type(move["card"], str)


def read_events(match: Match) -> None:
    for event in visible_events(match.deal(), 0):
        print(event["deal"])  # type: ignore[typeddict-item]
        if event["type"] == "deal_started":
            assert_type(event["deal"], int)
            assert_type(event["seat"], int)
        elif event["type"] == "deal_ended":
            assert_type(event["result"], Result)
        elif event["type"] == "plaid":  # type: ignore[comparison-overlap]
            pass


def write_event() -> Event:
    return {"type": "played", "seat": 0}  # type: ignore[typeddict-item]
