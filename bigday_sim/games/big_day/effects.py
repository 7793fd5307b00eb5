"""What each effect of an ability does to a player. Compiled, on lanes."""

from bigday_sim.compiler.lanes import as_ints, where
from bigday_sim.compiler.layout import Ints
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.sheet import (
    collect,
    complete_chapel_rows,
    cross_out_hearts,
    gain_rerolls_and_nudges,
    seat_guests,
)
from bigday_sim.games.big_day.state import BigDay, PackedRules, Sheet


def take_effect(game: BigDay, rules: PackedRules, seat: int, card: int, kind: int, amount: Ints) -> None:
    """An amount of 0 does nothing."""
    sheet, none = game.sheets[seat], as_ints(0)
    if kind == state.ADD_POINTS:
        sheet.card_points += amount
    elif kind == state.PAY:
        sheet.money -= min(amount, sheet.money)
    elif kind == state.CROSS_OUT:
        cross_out_hearts(sheet, amount)
    elif kind == state.ADD_REROLLS:
        gain_rerolls_and_nudges(sheet, amount, none)
    elif kind == state.ADD_NUDGES:
        gain_rerolls_and_nudges(sheet, none, amount)
    elif kind == state.ADD_TOKENS:
        tokens = game.held.cards[card].tokens
        tokens[seat] = min(max(tokens[seat] + amount, 0), state.MOST_TOKENS)
    else:
        hearts, cash = earnings(sheet, rules, kind, amount)
        collect(sheet, rules, hearts, cash)


def earnings(sheet: Sheet, rules: PackedRules, kind: int, amount: Ints) -> tuple[Ints, Ints]:
    """For an effect that cascades. It fills any circles, and returns the hearts and the cash that are due."""
    if kind == state.ADD_CASH:
        return as_ints(0), amount
    if kind == state.ADD_HEARTS:
        return amount, as_ints(0)
    if kind < state.ADD_TO_PARTY:
        seat_guests(sheet, rules, kind - state.ADD_GUESTS, amount)
        return complete_chapel_rows(sheet, rules)
    side = kind - state.ADD_TO_PARTY
    room = rules.party[side].circles - sheet.party[side]
    sheet.party[side] += min(amount, room)
    completes = (room > 0) & (amount >= room)
    return as_ints(completes), where(completes, rules.party[side].cash, 0)
