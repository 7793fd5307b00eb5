"""A bot for Dice Duel."""

from typing import Annotated

from bigday_sim.compiler.lanes import lowest_bit
from bigday_sim.core.bot import compiled_bot
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.parameters import Range
from bigday_sim.games.dice_duel import state
from bigday_sim.games.dice_duel.state import MAX_DICE, Duel, DuelRules

CAPTURE_WORTH, RECRUIT_WORTH = 100, 30
"""For each unit of a die's size. A recruit that joins scores half its size, unless it is captured."""


@compiled_bot("dice-duel")
def greedy(game: Duel, rules: DuelRules, mind: BotContext, favourite: Annotated[int, Range(1, 30)] = 4) -> int:
    """Captures the largest die that it can, with the attackers that gain most from a reroll, or a recruit.

    It takes an extra turn when that would capture, and powers up with dice near its `favourite` size.
    """
    best, best_worth = 0, -1_000_000
    for move in range(game.choices):
        worth = worth_of(game, game.menu[move], favourite)
        if worth > best_worth:
            best, best_worth = move, worth
    return best


def worth_of(game: Duel, choice: int, favourite: int) -> int:
    fighter = game.fighters[game.seat]
    if game.phase == state.ATTACKING:
        return 0 if choice == state.PASS else attack_worth(game, choice & 255, choice >> 8)
    if game.phase == state.GOING_AGAIN:
        return choice if highest(game, game.seat % 2, 1) >= -highest(game, 1 - game.seat % 2, -1) else -choice
    if game.phase == state.TAGGING:
        return -((choice - game.seat) % game.players)  # the next team-mate to the left
    if game.phase == state.SWINGING:
        return -abs(choice - favourite)
    worth = 0
    for die in range(MAX_DICE):
        worth += (choice >> die & 1) * (100 - abs(fighter.sizes[die] - favourite))
    return worth


def attack_worth(game: Duel, attackers: int, target: int) -> int:
    mine, theirs = game.corners[game.seat % 2], game.corners[1 - game.seat % 2]
    worth = CAPTURE_WORTH * game.fighters[theirs.seat].sizes[target] + theirs.faces[target]
    while attackers:
        die, attackers = lowest_bit(attackers), attackers & (attackers - 1)
        size = game.fighters[game.seat].sizes[die]
        for_reroll = size + 1 - 2 * mine.faces[die]
        worth += RECRUIT_WORTH * size if mine.waiting >> die & 1 else for_reroll
    return worth


def highest(game: Duel, team: int, sign: int) -> int:
    """Of the team's numbers in play, times `sign`."""
    corner, found = game.corners[team], -state.MAX_SIZE
    for die in range(MAX_DICE):
        if corner.in_play >> die & 1:
            found = max(found, sign * corner.faces[die])
    return found
