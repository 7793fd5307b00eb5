"""Bots for Ship, Captain and Crew."""

from functools import cache
from typing import Annotated

from bigday_sim.compiler.lanes import count_bits
from bigday_sim.compiler.layout import Memory, Short, Struct, allocate, array
from bigday_sim.compiler.pointers import at
from bigday_sim.core.bot import compiled_bot, prepared_bot
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.parameters import Range
from bigday_sim.core.turn import MAX_PLAYERS
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.games.ship_captain_crew.rules import KEEP_HIGH, REROLL, ROLLS, STOP, Voyage, VoyageRules, cargo_score
from bigday_sim.games.ship_captain_crew.solution import variants_of
from bigday_sim.games.ship_captain_crew.solver import solve_contest
from bigday_sim.games.ship_captain_crew.turn_odds import SCORES, Variants

WORTH_KEEPING = 4


@compiled_bot("ship-captain-crew")
def threshold(
    game: Voyage, rules: VoyageRules, mind: BotContext, at: Annotated[int, Range(0, 15)] = 8, chase: bool = False
) -> int:
    """Stops when its score is at least `at`. Where the rules allow, it keeps a 4, 5 or 6 and rerolls the other.

    With `chase` it also watches the table: it never stops while behind, and stops when last to play and ahead.
    """
    score, plays_last = cargo_score(game, rules), game.turns_taken + 1 == count_bits(game.contenders)
    content = score >= at
    if chase:
        content = score >= game.to_beat and (content or (plays_last and score > game.to_beat))
    if content:
        return STOP
    return KEEP_HIGH if rules.shifting_cargo and game.cargo[0] >= WORTH_KEEPING else REROLL


class Answers(Struct):
    moves: list[list[list[list[list[list[Short]]]]]] = array(MAX_PLAYERS, SCORES, MAX_PLAYERS, ROLLS, 6, 6)


@cache
def _answers(players: int, variants: Variants) -> Memory:
    """By how many contend."""
    answers = allocate(Answers, players + 1)
    for contenders in range(players if variants.long_voyage else 2, players + 1):
        answers["moves"][contenders, :contenders, :, :contenders] = solve_contest(contenders, variants).moves
    return answers


def look_up_answers(instance: BotInstance) -> Memory:
    return _answers(instance.setup.players, variants_of(instance.setup.rules))


@prepared_bot("ship-captain-crew", prepare=look_up_answers)
def optimal(game: Voyage, rules: VoyageRules, mind: BotContext) -> int:
    """Makes the exact best move for taking this pot, given its place and the score to beat."""
    moves = at(Answers, mind.memory, count_bits(game.contenders)).moves
    by_cargo = moves[game.turns_taken][game.to_beat][count_bits(game.leaders)][game.rolls_left]
    return by_cargo[game.cargo[0] - 1][game.cargo[1] - 1]
