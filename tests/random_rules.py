"""Hypothesis strategies for valid rules of The Big Day, from tiny sheets up to the limits."""

from hypothesis import assume
from hypothesis import strategies as st

from bigday_sim import InputError, load_rules
from bigday_sim.games.big_day.measures import MEASURES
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
    measure=st.lists(st.sampled_from(MEASURES), min_size=1, max_size=18, unique=True),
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
        return load_rules().with_values(**draw(sections))
    except InputError:  # the scores would not fit, or no heart is left at the start
        assume(False)
