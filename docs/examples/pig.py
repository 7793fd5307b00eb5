"""Pig. Roll a die as often as you dare, then hold to bank the total. A 1 loses the turn's points."""

from bigday_sim import compiled_bot
from bigday_sim.game_kit import State, array, roll, simple_game

ROLL, HOLD = range(2)


class Pig(State):
    banked: list[int] = array(4)
    at_stake: int


def start(game, rules):
    game.rounds = 1


def play(game, rules, move):
    if move == ROLL:
        roll(game, 6)
    else:
        game.banked[game.seat] += game.at_stake
        game.over = game.banked[game.seat] >= rules.goal
        pass_the_die(game)


def rolled(game, rules, faces):
    if faces[0] == 1:
        pass_the_die(game)
    else:
        game.at_stake += faces[0]


def pass_the_die(game):
    game.at_stake = 0
    game.seat = (game.seat + 1) % game.players
    if game.seat == 0 and not game.over:
        game.rounds += 1


def score(game, rules, seat):
    return game.banked[seat]


pig = simple_game(
    "pig",
    players=range(2, 5),
    moves=["roll", "hold"],
    options={"goal": (100, 1, 1000)},  # the default, the lowest and the highest
    state=Pig,
    start=start,
    play=play,
    rolled=rolled,
    score=score,
)


@compiled_bot("pig")
def hold_at(game, rules, mind, points=20):
    """Holds once this many points are at stake, or when that wins."""
    wins = game.banked[game.seat] + game.at_stake >= rules.goal
    return HOLD if wins or game.at_stake >= points else ROLL
