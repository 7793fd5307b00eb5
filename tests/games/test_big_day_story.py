"""A game of The Big Day, told in words."""

import re

import pytest

import bigday_sim
from bigday_sim.records import story
from support import DATA, write

ONE_ROUND = """
    players 2
    set options.max_rounds = 1
    set cards = [{CARDS}]
    {OBJECTIVES}
    card Thrift
    roll G4 G4 P1 P1 B1 B1
    G4 money
    G4 money
    P1 cake
    P1 chapel
    B1 chapel
    B1 pass
    B1 pass
"""
NAMES = story.seat_names(2, you=0)


def played(cards, objectives=()):
    dealt = "\n    ".join(f"objective {name}" for name in objectives)
    return bigday_sim.replay(write("game.txt", ONE_ROUND.replace("{CARDS}", cards).replace("{OBJECTIVES}", dealt)))


def test_a_round_ends_with_who_won_each_card_and_what_they_got():
    cards = (
        '{name = "Thrift", measure = "money", points = 3, fine = 1}, '
        '{name = "Baker", measure = "cake >= 1", when = "first", reward = 0, rerolls = 2}, '
        '{name = "Far Off", measure = "cake >= 9", when = "first"}, '
        '{name = "Crowd", measure = "boxes", when = "end", points = 5, lose_points = 1}'
    )
    record = played(cards, ["Baker", "Far Off", "Crowd"])
    assert not any(step.consequences(NAMES) for step in record.steps[:-1])
    assert record.steps[-1].consequences(NAMES) == [
        "End of round 1. Thrift: Seat 1 won it with 4, and gained 3 points, 1 heart and $2. "
        "You, with 3, lost $1, and crossed out 1 heart.",
        "Objective Baker: You won it, and gained 2 rerolls.",
        "Objective Crowd: You won it, and gained 5 points. Seat 1 lost 1 point.",
    ]
    assert story.scores_by_area(record.position)[-3:] == [
        ("unspent", ["1", "3"]),
        ("cards", ["5", "2"]),
        ("total", ["6", "5"]),
    ]


def test_a_tie_says_why_it_went_as_it_did():
    record = played('{name = "Thrift", measure = "boxes", reward = 0, penalty = 0, points = 1}')
    assert story.outcome(record.position, NAMES) == [
        "Seat 1 won, with a score of 2.",
        "Seat 1 and You tied on 2. Seat 1 won the tie with more unspent money: 4 against 3.",
        "What ended the game: the round limit.",
    ]


def test_a_round_has_its_number_from_its_card_on():
    steps = played('{name = "Thrift", measure = "money"}').steps
    assert [str(step.before).partition("\n")[0] for step in steps[:3]] == [
        "Round 1",
        "Round 1",
        "Round 1, seat 0 to move",
    ]


def test_each_ability_has_its_line_in_the_order_in_which_they_go():
    cards = (
        '{name = "Thrift", measure = "money", reward = 0, penalty = 0, does = "at once: rerolls 1"}, '
        '{name = "Dowry", when = "rule", does = "at once: cash 1; always: extra_money 2; at the end: points money"}, '
        '{name = "Envy", when = "rule", does = "after a die if new(cake) > 0: rivals pay 1, tokens 1"}, '
        '{name = "Tithe", when = "rule", does = "after the round if tokens = 0: pay 1; once: cash 9"}'
    )
    assert [line for step in played(cards).steps for line in step.consequences(NAMES)] == [
        "Dowry: You gained $1. Seat 1 gained $1.",
        "Dowry: You gained $2.",
        "Dowry: Seat 1 gained $2.",
        "Envy: You gained 1 token. Seat 1 lost $1.",
        "Tithe: You lost $1. Seat 1 lost $1.",
        "End of round 1. Thrift: You won it with 5. Seat 1 won it with 5.",
        "Thrift: You gained 1 reroll. Seat 1 gained 1 reroll.",
        "Dowry: You gained 5 points. Seat 1 gained 5 points.",
    ]


@pytest.mark.parametrize(
    "name",
    [
        "default-3-players",
        "designer-expansion-2-players",
        "designer-expansion-4-players",
        "abilities-example-3-players",
        "abilities-corners-4-players",
        *(f"abilities-{number:03}" for number in range(1, 9)),
    ],
)
def test_the_points_that_are_told_add_up_to_each_seats_points_from_cards(name):
    record = bigday_sim.replay(DATA / f"vectors/{name}.txt")
    names = story.seat_names(record.position.players)
    told = [line for step in record.steps for line in step.consequences(names)]
    rounds = [line for line in told if line.startswith("End of round")]
    assert len(rounds) in (record.position.rounds - 1, record.position.rounds)
    for sheet, first in zip(record.position.sheets, record.steps[0].before.sheets, strict=True):
        own = " ".join(re.findall(rf"Seat {sheet.seat}\b[^.]*", " ".join(told)))
        points = sum(
            int(count) * (1 if verb == "gained" else -1)
            for verb, count in re.findall(r"(gained|lost) (\d+) point", own)
        )
        assert (points, own.count("won it")) == (sheet.card_points - first.card_points, sheet.cards_won)
