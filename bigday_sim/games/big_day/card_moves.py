"""Playing a card's action, and buying a card. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints, Mask
from bigday_sim.compiler.pointers import local, out_of_line
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.abilities import (
    abilities_for,
    carry_out,
    come_to_hold,
    counts,
    has_seat,
    holders_of,
    where_it_applies,
)
from bigday_sim.games.big_day.scoring import check_scores
from bigday_sim.games.big_day.state import ACTION, ACTIONS_PER_WORD, DICE, MAX_PLAYERS, BigDay, PackedRules, Scene


def are_open(game: BigDay) -> bool:
    """On a player's own pick, until they have taken a die."""
    return game.offered == 2


def place_in_used(action: int, seat: int) -> tuple[int, int]:
    """The word of `Holdings.used`, and the bit. Actions are counted from 0, in the order of the file."""
    return action // ACTIONS_PER_WORD, 1 << action % ACTIONS_PER_WORD * MAX_PLAYERS + seat


def can_act(game: BigDay, rules: PackedRules, number: int, games: Mask) -> Mask:
    """Those of the games in which the player holds this action, has not used it up, and meets its condition."""
    ability = rules.abilities.each[number]
    word, bit = place_in_used(number - rules.abilities.starts[ACTION], game.player)
    games &= has_seat(holders_of(game, rules, ability.card), game.player) & (game.held.used[word] & bit == 0)
    return where_it_applies(ability, games, game, rules, game.player, local(Scene))


def allow(game: BigDay, move: int, games: Mask) -> None:
    game.legal[move >> 4] |= where(games, as_ints(1) << (move & 15), 0)


@out_of_line
def find_card_moves(game: BigDay, rules: PackedRules) -> None:
    for word in range(DICE, game.words):
        game.legal[word] = 0
    if not (rules.abilities.move_count and are_open(game)):
        return
    for number in abilities_for(rules, ACTION):
        allow(game, rules.abilities.each[number].play_move, can_act(game, rules, number, game.moving))
    for card in range(rules.abilities.card_count):
        packed = rules.abilities.cards[card]
        if packed.kind == state.MARKET:
            on_sale = (game.held.cards[card].holders == state.ON_SALE) & counts(game, rules, card)
            allow(game, packed.buy_move, on_sale & (game.sheets[game.player].money >= packed.price))


@out_of_line
def play_or_buy(game: BigDay, rules: PackedRules, move: Ints) -> None:
    """`move` is 0 in a game that does neither."""
    for number in abilities_for(rules, ACTION):
        ability = rules.abilities.each[number]
        acts = can_act(game, rules, number, move == ability.play_move)
        if anywhere(acts):
            word, bit = place_in_used(number - rules.abilities.starts[ACTION], game.player)
            game.held.used[word] |= where(acts, bit, 0)
            carry_out(game, rules, ability, where(acts, 1 << game.player, 0), local(Scene))
            move = where(acts, 0, move)  # only the card's first such action goes
    for card in range(rules.abilities.card_count):
        packed = rules.abilities.cards[card]
        buys = move == packed.buy_move
        if packed.kind == state.MARKET and anywhere(buys):
            game.sheets[game.player].money -= where(buys, packed.price, 0)
            game.held.cards[card].holders &= where(buys, ~state.ON_SALE, -1)
            check_scores(game, rules)
            come_to_hold(game, rules, card, where(buys, 1 << game.player, 0))
