"""Small games for the tests of the kit."""

from bigday_sim import game_kit as kit


class Guess(kit.State):
    """Seat 1 is dealt one of five cards and rolls a die, in secret. Seat 0 must name one of them."""

    pile = kit.zone(seen_by=kit.NOBODY)
    hand = kit.per_seat(kit.zone(seen_by=kit.OWNER))
    die = kit.per_seat(kit.field(range(1, 6), seen_by=kit.OWNER))
    peeked: int
    is_right: bool


def deal(game, rules):
    kit.fill(game.pile, rules)
    kit.draw(game.pile, game.hand[1])
    kit.roll(game, 5)


def rolled(game, rules, faces):
    game.die[1] = faces[0]
    game.peeked = (rules.leak == 1) * kit.card_at(game.hand[1], 0) + (rules.leak == 2) * faces[0]


def drawn(game, rules):
    game.peeked = (rules.leak == 1) * kit.card_at(game.hand[1], 0)


def may_guess(game, rules, move):
    if rules.leak == 3 and move.kind == 0:
        return kit.count(game.hand[1], move.card) == 0
    return move.kind == rules.asks


def guess(game, rules, move):
    game.is_right = kit.count(game.hand[1], move.card) if move.kind == 0 else game.die[1] == move.face
    game.over = True


guessing = kit.simple_game(
    "guessing",
    players=range(2, 3),
    cards=[{"name": name} for name in ("Ace", "Two of Cups", "Three", "Four", "Five")],
    options={"asks": ["card", "die"], "leak": ["none", "card", "die", "moves"]},
    moves={"name": {"card": kit.CARD}, "call": {"face": range(1, 6)}},
    state=Guess,
    start=deal,
    drawn=drawn,
    rolled=rolled,
    legal=may_guess,
    play=guess,
    score=lambda game, rules, seat: game.over * (game.is_right == (seat == 0)),
)


class Dig(kit.State):
    """Solitaire. Dig as often as you dare: a cave-in loses all that was found."""

    pile = kit.zone(seen_by=kit.NOBODY)
    found = kit.zone()


def dig(game, rules, move):
    game.over = move == 1
    kit.draw(game.pile, game.found, 1 - move)


def dug(game, rules):
    game.over = kit.total(game.found, rules.cards.caves_in) > 0 or game.pile.size == 0


digging = kit.simple_game(
    "digging",
    players=range(1, 2),
    cards=[{"name": "Gem", "points": 1, "copies": 9}, {"name": "Cave-in", "caves_in": True}],
    columns={"points": (0, 0, 99), "caves_in": False},
    moves=["dig", "stop"],
    state=Dig,
    start=lambda game, rules: kit.fill(game.pile, rules),
    play=dig,
    drawn=dug,
    score=lambda game, rules, seat: (
        kit.total(game.found, rules.cards.points) * (kit.total(game.found, rules.cards.caves_in) == 0)
    ),
)
