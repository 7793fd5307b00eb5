"""When abilities go, for whom, and in what order. Compiled, on lanes.

A set of seats is a number with a bit for each, so every game of a block can have its own.
"""

from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints, Mask, Struct, array
from bigday_sim.compiler.pointers import address_of, copy_bytes, local, out_of_line, size_of
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.amounts import evaluate
from bigday_sim.games.big_day.effects import take_effect
from bigday_sim.games.big_day.scoring import check_scores
from bigday_sim.games.big_day.state import (
    EVERY_SEAT,
    MAX_PLAYERS,
    BigDay,
    PackedAbility,
    PackedEffect,
    PackedRules,
    Scene,
    Sheet,
)


class Sheets(Struct):
    by_seat: list[Sheet] = array(MAX_PLAYERS)


class Amounts(Struct):
    by_effect: list[list[Ints]] = array(state.MAX_EFFECTS_IN_ONE, MAX_PLAYERS)


def has_seat(seats: Ints, seat: int) -> Mask:
    return seats & 1 << seat != 0


def everyone_in(game: BigDay, games: Mask) -> Ints:
    return where(games, (1 << game.players) - 1, 0)


def counts(game: BigDay, rules: PackedRules, card: int) -> Mask:
    """Where `balance` has not voided the card."""
    return game.voided != rules.abilities.cards[card].number + 1


def holders_of(game: BigDay, rules: PackedRules, card: int) -> Ints:
    return where(counts(game, rules, card), game.held.cards[card].holders & EVERY_SEAT, 0)


def abilities_for(rules: PackedRules, occasion: int) -> range:
    return range(rules.abilities.starts[occasion], rules.abilities.starts[occasion + 1])


def value_of(formula: int, game: BigDay, rules: PackedRules, seat: int, scene: Scene) -> Ints:
    return evaluate(rules.formulas[formula], game, rules, seat, game.sheets[seat], scene)


def where_it_applies(
    ability: PackedAbility, games: Mask, game: BigDay, rules: PackedRules, seat: int, scene: Scene
) -> Mask:
    scene.card = ability.card
    if ability.condition and anywhere(games):
        return games & (value_of(ability.condition, game, rules, seat, scene) != 0)
    return games


def amount_of(effect: PackedEffect, game: BigDay, rules: PackedRules, seat: int, scene: Scene) -> Ints:
    if not effect.formula:
        return as_ints(effect.amount)
    return min(max(value_of(effect.formula, game, rules, seat, scene), effect.lowest), effect.highest)


@out_of_line
def carry_out(game: BigDay, rules: PackedRules, ability: PackedAbility, holders: Ints, scene: Scene) -> bool:
    """Everything is worked out for all these holders before anything is done. It tells whether anything was."""
    passing, amounts = as_ints(0), local(Amounts).by_effect
    for seat in range(game.players):
        passing |= where(where_it_applies(ability, has_seat(holders, seat), game, rules, seat, scene), 1 << seat, 0)
    if not anywhere(passing != 0):
        return False
    for number in range(ability.end_effect - ability.first_effect):
        effect = rules.abilities.effects[ability.first_effect + number]
        for seat in range(game.players):
            if effect.for_rivals or anywhere(has_seat(passing, seat)):
                amounts[number][seat] = amount_of(effect, game, rules, seat, scene)
    for holder in range(game.players):
        games = has_seat(passing, holder)
        for number in range(ability.end_effect - ability.first_effect if anywhere(games) else 0):
            effect = rules.abilities.effects[ability.first_effect + number]
            for seat in range(game.players):
                if (seat != holder) == (effect.for_rivals != 0):
                    take_effect(game, rules, seat, ability.card, effect.kind, where(games, amounts[number][seat], 0))
            check_scores(game, rules)
    return True


@out_of_line
def trigger(game: BigDay, rules: PackedRules, occasion: int, seats: Ints, scene: Scene) -> bool:
    """Every ability for this occasion goes, for those of the seats that hold its card."""
    any_went = False
    for number in abilities_for(rules, occasion):
        ability = rules.abilities.each[number]
        holders = seats & holders_of(game, rules, ability.card)
        if anywhere(holders != 0):
            any_went |= carry_out(game, rules, ability, holders, scene)
    return any_went


@out_of_line
def come_to_hold(game: BigDay, rules: PackedRules, card: int, seats: Ints) -> None:
    game.held.cards[card].holders |= seats
    seats &= holders_of(game, rules, card)
    for number in range(rules.abilities.cards[card].first_at_once, rules.abilities.cards[card].end_at_once):
        carry_out(game, rules, rules.abilities.each[number], seats, local(Scene))


def hand_out(game: BigDay, rules: PackedRules, cards: Ints, seats: Ints) -> None:
    """Each game has its own card, as `Deck.held` numbers them. A seat that holds it already gains nothing."""
    for card in range(rules.abilities.card_count):
        newcomers = where(cards == card + 1, seats & ~game.held.cards[card].holders, 0)
        if anywhere(newcomers != 0):
            come_to_hold(game, rules, card, newcomers)


def seats_dealt(game: BigDay, hands: list[Ints], card: int) -> Ints:
    seats = as_ints(0)
    for seat in range(game.players):
        seats |= where(hands[seat] == card + 1, 1 << seat, 0)
    return seats


@out_of_line
def begin_game(game: BigDay, rules: PackedRules) -> None:
    """Rules and powers take effect, and so does any card that `balance` has given to a seat."""
    for card in range(rules.abilities.card_count):
        seats = holders_of(game, rules, card) | seats_dealt(game, game.held.powers, card)
        is_rule = rules.abilities.cards[card].kind == state.RULE
        come_to_hold(game, rules, card, everyone_in(game, game.live) if is_rule else where(game.live, seats, 0))


@out_of_line
def begin_round(game: BigDay, rules: PackedRules, playing: Mask) -> None:
    """After the roll."""
    actions = rules.abilities.starts[state.ACTION + 1] - rules.abilities.starts[state.ACTION]
    for word in range((actions + state.ACTIONS_PER_WORD - 1) // state.ACTIONS_PER_WORD):
        game.held.used[word] &= where(playing, rules.abilities.once_a_game[word], -1)
    if rules.deck.size:
        has_event = playing & (rules.deck.is_event[game.card.index] != 0)
        hand_out(game, rules, rules.deck.held[game.card.index], everyone_in(game, has_event))
    trigger(game, rules, state.EACH_ROUND, everyone_in(game, playing), local(Scene))


def remember_sheets(before: Sheets, game: BigDay, rules: PackedRules) -> None:
    """Those that `new` may ask about."""
    for seat in range(game.players if rules.abilities.measures_new else 0):
        if seat == game.player or rules.abilities.rivals_measure_new:
            copy_bytes(address_of(before.by_seat[seat]), address_of(game.sheets[seat]), size_of(Sheet))


def after_a_die(game: BigDay, rules: PackedRules, was_used: Mask, before: Sheets) -> bool:
    scene = local(Scene)
    scene.colour, scene.pips, scene.sheets_before = game.colour, game.pips, address_of(before)
    return trigger(game, rules, state.AFTER_A_DIE, where(was_used, 1 << game.player, 0), scene)


@out_of_line
def end_round(game: BigDay, rules: PackedRules, playing: Mask) -> None:
    """Before the round's card is resolved. An event is then over."""
    trigger(game, rules, state.AFTER_THE_ROUND, everyone_in(game, playing), local(Scene))
    for card in range(rules.abilities.card_count):
        if rules.abilities.cards[card].kind == state.EVENT:
            game.held.cards[card].holders &= where(playing, 0, -1)


def end_game(game: BigDay, rules: PackedRules) -> None:
    trigger(game, rules, state.AT_THE_END, everyone_in(game, game.live), local(Scene))
