"""What every game keeps to, under seeded random play."""

import json
import random
from collections import Counter
from itertools import chain, islice, product
from statistics import median

import pytest

from deathdeck import IllegalMove, Match, referee, visible_events
from deathdeck.cards import NAMES
from deathdeck.games import GAMES, REFUSALS
from tests.support.random_play import SETUPS, states, usual_move, wild_move

every_setup = pytest.mark.parametrize("setup", SETUPS, ids=str)


def all_cards(position):
    table = position["table"]
    if table["kind"] == "piles":
        shown = [pile["cards"] for pile in table["piles"]]
    else:
        shown = [[play["card"] for play in table["discards"] + table["trick"]]]
        shown += chain(*table["won"])
    return Counter(chain(position["stock"], *position["hands"], *shown))


def whole_pack(match):
    if match.game == "life-after-death":
        return Counter([rank + suit for rank in "A23456789T" for suit in "CDHS"] + ["JS", "QH"])
    decks, jokers = (4, 4) if match.game == "triple-death" else (match.options["decks"], 2)
    return Counter(NAMES[:52] * decks + ["XX"] * jokers)


@every_setup
def test_no_card_appears_or_vanishes_and_every_deal_ends(setup):
    for seed in range(2):
        for moves, (match, _) in enumerate(states(*setup, seed)):  # noqa: B007
            assert all_cards(match.position()) == whole_pack(match)
        assert match.last_result is not None
        assert moves < 2000, "it ended only by the cap of G3"


def attempts(match, seat, rng):
    """Every move with the seat's cards and one more, and a sample of senseless ones."""
    view = match.view(seat)
    cards = sorted({*view["you"]["hand"], rng.choice(NAMES)})
    kinds = ["play", "draw", "take", "knock", "pass", "lay_down", "discard"]
    piles = [None, *range(-1, 6), 8]
    sensible = chain(
        product(kinds, [None], piles, [None], [None]),
        product(["play", "discard"], cards, [None], [None], [None]),
        product(["play"], cards, range(5), [None], [None]),
        product(["play"], [c for c in cards if c[0] == "8"], range(5), "CDHS", [None]),
        product(["play"], [c for c in cards if c[0] == "T"], range(5), [None], [True]),
    )
    choices = (kinds + ["play"] * 7, [None, *cards], piles, [None, "S"], [None, True])
    senseless = [tuple(map(rng.choice, choices)) for _ in range(30)]
    for values in dict.fromkeys(chain(sensible, senseless)):
        fields = zip(("type", "card", "pile", "suit", "reverse"), values, strict=True)
        yield {name: value for name, value in fields if value is not None}


@every_setup
def test_a_move_is_accepted_exactly_when_it_is_listed(setup):
    rng, rulebook = random.Random(1), GAMES[setup[0]].rulebook
    rule_ids = {rule.id for chapter in rulebook for rule in chapter.rules}
    for match, _ in islice(states(*setup, 1), 0, 400, 13):
        before = match.snapshot()
        for seat in {match.turn or 0, rng.randrange(match.seats)}:
            accepted, refusals = [], set()
            for move in attempts(match, seat, rng):
                try:
                    assert match.check(seat, move) == move
                    accepted.append(move)
                except IllegalMove as refusal:
                    refusals.add((refusal.reason, refusal.rule))
                    with pytest.raises(IllegalMove):
                        match.play(seat, move)
            assert sorted(map(str, accepted)) == sorted(map(str, match.legal_moves(seat)))
            assert all(reason in REFUSALS and rule in rule_ids for reason, rule in refusals)
        assert match.snapshot() == before


@every_setup
def test_a_replay_through_snapshots_gives_the_same_match(setup):
    game, seats, options = setup
    options, rng = options | {"max_deals": 3, "target_score": 9999}, random.Random(2)
    live, stored = (Match(game, seats, options, seed="replay") for _ in range(2))
    while live.status != "finished":
        stored = Match.restore(json.loads(json.dumps(stored.snapshot())))
        if live.status == "playing":
            seat, move = wild_move(live, rng)
            assert stored.play(seat, move) == live.play(seat, move)
        else:
            assert stored.deal() == live.deal()
        assert stored.snapshot() == live.snapshot()
    assert live.deal_number == 3


@every_setup
def test_the_referee_takes_every_position_that_play_reaches(setup):
    for seed in range(2):
        for match, _ in states(*setup, seed):
            if match.status == "playing":
                listed = referee.legal_moves(match.game, match.position())
                assert listed == match.legal_moves(match.turn) != []


def with_hidden_cards_shuffled(match, seat, rng):
    snapshot = match.snapshot()
    position = snapshot["position"]
    places = [position["stock"], *(h for n, h in enumerate(position["hands"]) if n != seat)]
    hidden = list(chain(*places))
    rng.shuffle(hidden)
    for place in places:
        place[:] = [hidden.pop() for _ in place]
    return Match.restore(snapshot | {"secret": rng.randbytes(32).hex()})


def answer_to(match, seat, move):
    try:
        return match.check(seat, move)
    except IllegalMove as refusal:
        return refusal.args


@every_setup
def test_hidden_cards_change_neither_a_view_nor_a_refusal(setup):
    rng = random.Random(3)
    for match, _ in islice(states(*setup, 3), 0, 400, 13):
        for seat in (None, match.turn, rng.randrange(match.seats)):
            twin = with_hidden_cards_shuffled(match, seat, rng)
            assert twin.view(seat) == match.view(seat)
            for move in [] if seat is None else rng.sample(list(attempts(match, seat, rng)), 20):
                assert answer_to(twin, seat, move) == answer_to(match, seat, move)


def cards_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return {card for inner in value for card in cards_in(inner)}
    return {value} & set(NAMES)


@every_setup
def test_events_show_a_seat_only_its_own_cards_and_those_face_up(setup):
    for seed in range(2):
        held = {}
        for match, events in states(*setup, seed):
            face_up = cards_in(match.view()["table"])
            for seat in (None, *range(match.seats)):
                hand = cards_in(match.view(seat)["you"])
                # Up to the count, which shows every hand.
                told = [e for e in visible_events(events, seat) if e["type"] != "deal_ended"]
                assert cards_in(told) <= face_up | hand | held.get(seat, set())
                held[seat] = hand


@every_setup
def test_a_seat_can_follow_its_hand_from_its_events(setup):
    for seed in range(4):
        hand = Counter()
        for match, events in states(*setup, seed):
            for event in visible_events(events, 1):
                if event["seat"] != 1 or event["type"] == "trick_won":
                    continue
                if event["type"] == "hand_received":
                    hand.clear()
                hand.update(event.get("cards", ()))
                if event["type"] in ("played", "discarded"):
                    hand[event["card"]] -= 1
            assert +hand == Counter(match.view(1)["you"]["hand"])


@pytest.mark.parametrize(
    ("setup", "moves", "stock_out", "blocked"),
    [
        (("death-joker", 2, {}), 128, 0.63, 0.36),
        (("death-joker", 4, {}), 169, 0.65, 0.03),
        (("triple-death", 4, {}), 238, 0.58, 0.07),
        (("life-after-death", 4, {}), 38, 1, 0),
        (("life-after-death", 4, {"discard": "chosen"}), 42, 1, 0),
    ],
    ids=str,
)
def test_random_deals_look_as_they_did_in_an_independent_engine(setup, moves, stock_out, blocked):
    """Those figures are from 250 deals too, so shares can differ by about 9 points."""
    played = [list(states(*setup, seed, usual_move)) for seed in range(250)]
    ends = [deal[-1][0].view() for deal in played]
    assert median(len(deal) - 1 for deal in played) == pytest.approx(moves, rel=0.06)
    assert sum(not end["stock_count"] for end in ends) / 250 == pytest.approx(stock_out, abs=0.09)
    reasons = Counter(end["last_result"]["reason"] for end in ends)
    assert reasons["blocked"] / 250 == pytest.approx(blocked, abs=0.02 + blocked / 4)
