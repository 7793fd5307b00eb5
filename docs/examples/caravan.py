"""Caravan, a deck builder. On your turn, buy a card with the coins in your hand, or scrap a card from it, or pass.

Then discard your hand and draw a new one. When the last round is over, every card that you own scores its points.
"""

from pathlib import Path

from bigday_sim import compiled_bot
from bigday_sim import game_kit as kit

BUY, SCRAP, PASS = range(3)


class Caravan(kit.State):
    market = kit.zone()
    scrapheap = kit.zone()
    deck = kit.per_seat(kit.zone(seen_by=kit.NOBODY))
    hand = kit.per_seat(kit.zone(seen_by=kit.OWNER))
    discards = kit.per_seat(kit.zone())
    points = kit.per_seat(int)


def start(game, rules):
    game.rounds = 1
    kit.fill(game.market, rules)
    for seat in range(game.players):
        for card in range(rules.cards.kinds):
            kit.add_card(game.deck[seat], card, rules.cards.starts[card])
        game.points[seat] = kit.total(game.deck[seat], rules.cards.points)
        kit.draw(game.deck[seat], game.hand[seat], rules.hand_size)


def legal(game, rules, move):
    hand = game.hand[game.seat]
    if move.kind == BUY:
        can_pay = rules.cards.cost[move.card] <= kit.total(hand, rules.cards.coins)
        return can_pay and kit.count(game.market, move.card) > 0
    return move.kind == PASS or kit.count(hand, move.card) > 0


def play(game, rules, move):
    me = game.seat
    if move.kind == BUY:
        kit.move_card(move.card, game.market, game.discards[me])
        game.points[me] += rules.cards.points[move.card]
    elif move.kind == SCRAP:
        kit.move_card(move.card, game.hand[me], game.scrapheap)
        game.points[me] -= rules.cards.points[move.card]
    kit.move_all(game.hand[me], game.discards[me])
    game.seat = (me + 1) % game.players
    game.over = game.seat == 0 and game.rounds == rules.last_round
    if not game.over:
        game.rounds += game.seat == 0
        kit.draw(game.deck[me], game.hand[me], rules.hand_size, refill=game.discards[me])


def score(game, rules, seat):
    return game.points[seat]


caravan = kit.simple_game(
    "caravan",
    players=range(1, 5),
    cards=Path(__file__).with_name("caravan.csv"),
    columns={"starts": (0, 0, 10), "cost": (0, 0, 20), "coins": (0, 0, 10), "points": (0, -10, 30)},
    options={"hand_size": (4, 1, 10), "last_round": (14, 1, 50)},
    moves={"buy": {"card": kit.CARD}, "scrap": {"card": kit.CARD}, "pass": {}},
    state=Caravan,
    start=start,
    legal=legal,
    play=play,
    score=score,
)


@compiled_bot("caravan")
def merchant(game, rules, mind, thrift=0.4):
    """Buys the card that is worth most. Each of its coins is worth `thrift` points for every round that is left."""
    cards, best, best_worth = rules.cards, 0, -1.0
    for number in range(len(rules.moves)):
        move = rules.moves[number]
        if move.kind != SCRAP and legal(game, rules, move):
            worth = 0.0
            if move.kind == BUY:
                extra_coins = cards.coins[move.card] - 1  # It takes the place of a card that has about one.
                worth = cards.points[move.card] + thrift * extra_coins * (rules.last_round - game.rounds)
            if worth > best_worth:
                best, best_worth = number, worth
    return best
