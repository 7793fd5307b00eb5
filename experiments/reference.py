"""The yardstick's four heuristics, on lanes. They are fixed opponents: do not improve them.

The first three are *the reference field*. Name one as `experiments/reference.py:greedy_money`.
"""

from bigday_sim.compiler.lanes import as_ints, where
from bigday_sim.compiler.layout import Ints
from bigday_sim.core.bot import compiled_bot
from bigday_sim.core.bot_context import BotContext
from bigday_sim.games.big_day import measures, state
from bigday_sim.games.big_day.rounds import fewest_empty_hearts
from bigday_sim.games.big_day.state import BOXES, CHAPEL, GREEN, MONEY, PARTY, REROLL, BigDay, PackedRules

Choice = tuple[Ints, Ints]


def better(best: Choice, game: BigDay, die: int, use: int, worth: Ints, bits: int) -> Choice:
    worth += where(game.card.measures & bits != 0, 30, 0)
    wins = (game.legal[die] & 1 << use != 0) & (worth > best[0])
    return where(wins, worth, best[0]), where(wins, 16 * die + use, best[1])


def by_taste(game: BigDay, rules: PackedRules, money: int, chapel: int, service: int, party: int) -> Ints:
    """Tastes are percentages, and worth is in hundredths of a point."""
    sheet, clock = game.sheets[game.player], fewest_empty_hearts(game)
    best = as_ints(-state.NEVER), as_ints(0)
    for die in range(state.DICE):
        side, pips = die // 2, game.offer[die]
        if side == GREEN:
            best = better(best, game, die, MONEY, money * 7 // 10 * pips, 3 << measures.UNSPENT)
        else:
            for use in range(state.SERVICES):
                needs = BOXES - sheet.boxes[use]
                early = where(clock < 2 * needs - 2, -30 * pips, service // 2 * (pips + sheet.boxes[use]))
                worth = where(needs == 1, service // 2 * (pips + sheet.paid[use] + 2), early)
                best = better(best, game, die, use, worth, 1 << use)
            lead = sheet.guests[side] - sheet.guests[1 - side]
            rate = where(lead < 0, chapel * 65 // 100, where(lead < 5, chapel * 45 // 100, chapel // 4))
            guests = min(pips, rules.chapel[side].circles - sheet.guests[side])
            best = better(best, game, die, CHAPEL, rate * guests, 1 << measures.GUESTS)
            late = 3 * clock < 8 * (rules.party[side].circles - sheet.party[side] - 1)
            worth = where(late, party // 10, party * 9 // 10 + party * 35 // 100 * sheet.party[side])
            best = better(best, game, die, PARTY, worth, 3 << measures.PARTY_MEMBERS)
        best = better(best, game, die, state.PASS if game.phase == state.LAST_DIE else state.DISCARD, as_ints(0), 0)
    move = best[1]
    for die in range(state.DICE):
        poor = (game.offer[die] <= 3) & (game.legal[die] & 1 << REROLL != 0)
        move = where((move >> 4 == die) & (move & 15 != PARTY) & poor, 16 * die + REROLL, move)
    return move


@compiled_bot("big-day")
def greedy_money(game: BigDay, rules: PackedRules, mind: BotContext) -> Ints:
    return by_taste(game, rules, 300, 100, 30, 100)


@compiled_bot("big-day")
def chapel_rusher(game: BigDay, rules: PackedRules, mind: BotContext) -> Ints:
    return by_taste(game, rules, 80, 200, 30, 150)


@compiled_bot("big-day")
def service_hoarder(game: BigDay, rules: PackedRules, mind: BotContext) -> Ints:
    return by_taste(game, rules, 150, 40, 200, 40)


@compiled_bot("big-day")
def balanced(game: BigDay, rules: PackedRules, mind: BotContext) -> Ints:
    return by_taste(game, rules, 100, 100, 100, 100)


FIELD = (greedy_money, chapel_rusher, service_hoarder)
