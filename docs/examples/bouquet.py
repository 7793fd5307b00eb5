"""Bouquet. Everyone keeps a flower from their hand at once, and passes the rest on. The last one is thrown away.

A flower scores its points, and its bonus for each flower in your vase that has the colour it likes.
"""

from pathlib import Path

from bigday_sim import game_kit as kit

COLOURS = ["none", "red", "yellow", "white"]


class Bouquet(kit.State):
    pile = kit.zone(seen_by=kit.NOBODY)
    compost = kit.zone()
    hand = kit.per_seat(kit.zone(seen_by=kit.OWNER))
    vase = kit.per_seat(kit.zone())


def start(game, rules):
    kit.fill(game.pile, rules)
    deal(game, rules)


def deal(game, rules):
    game.rounds += 1
    for seat in range(game.players):
        kit.draw(game.pile, game.hand[seat], rules.hand_size, refill=game.compost)
    kit.choose_together(game)


def legal(game, rules, move):
    return kit.count(game.hand[game.seat], move.card) > 0


def play(game, rules, move):
    kit.move_card(move.card, game.hand[game.seat], game.vase[game.seat])


def revealed(game, rules):
    if game.hand[0].size > 1:
        for seat in range(1, game.players):
            kit.exchange(game.hand[0], game.hand[seat])
        kit.choose_together(game)
        return
    for seat in range(game.players):
        kit.move_all(game.hand[seat], game.compost)
    game.over = game.rounds == rules.deals
    if not game.over:
        deal(game, rules)


def score(game, rules, seat):
    vase, cards, points = game.vase[seat], rules.cards, 0
    for place in range(vase.size):
        flower = kit.card_at(vase, place)
        points += cards.points[flower]
        for other in range(cards.kinds if cards.bonus[flower] else 0):
            points += cards.bonus[flower] * kit.count(vase, other) * (cards.colour[other] == cards.likes[flower])
    return points


def show(view):
    vases = [f"  Seat {seat}, {view.scores[seat]} points: {', '.join(vase)}" for seat, vase in enumerate(view.vase)]
    return "\n".join(vases + [f"  In hand: {', '.join(hand)}" for hand in view.hand if hand and None not in hand])


bouquet = kit.simple_game(
    "bouquet",
    players=range(2, 5),
    cards=Path(__file__).with_name("bouquet.csv"),
    columns={"colour": COLOURS, "points": (0, -50, 50), "likes": COLOURS, "bonus": (0, -10, 10)},
    options={"hand_size": (5, 2, 10), "deals": (2, 1, 5)},
    moves={"keep": {"card": kit.CARD}},
    state=Bouquet,
    start=start,
    legal=legal,
    play=play,
    revealed=revealed,
    score=score,
    show=show,
)
