"""What `hard` makes of the other seats' play in Life after Death."""

from collections import Counter
from random import Random

import pytest

from deathdeck.bots.network import load_network
from deathdeck.bots.tricks.habits import Habits
from deathdeck.bots.tricks.heuristics import GREEDY, RANDOM
from deathdeck.bots.tricks.styles import NETWORK, SHARES, STYLES, Styles, load_tells
from deathdeck_service.arena.training.tells import count_tells, watch_deal

ALWAYS_ITS_HIGHEST = 0b1111


@pytest.mark.parametrize("style", [NETWORK, RANDOM, GREEDY, ALWAYS_ITS_HIGHEST])
def test_a_table_of_one_style_is_known_by_its_plays(style):
    random, guesses = Random(0), Counter()
    for _ in range(12):
        habits = watch_deal(load_network("tricks"), [style] * 4, random).habits
        styles = Styles(habits, 0, load_tells())
        guesses.update(styles.sample(random)[1] for _ in range(20))
    assert guesses.most_common(1)[0][0] == style


def test_before_any_play_the_styles_have_their_usual_shares():
    random, styles = Random(0), Styles([Habits(4) for _ in range(4)], 0, load_tells())
    guesses = Counter(styles.sample(random)[1] for _ in range(4000))
    assert [guesses[style] / 4000 for style in STYLES] == pytest.approx(SHARES, abs=0.03)


def test_counting_tells_repeats_and_gives_kinds_of_play_that_are_shipped():
    tells, again = (count_tells(load_network("tricks"), 60, Random(0)) for _ in range(2))
    assert tells == again
    assert set() < set(tells) < set(load_tells())
    assert {len(row) for row in [*tells.values(), *load_tells().values()]} == {len(STYLES)}
