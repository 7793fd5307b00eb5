"""Goofspiel. A prize is turned up, and each player bids a card in secret. The higher bid takes it, and a tie loses
it."""

from bigday_sim import game_kit as kit


class Goofspiel(kit.State):
    prizes = kit.zone()  # everyone knows which are left, and no order is kept
    prize = kit.zone()
    discards = kit.zone()
    hand = kit.per_seat(kit.zone())
    won = kit.per_seat(kit.zone())
    bid = kit.per_seat(int)


def start(game, rules):
    kit.fill(game.prizes, rules)
    for seat in range(game.players):
        kit.fill(game.hand[seat], rules)
    next_prize(game)


def next_prize(game):
    game.rounds += 1
    kit.draw(game.prizes, game.prize)
    kit.choose_together(game)


def legal(game, rules, move):
    return kit.count(game.hand[game.seat], move.card) > 0


def play(game, rules, move):
    kit.move_card(move.card, game.hand[game.seat], game.discards)
    game.bid[game.seat] = rules.cards.value[move.card]


def revealed(game, rules):
    if game.bid[0] == game.bid[1]:
        kit.move_all(game.prize, game.discards)
    else:
        kit.move_all(game.prize, game.won[0 if game.bid[0] > game.bid[1] else 1])
    game.over = game.prizes.size == 0
    if not game.over:
        next_prize(game)


def score(game, rules, seat):
    return kit.total(game.won[seat], rules.cards.value)


goofspiel = kit.simple_game(
    "goofspiel",
    players=range(2, 3),
    cards=[{"name": str(value), "value": value} for value in range(1, 5)],
    columns={"value": (0, 0, 100)},
    moves={"bid": {"card": kit.CARD}},
    state=Goofspiel,
    start=start,
    legal=legal,
    play=play,
    revealed=revealed,
    score=score,
)
