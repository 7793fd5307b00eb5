"""The heuristics and `adept` buy, play, and heed what they hold."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bigday_agents.big_day.adept.bot import FEATURES
from bigday_agents.learning.weights import decode
from bigday_sim import load_rules, tournament
from bigday_sim.core.bot import Restriction
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import find_bot
from bigday_sim.rules.toml_text import inline
from bigday_sim.runs.grid import Grid
from bigday_sim.runs.plan import Plan
from bigday_sim.sampling.teacher import Teacher
from random_rules import ability_rules
from support import ABILITIES, next_move

pytestmark = pytest.mark.filterwarnings("ignore:adept has not learned")
BY_COMMON_SENSE = ["balanced", "adept:learn=0"]


def opening(card, roll="G3 G3 P3 P3 B3 B3", **settings):
    dealt = {"market": ["market X"], "secret": ["secret X", "no secret"]}.get(card.get("when"), [])
    values = {"cards": [{"name": "X", "when": "rule"} | card], "options.start_money": 8} | settings
    lines = [f"set {key} = {inline(value)}" for key, value in values.items()]
    return "\n".join(
        ["players 2", *lines, *dealt, *(["card X"] if card.get("when") == "round" else []), f"roll {roll}"]
    )


@pytest.mark.parametrize("bot", BY_COMMON_SENSE)
@pytest.mark.parametrize(
    ("card", "is_wanted"),
    [
        ({"when": "market", "price": 1, "does": "each round: points 3"}, True),
        ({"when": "market", "price": 8, "does": "at the end: points 1"}, False),
        ({"when": "market", "price": 2, "does": "always: extra_guests 2"}, True),
        ({"when": "market", "price": 0, "does": "always: service_cost 2"}, False),
        ({"when": "market", "price": 2, "does": "after a die: points 3 * new(chapel_rows)"}, True),
        ({"does": "once: points 2"}, True),
        ({"does": "once: pay 6, points 1"}, False),
        ({"does": "once: rivals points 3"}, False),
        ({"does": "once: points 1 + guests"}, False),
        ({"does": "once: cash 2, tokens 1; at the end if tokens = 1: points -9"}, False),
        ({"does": "once a round: pay 1, tokens 1; once if tokens >= 3: points 12"}, True),
        ({"when": "round", "does": "once: pay 1, tokens 1; after the round if tokens = 0: points -4"}, True),
    ],
)
def test_a_card_is_bought_or_played_if_it_is_worth_it(bot, card, is_wanted):
    assert next_move(bot, opening(card)).endswith(" X") == is_wanted


@pytest.mark.parametrize("bot", BY_COMMON_SENSE)
def test_a_bot_ends_the_game_only_if_it_would_win(bot):
    def plays(points):
        return next_move(bot, opening({"does": "once: cross_out 60, points 20"}, **{"options.start_points": points}))

    assert plays([0, 10]) == "play X" != plays([0, 30])


@pytest.mark.parametrize("bot", BY_COMMON_SENSE)
@pytest.mark.parametrize(
    ("card", "move"),
    [
        ({"does": "after a die if is_green: points 9"}, "G3 money"),
        ({"does": "after a die: points 9 * new(dress_boxes)"}, "P3 dress"),
        ({"does": "after a die if is_blue: points 9 * new(best_men)"}, "B3 party"),
        ({"does": "after a die if pips = 3: points 9 * new(blue_guests)"}, "B3 chapel"),
        ({"does": "always if is_blue: extra_guests 9"}, "B3 chapel"),
        ({"when": "secret", "does": "at the end: points 3 * dj"}, "B3 dj"),
    ],
)
def test_a_die_goes_where_an_ability_pays(bot, card, move):
    assert next_move(bot, opening(card, **{"options.reroll_every": 100})) == move


@settings(max_examples=25)
@given(ability_rules(), st.integers(2, 5), st.integers(0, 99))
def test_adept_plays_legally_and_the_same_alone_as_in_a_block(rules, players, game):
    bots = tuple(find_bot(name, rules.game) for name in ("adept:learn=0", "adept:learn=0,noise=5", "chapel-rusher"))
    plan = Plan(rules, bots, players, game)
    grid = Grid(plan.orders, len(bots), range(600))
    in_block = grid.in_order(plan.results(grid, Watch()).score)[game] / 2
    assert list(plan.match(game).play_on().scores) == in_block.tolist()


def taught(rules, games):
    return Teacher(1, False).taught(find_bot(f"adept:learn={games}", rules.game), [rules], 4)


def test_an_adept_that_may_never_buy_or_play_loses():
    rules = load_rules().with_more_cards(ABILITIES)
    adept = taught(rules, 500)
    abstainer = replace(adept, restriction=Restriction("cards", frozenset(range(96, 103))))
    assert tournament(abstainer, [adept] * 3, rules=rules, games=1000).bots.win_rate.min() < 0.1


def test_adept_learns_a_worth_that_common_sense_gets_wrong():
    """A condition that a typical sheet misses looks like a long shot. This one is all but certain, and the other never
    holds."""
    cards = [
        {
            "name": "Bargain",
            "when": "market",
            "price": 5,
            "does": "at the end if crossed + hearts >= 3 and round != 12: points 8",
        },
        {"name": "Trap", "when": "market", "price": 5, "does": "at the end if sixes >= 9: points 25"},
    ]
    rules = load_rules(changes={"options.start_money": 5}).with_added(cards, "the test")

    def bought(bot):
        games = [Plan(rules, (bot,), 4, 1).match(4 * number).play_on() for number in range(12)]
        return np.mean([[card not in view.market for card in rules.model.held_cards] for view in games], axis=0)

    adept = taught(rules, 12_000)
    assert bought(find_bot("adept:learn=0", rules.game))[1] > 0.9
    assert bought(adept)[0] > 0.9 and bought(adept)[1] < 0.2
    assert len(list(filter(None, decode(FEATURES, adept.learned)[4].topics))) == 6
