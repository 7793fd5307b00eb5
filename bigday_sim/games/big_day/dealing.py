"""Dealing the market, the powers and the secrets, and keeping the secrets. Compiled, on lanes."""

from bigday_sim.compiler.lanes import as_ints, as_words, where
from bigday_sim.compiler.layout import Ints, Struct, array
from bigday_sim.compiler.pointers import local, out_of_line
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.game import Kernel
from bigday_sim.core.luck import LOW_32, Luck, draw_words
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.abilities import seats_dealt
from bigday_sim.games.big_day.cards import place_in_shuffle
from bigday_sim.games.big_day.state import BLANK, MAX_PLAYERS, UNKNOWN, BigDay, PackedRules


class Hands(Struct):
    by_seat: list[Ints] = array(MAX_PLAYERS)


def next_phase(game: BigDay, rules: PackedRules) -> int:
    if game.held.market_dealt < rules.abilities.market_dealt:
        return state.DEALING_MARKET
    if game.held.powers_dealt < rules.abilities.powers_dealt:
        return state.DEALING_POWERS
    if game.held.secrets_dealt < rules.abilities.secrets_dealt:
        return state.DEALING_SECRETS
    return state.SETTING_UP


@out_of_line
def next_card(game: BigDay, rules: PackedRules, luck: Luck) -> Ints:
    """One more than its place, or BLANK."""
    if game.phase == state.DEALING_MARKET:
        return next_for_sale(game, rules, luck)
    if game.phase == state.DEALING_POWERS:
        return next_for_seat(game, rules, luck, state.POWER, game.held.powers, game.held.powers_dealt)
    return next_for_seat(game, rules, luck, state.SECRET, game.held.secrets, game.held.secrets_dealt)


def next_for_sale(game: BigDay, rules: PackedRules, luck: Luck) -> Ints:
    """A kind of card also serves as the purpose of its random words. The purposes below POWER have other uses."""
    first, second = draw_words(luck, 0, state.MARKET)
    top, top_place = as_ints(0), as_words(LOW_32)
    for card in range(rules.abilities.card_count):
        if rules.abilities.cards[card].kind == state.MARKET:
            place = place_in_shuffle(rules.abilities.cards[card].name_hash, first, second)
            on_top = (game.held.cards[card].holders == 0) & (place <= top_place)
            top, top_place = where(on_top, card + 1, top), where(on_top, place, top_place)
    return top


@out_of_line
def next_for_seat(game: BigDay, rules: PackedRules, luck: Luck, kind: int, hands: list[Ints], seat: int) -> Ints:
    """Any card or blank that is in none of the `hands`. The rest are shuffled anew for each seat."""
    first, second = draw_words(luck, seat, kind)
    top, top_place, blanks = as_ints(BLANK), as_words(LOW_32), as_ints(game.players)
    for card in range(rules.abilities.card_count):
        if rules.abilities.cards[card].kind == kind:
            place = place_in_shuffle(rules.abilities.cards[card].name_hash, first, second)
            on_top = (seats_dealt(game, hands, card) == 0) & (place <= top_place)
            top, top_place, blanks = where(on_top, card + 1, top), where(on_top, place, top_place), blanks - 1
    for other in range(game.players):
        blanks -= hands[other] == BLANK
    for blank in range(game.players):
        place = place_in_shuffle(blank, first, second)
        on_top = (blanks > blank) & (place <= top_place)
        top, top_place = where(on_top, BLANK, top), where(on_top, place, top_place)
    return top


def deal(game: BigDay, rules: PackedRules, dealt: Ints) -> None:
    held = game.held
    if game.phase == state.DEALING_MARKET:
        held.market_dealt += 1
        for card in range(rules.abilities.card_count):
            held.cards[card].holders |= where(dealt == card + 1, state.ON_SALE, 0)
    elif game.phase == state.DEALING_POWERS:
        held.powers[held.powers_dealt] = dealt
        held.powers_dealt += 1
    else:
        held.secrets[held.secrets_dealt] = dealt
        held.secrets_dealt += 1


def reveal_secrets(game: BigDay, rules: PackedRules) -> None:
    for card in range(rules.abilities.card_count if rules.abilities.secrets_dealt else 0):
        game.held.cards[card].holders |= seats_dealt(game, game.held.secrets, card)


def hide(game: BigDay, rules: PackedRules, seat: int) -> None:
    for other in range(game.players):
        if other != seat:
            game.held.secrets[other] = where(game.live, UNKNOWN, game.held.secrets[other])


def redeal(game: BigDay, rules: PackedRules, luck: Luck) -> None:
    secrets = game.held.secrets
    for seat in range(game.held.secrets_dealt):
        made_up = next_for_seat(game, rules, luck, state.SECRET, secrets, seat)
        secrets[seat] = where(secrets[seat] == UNKNOWN, made_up, secrets[seat])


def without_others_secrets(choose: Kernel) -> Kernel:
    """A compiled bot is given the game itself and not a copy, so the secrets are put aside while it chooses."""

    def choose_unseeing(game: BigDay, rules: PackedRules, mind: BotContext) -> Ints:
        aside = local(Hands).by_seat
        if rules.abilities.secrets_dealt:
            for seat in range(game.players):
                aside[seat] = game.held.secrets[seat]
            hide(game, rules, game.player)
        move = choose(game, rules, mind)
        for seat in range(rules.abilities.secrets_dealt):
            game.held.secrets[seat] = aside[seat]
        return move

    return choose_unseeing
