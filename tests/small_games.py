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


LOOK, SETTLE, NAME, SHIFT = range(4)
NOTHING, ZONE, FIELD, COUNT, TOGETHER, CHAOS = range(6)


class Spy(kit.State):
    """Seat 0 may settle for 2 points, or else look at seat 1's card, and then name it for 6.

    The option `shows` says what looking shows. With "chaos", the players move cards about for a while instead.
    """

    pile = kit.zone(seen_by=kit.NOBODY)
    vault = kit.zone(seen_by=kit.NOBODY)
    table = kit.zone()
    hand = kit.per_seat(kit.zone(seen_by=kit.OWNER))
    seen = kit.per_seat(kit.field(range(7), seen_by=kit.OWNER))
    points: int


def deal_to_spies(game, rules):
    kit.fill(game.pile, rules)
    kit.draw(game.pile, game.hand[1])
    kit.draw(game.pile, game.vault)


def spy_may(game, rules, move):
    if rules.shows == CHAOS:
        return move.kind == SHIFT
    return move.kind == NAME if game.rounds else move.kind < NAME


def spy(game, rules, move):
    game.rounds += 1
    if move.kind == SHIFT:
        shift(game, move.how, place(game, move.source), place(game, move.target))
        game.seat, game.over = (game.seat + 1) % game.players, game.rounds == 40
    elif move.kind != LOOK:
        game.over, game.points = True, 2 if move.kind == SETTLE else 6 * kit.count(game.hand[1], move.card)
    elif rules.shows == ZONE:
        kit.show_zone(game.hand[1], 0)
    elif rules.shows == COUNT:
        kit.show_count(game.hand[1], 0)
    elif rules.shows == TOGETHER:
        kit.show_together(game.hand[1], game.vault)
    if move.kind == LOOK and rules.shows in (ZONE, FIELD):
        game.seen[0] = 1 + kit.card_at(game.hand[1], 0)


def place(game, number):
    if number < 3:
        return game.hand[number]
    return game.pile if number == 3 else game.vault if number == 4 else game.table


def shift(game, how, source, target):
    if how < 4:
        kit.draw(source, target, 1 + how % 2)
    elif how == 4:
        kit.move_all(source, target)
    elif how == 5:
        kit.exchange(source, target)
    elif how == 6:
        kit.show_zone(source, game.seat)
    elif how == 7:
        kit.show_count(source, 1, game.seat)
    else:
        kit.show_together(source, target)


spying = kit.simple_game(
    "spying",
    players=range(3, 4),
    aim="points",
    cards=[{"name": name} for name in "ABCDEF"],
    options={"shows": ["nothing", "zone", "field", "count", "together", "chaos"]},
    moves={
        "look": {},
        "settle": {},
        "name": {"card": kit.CARD},
        "shift": {"how": range(9), "source": range(6), "target": range(6)},
    },
    state=Spy,
    start=deal_to_spies,
    legal=spy_may,
    play=spy,
    score=lambda game, rules, seat: game.points * (seat == 0),
)
