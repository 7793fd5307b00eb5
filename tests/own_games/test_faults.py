"""A slip in a user's game is told with its file, its line and its cause."""

from pathlib import Path

import pytest

from bigday_sim.testing import check_game
from support import write

GAME = """from bigday_sim.game_kit import *


class Race(State):
    steps: list[int] = array(2)
    FIELD


def start(game, rules):
    roll(game, 6)


def play(game, rules, move):
    game.steps[game.seat] += 1 + move
    game.over, game.seat = game.steps[game.seat] > 5, 1 - game.seat
    if rules.slip == 1 and game.steps[0] == 5:
        game.steps[game.steps[0]] = 0
    if rules.slip == 2:
        for _ in range(17):
            roll(game, 6)
    game.seat += 2 * (rules.slip == 3)


def legal(game, rules, move):
    return rules.slip != 4 or game.steps[0] < 3


def score(game, rules, seat):
    return game.steps[seat] * (10_000 if rules.slip == 5 else 1)


race = simple_game(
    "race", players=range(2, 3), moves=["walk", "run"], state=Race, start=start, play=play, legal=legal, score=score,
    rolled=lambda game, rules, faces: None, options={"slip": (0, 0, 5), OPTION}
)
"""


def game(field="", option=""):
    return write("race.py", GAME.replace("FIELD", field).replace("OPTION", option)) + ":race"


@pytest.mark.parametrize("bot", ["random", "mcts:sims=32"])
@pytest.mark.parametrize(
    ("slip", "told"),
    [
        (1, "line 17, in play: game.steps has places 0 to 1, so there is no [5]."),
        (2, "line 20, in play: at most 16 dice can be rolled at once"),
        (3, "line 13, in play: it left game.seat at 3, but the seats are 0 to 1"),
        (4, "line 24, in legal: seat 1 has no legal move"),
        (5, "line 28, in score: it gave"),
    ],
)
def test_a_fault_in_play(cli, bot, slip, told):
    assert (
        f"race.py, {told}" in cli(f"tournament {bot} --game {game()} --set options.slip={slip} --games 99", code=1).err
    )


def test_a_fault_while_a_record_is_read(cli):
    write("game.txt", "game race\nplayers 2\nset options.slip = 2\ndice 3\nwalk")
    assert "race.py, line 20, in play" in cli(f"replay game.txt --game {game()}", code=1).err


@pytest.mark.parametrize(
    ("field", "option", "told"),
    [
        ("seat: list[int] = array(2)", "", "line 6: the harness has a field named 'seat' already"),
        ("names: list[str]", "", "line 6: Race.names must be an int"),
        ("total: int = 3", "", "line 6: Race.total cannot have a default"),
        ("bid = field(int)", "", "line 6: a field needs the values that it can hold"),
        ("bid = field(bool, seen_by=OWNER)", "", "line 6: bid is seen by its owner, but has none"),
        ("pile = zone()", "", "line 32: a game with zones needs `cards`"),
        ("", '"prizes": [1, 2, 3, 5]', "line 32: the option 'prizes' cannot be [1, 2, 3, 5]"),
        ("", '"prizes": [1, 2, 3]', "line 32: the option 'prizes' cannot be [1, 2, 3]"),
        ("", '"goal": 10', "line 32: the option 'goal' cannot be 10"),
    ],
)
def test_a_fault_in_a_declaration(cli, field, option, told):
    assert f"race.py, {told}" in cli(f"rules --game {game(field, option)}", code=2).err


def test_a_game_may_have_fields_named_dice_and_choices(cli):
    named = game("dice: list[int] = array(5)\n    choices: list[int] = array(3)\n    sides: int")
    assert cli(f"tournament random --game {named} --games 99 --json").json["games"] == 99


def test_the_check_reports_what_may_be_a_stored_shuffle():
    with pytest.raises(AssertionError, match="chance comes only before the first move, and nothing is secret"):
        check_game(game(), games=5)
    assert check_game(game(), games=5, open_setup=True) is None


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (
            "def score(game, rules, seat)",
            "def score(game, seat)",
            "line 28: `score` must be a function of (game, rules, seat).",
        ),
        ("    roll(game, 6)\n\n\ndef play", "    roll(game.steps, 6)\n\n\ndef play", "line 10, does not compile"),
    ],
)
def test_a_function_with_the_wrong_arguments(cli, old, new, told):
    named = game()
    write("race.py", Path("race.py").read_text().replace(old, new))
    assert f"race.py, {told}" in cli(f"tournament random --game {named}", code=2).err
