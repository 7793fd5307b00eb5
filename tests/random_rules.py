"""Hypothesis strategies for valid rules of The Big Day, from tiny sheets up to the limits."""

import random
import re

from hypothesis import assume
from hypothesis import strategies as st

from bigday_sim import InputError, load_rules
from bigday_sim.games.big_day.limits import reach_of
from bigday_sim.games.big_day.measures import MEASURES, PLAIN, RARE
from bigday_sim.games.big_day.state import SERVICE_NAMES


def mostly_small(low, small, limit):
    return st.integers(low, small) | st.integers(low, small) | st.sampled_from([limit, (small + limit) // 2])


def table(**fields):
    return st.fixed_dictionaries(fields)


def some(item, limit):
    return st.lists(item, min_size=1, max_size=8) | st.builds(lambda one: [one] * limit, item)


cash, circles = mostly_small(0, 4, 100), mostly_small(1, 8, 100)
points = st.integers(-10, 10) | st.sampled_from([0, 1, -200, 200, -1000, 1000])
row = table(circles=circles, points=points, cash=cash)
card = table(
    measure=st.lists(st.sampled_from(PLAIN + RARE), min_size=1, max_size=18, unique=True),
    wants=st.sampled_from(["most", "least"]),
    goal=st.none() | mostly_small(0, 12, 30_000),
    reward=mostly_small(0, 2, 60),
    penalty=mostly_small(0, 2, 60),
    cash=cash,
    points=points,
    copies=mostly_small(1, 2, 20),
)
sections = table(
    options=table(
        start_money=st.integers(0, 12) | st.lists(mostly_small(0, 12, 3000), min_size=5, max_size=5),
        reroll_every=mostly_small(1, 8, 10_000),
        in_law_pays=st.booleans(),
        all_tied=st.sampled_from(["both", "reward", "nothing"]),
        money_rounding=st.sampled_from(["down", "up", "exact"]),
        max_rounds=st.integers(1, 25),
    ),
    happiness=table(cash=st.lists(cash, min_size=1, max_size=60) | st.lists(cash, min_size=60, max_size=60)),
    services=table(**dict.fromkeys(SERVICE_NAMES, table(colour=st.sampled_from(["pink", "blue"]), cash=cash))),
    chapel=table(rows=some(table(pink=circles, blue=circles, points=points, cash=cash), 30)),
    party=table(bridesmaids=row, best_men=row),
    money=table(rows=some(row, 30)),
    cards=st.lists(card, max_size=6).map(lambda cards: [c | {"name": f"Card {n}"} for n, c in enumerate(cards)]),
)


@st.composite
def valid_rules(draw):
    try:
        rules = load_rules().with_values(**draw(sections))
    except InputError:  # no heart is left at the start
        assume(False)
    assume(reach_of(rules.model).score_limit is None)  # a score that is too large stops the game, and has its own tests
    return rules


def random_number(rng, depth, scope=""):
    """A formula's text, from a `random.Random`, which is far quicker at this than Hypothesis."""

    def inner(within=scope):
        return random_number(rng, depth - 1, within)

    names = [name for name in MEASURES if name != "fines" and (name, scope) != ("round", "gained")]
    choices = [lambda: rng.choice(names)] * 3 + [lambda: str(rng.randrange(7))]
    if depth:
        choices += [
            lambda: f"{inner()} {rng.choice('+-')} {inner()}",
            lambda: f"{rng.choice(['-', '2 * ', '(round > 2) * ' * (not scope)])}({inner()})",
            lambda: f"({inner()}) / {rng.randrange(1, 5)}",
            lambda: f"{rng.choice(['min', 'MAX'])}({', '.join(inner() for _ in range(rng.choice([2, 2, 3])))})",
            lambda: f"abs({inner()})",
            lambda: f"if({random_condition(rng, depth - 1, scope)}, {inner()}, {inner()})",
            lambda: f"({random_condition(rng, depth - 1, scope)}) + {inner()}",
        ]
        choices += [lambda each=each: f"{each}(0 + {inner(each)})" for each in ("left", "right", "gained") if not scope]
    return rng.choice(choices)()


def random_condition(rng, depth, scope=""):
    def comparison():
        return f"{rng.choice(['=', '==', '!=', '<>', '<', '<=', '>', '>='])} {random_number(rng, depth, scope)}"

    if depth and rng.random() < 0.4:
        first, second = (random_condition(rng, depth - 1, scope) for _ in range(2))
        return rng.choice([f"{first} and {second}", f"{first} or {second}", f"not ({first}) or not {second}"])
    return " ".join([random_number(rng, depth, scope), *(comparison() for _ in range(rng.choice([1, 1, 1, 2])))])


def random_card(rng, name):
    when = rng.choice(["round", "round", "round", "first", "end"])
    card = {"name": name, "when": when, "copies": rng.choice([0, 1, 1, 1, 1 + (when == "round")])}
    if rng.random() < 0.4:
        card["measure"] = random_condition(rng, 2)
    else:
        card |= {"measure": random_number(rng, 2), "wants": rng.choice(["most", "least"])}
        card |= {"goal": rng.randrange(-1, 6)} if when == "first" or rng.random() < 0.2 else {}
    stakes = {"end": ["points", "lose_points"], "first": ["points", "reward", "cash", "rerolls", "nudges"]}
    for stake in stakes.get(when, [*stakes["first"], "penalty", "fine", "lose_points"]):
        formula = f"max(min({random_number(rng, 1)}, {2 if stake in ('reward', 'penalty') else 120}), -9)"
        shares = ["fines", "fines / 2 + 1"] * (stake in ("cash", "points"))
        card |= {stake: rng.choice([0, 1, 2, formula, formula, *shares])} if rng.random() < 0.5 else {}
    return card | {"each_round": when != "end" and rng.random() < 0.3}


@st.composite
def designer_rules(draw):
    """Formulas, objectives and variants, on the default sheet."""
    rng = random.Random(draw(st.integers(0, 2**32)))
    options = {
        "max_rounds": rng.choice([3, 8, 12]),
        "draft": rng.choice(["left", "snake"]),
        "first_player": rng.choice(["left", "same", "last_place"]),
        "ending": rng.choice(["at_once", "end_of_round", "equal_turns"]),
        "all_tied": rng.choice(["both", "reward", "nothing"]),
        "money_rounding": rng.choice(["down", "up", "exact"]),
        "start_points": rng.choice([0, [0, -3, 2, 0, 5]]),
        "start_rerolls": rng.choice([0, 20, [0, 1, 2, 3, 4]]),
        "objectives": rng.choice([None, None, 0, 1, 2]),
    }
    dice = {colour: rng.choices(range(1, 7), k=6) for colour in ("pink", "blue", "green") if rng.random() < 0.2}
    cards = [random_card(rng, f"Card {number}") for number in range(rng.randrange(7))]
    try:
        return load_rules().with_values(options=options, dice=dice, cards=cards)
    except InputError as error:
        assume(not re.search("could overflow|characters long", str(error)))
        raise
