"""Throwaway accounts cannot buy a rating, and the guard costs honest players little."""

from statistics import fmean

import pytest

from deathdeck_service.ratings.skill import START
from tests.bench.farming import FARMS, Ladder, farm, honest, relay, with_the_rule, without_the_rule


@pytest.mark.parametrize("resign", [True, False])
@pytest.mark.parametrize(("seats", "accounts"), FARMS)
def test_throwaway_accounts_lift_nobody_above_1300(seats, accounts, resign):
    guarded, plain = (
        farm(rule, seats, accounts, resign=resign, matches=160 // seats)
        for rule in (with_the_rule, without_the_rule)
    )
    assert round(guarded.highest) == 1300
    assert plain.highest > 1400


@pytest.mark.parametrize("seats", [2, 8])
@pytest.mark.parametrize("rating", [1000, START, 1500])
def test_whoever_resigns_loses_points(seats, rating):
    ladder = Ladder(with_the_rule)
    for account in range(1, seats):
        ladder.skills[account] = ladder.skill(account)
        ladder.skills[account].mu = rating
    ladder.play(range(seats), resign=True)
    assert all(round(ladder.skill(account).mu) < rating for account in range(1, seats))


@pytest.mark.parametrize(("seats", "matches"), [(2, 50), (4, 30)])
def test_a_strong_player_in_a_new_app_rises_about_as_fast_as_without_the_rule(seats, matches):
    guarded, plain = (
        fmean(honest(rule, seats, 1400, seed, matches)[-1] for seed in range(3))
        for rule in (with_the_rule, without_the_rule)
    )
    assert guarded > 1300
    assert guarded - START > 0.75 * (plain - START)


def test_throwaway_accounts_cannot_establish_one_that_passes_their_points_on():
    assert round(relay(with_the_rule, 3, matches=120)[0].highest) == 1300
    assert relay(without_the_rule, 3, matches=120)[0].highest > 1400


def test_an_established_account_cannot_pass_on_what_throwaway_accounts_give_it():
    assert 1300 < relay(with_the_rule, 2, trade=True, matches=200)[0].highest < 1400
