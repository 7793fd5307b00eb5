"""What `always` abilities make of a die's pips. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints
from bigday_sim.compiler.pointers import local, out_of_line, read_only
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.abilities import abilities_for, amount_of, has_seat, holders_of, where_it_applies
from bigday_sim.games.big_day.sheet import ANY_SERVICE
from bigday_sim.games.big_day.state import CHAPEL, DISCARD, MONEY, PARTY, SERVICES, BigDay, PackedRules, Scene

EVERY_CARD = -1


def has_modifier(rules: PackedRules, modifier: int) -> bool:
    return rules.abilities.starts[modifier] < rules.abilities.starts[modifier + 1]


@out_of_line
def modified(game: BigDay, rules: PackedRules, modifier: int, colour: Ints, pips: Ints, cards: int) -> Ints:
    """The cost, the guests or the dollars that a die comes to, for the player to move.

    `cards` has a bit for each card to count. Only a bot that is made to ignore a card leaves one out."""
    scene, amount = local(Scene), pips
    scene.colour, scene.pips = colour, pips
    for number in abilities_for(rules, modifier):
        ability = rules.abilities.each[number]
        holds = has_seat(holders_of(game, rules, ability.card), game.player) & (cards >> ability.card & 1 == 1)
        applies = where_it_applies(ability, holds, game, rules, game.player, scene)
        if anywhere(applies):
            change = amount_of(rules.abilities.effects[ability.first_effect], game, rules, game.player, scene)
            amount += where(applies, change, 0)
    return max(amount, 0)


@out_of_line
def for_die_in_hand(game: BigDay, rules: PackedRules, use: Ints) -> Ints:
    modifiers = where(use < SERVICES, state.SERVICE_COST, where(use == CHAPEL, state.EXTRA_GUESTS, 0))
    modifiers, amount = where(use == MONEY, state.EXTRA_MONEY, modifiers), game.pips
    for modifier in range(state.SERVICE_COST, state.OCCASIONS):
        if has_modifier(rules, modifier) and anywhere(modifiers == modifier):
            found = modified(read_only(game), read_only(rules), modifier, game.colour, game.pips, EVERY_CARD)
            amount = where(modifiers == modifier, found, amount)
    return amount


@out_of_line
def allow_for_costs(game: BigDay, rules: PackedRules) -> None:
    """Corrects the legal moves, which have been found as if each service cost the die's pips."""
    if not has_modifier(rules, state.SERVICE_COST):
        return
    sheet = game.sheets[game.player]
    is_on_the_table = int(game.offered == 2)
    with_no_use = 0 if game.phase == state.LAST_DIE else 1 << DISCARD
    for colour in range(2):
        services = game.room[colour] & ANY_SERVICE
        sheet.dice_taken[colour] += is_on_the_table  # by the time that it is paid for, the die has been taken
        for die in range(2 * colour, 2 * colour + game.offered):
            pips = game.offer[die]
            cost = modified(read_only(game), read_only(rules), state.SERVICE_COST, as_ints(colour), pips, EVERY_CARD)
            legal = game.legal[die] & ~(ANY_SERVICE | 1 << DISCARD) | where(cost <= sheet.money, services, 0)
            legal |= where(legal & (ANY_SERVICE | 1 << CHAPEL | 1 << PARTY) == 0, with_no_use, 0)
            game.legal[die] = where(game.legal[die] != 0, legal, 0)
        sheet.dice_taken[colour] -= is_on_the_table
