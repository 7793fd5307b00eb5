"""Letters: one round of a Love Letter-like game. Hold one card, draw one, play one."""
from pathlib import Path
from bigday_sim import compiled_bot
from bigday_sim import game_kit as kit

POWERS = ["none", "guess", "look", "compare", "shield", "redraw", "swap", "shy", "fatal", "slay", "blunder"]
NONE, GUESS, LOOK, COMPARE, SHIELD, REDRAW, SWAP, SHY, FATAL, SLAY, BLUNDER = range(11)
PLAY, AIM, NAME = range(3)


class Letters(kit.State):
    pile = kit.zone(seen_by=kit.NOBODY)
    aside = kit.zone(seen_by=kit.NOBODY)
    hand = kit.per_seat(kit.zone(seen_by=kit.OWNER))
    played = kit.per_seat(kit.zone())
    # knows[me][rival] is the rank that I have seen in that hand, or 0
    knows = kit.per_seat(kit.field(range(0, 10), seen_by=kit.OWNER, length=4))
    out = kit.per_seat(bool)
    safe = kit.per_seat(bool)
    final = kit.per_seat(int)
    power: int
    target: int
    step: int


def start(game, rules):
    game.rounds = 1
    kit.fill(game.pile, rules)
    kit.draw(game.pile, game.aside, 1)
    for seat in range(game.players):
        kit.draw(game.pile, game.hand[seat], 1)
    kit.draw(game.pile, game.hand[0], 1)


def held(game, rules, seat):
    return kit.total(game.hand[seat], rules.cards.rank)


def can_aim(game, seat):
    return seat < game.players and not game.out[seat] and not game.safe[seat] and (seat != game.seat or game.power == REDRAW)


def legal(game, rules, move):
    if move.kind != game.step:
        return False
    if move.kind == AIM:
        return can_aim(game, move.at)
    if move.kind == NAME:
        return move.rank > 1
    hand, power = game.hand[game.seat], rules.cards.power
    if kit.count(hand, move.card) == 0:
        return False
    shy = power[kit.card_at(hand, 0)] == SHY or power[kit.card_at(hand, 1)] == SHY
    return not (shy and (power[move.card] == REDRAW or power[move.card] == SWAP))


def forget(game, seat):
    for other in range(game.players):
        game.knows[other][seat] = 0


def knock_out(game, seat):
    game.out[seat] = True
    kit.move_all(game.hand[seat], game.played[seat])
    forget(game, seat)


def play(game, rules, move):
    me, cards = game.seat, rules.cards
    if move.kind == PLAY:
        kit.move_card(move.card, game.hand[me], game.played[me])
        for other in range(game.players):
            if game.knows[other][me] == cards.rank[move.card]:
                game.knows[other][me] = 0
        power = game.power = cards.power[move.card]
        if power == FATAL:
            knock_out(game, me)
        game.safe[me] = power == SHIELD
        if power == GUESS or power == LOOK or power == COMPARE or power == REDRAW or power == SWAP or power == SLAY:
            for seat in range(game.players):
                if can_aim(game, seat):
                    game.step = AIM
                    return
    elif move.kind == AIM:
        you = game.target = move.at
        mine, yours = held(game, rules, me), held(game, rules, you)
        if game.power == GUESS:
            game.step = NAME
            return
        if game.power == LOOK:
            game.knows[me][you] = yours
            kit.show_zone(game.hand[you], me)
        elif game.power == SLAY:
            knock_out(game, you)
        elif game.power == COMPARE:
            if mine == yours:
                game.knows[me][you] = game.knows[you][me] = mine
                kit.show_zone(game.hand[you], me)
                kit.show_zone(game.hand[me], you)
            else:
                knock_out(game, you if mine > yours else me)
        elif game.power == SWAP:
            kit.exchange(game.hand[me], game.hand[you])
            for other in range(game.players):
                game.knows[other][me], game.knows[other][you] = game.knows[other][you], game.knows[other][me]
            game.knows[me][me] = game.knows[you][you] = 0
            game.knows[me][you], game.knows[you][me] = mine, yours
        elif cards.power[kit.card_at(game.hand[you], 0)] == FATAL:
            knock_out(game, you)
        else:
            kit.move_all(game.hand[you], game.played[you])
            forget(game, you)
            game.step = 3
            kit.draw(game.pile, game.hand[you], 1, refill=game.aside)
            return
    elif held(game, rules, game.target) == move.rank:
        knock_out(game, game.target)
    next_turn(game, rules)


def drawn(game, rules):
    if game.step == 3:
        next_turn(game, rules)


def next_turn(game, rules):
    game.step = game.power = game.target = alive = 0
    for seat in range(game.players):
        alive += not game.out[seat]
    if alive == 1 or game.pile.size == 0:
        game.over = True
        for seat in range(game.players):
            game.final[seat] = held(game, rules, seat) + (not game.out[seat])
            kit.move_all(game.hand[seat], game.played[seat])
        return
    while True:
        game.seat = (game.seat + 1) % game.players
        game.rounds += game.seat == 0
        if not game.out[game.seat]:
            break
    game.safe[game.seat] = False
    kit.draw(game.pile, game.hand[game.seat], 1)


def score(game, rules, seat):
    return game.final[seat]


letters = kit.simple_game(
    "letters",
    players=range(2, 5),
    cards=Path(__file__).with_name("letters.csv"),
    columns={"rank": (1, 1, 9), "power": POWERS},
    moves={"play": {"card": kit.CARD}, "aim": {"at": kit.SEAT}, "name": {"rank": range(1, 10)}},
    state=Letters, start=start, legal=legal, play=play, drawn=drawn, score=score,
)


def unseen(game, rules, rank):
    n = 0
    for card in range(rules.cards.kinds):
        if rules.cards.rank[card] == rank:
            n += rules.cards.copies[card] - kit.count(game.hand[game.seat], card)
            for seat in range(game.players):
                n -= kit.count(game.played[seat], card)
    return n


def aim_worth(game, rules, power, keep, you, memory):
    known = game.knows[game.seat][you] * memory
    if you == game.seat:
        return -100.0 if keep == 8 else -1.0
    if power == SLAY:
        return 200.0
    if power == GUESS:
        return 100.0 if known > 1 else 3.0 - 3 * known
    if power == REDRAW:
        return 100.0 if known == 8 else 1.0 + (known > 5)
    if power == LOOK:
        return 0.0 if known else 2.0 + 3 * (keep == 1)
    if power == SWAP:
        return known - 6.0 if known else -3.0 - 20 * (keep == 8)
    if known:
        return 100.0 if keep > known else -50.0 * (keep < known)
    lead, n = 0, 0
    for rank in range(1, 10):
        left = unseen(game, rules, rank)
        n += left
        lead += left * (int(keep > rank) - int(keep < rank))
    return 12.0 * lead / max(n, 1) - 3


@compiled_bot("letters")
def recall(game, rules, mind, memory=1):
    """Counts cards, and acts on what it has seen."""
    me, cards, best, top = game.seat, rules.cards, 0, -9999.0
    for number in range(len(rules.moves)):
        move = rules.moves[number]
        if not legal(game, rules, move):
            continue
        if move.kind == NAME:
            worth = unseen(game, rules, move.rank) + 0.1 * move.rank + 100.0 * memory * (game.knows[me][game.target] == move.rank)
        elif move.kind == AIM:
            worth = aim_worth(game, rules, game.power, held(game, rules, me), move.at, memory)
        else:
            keep, power = held(game, rules, me) - cards.rank[move.card], cards.power[move.card]
            worth = -500.0 if power == FATAL else 4.0 if power == SHIELD else 0.0
            if power == GUESS or power == LOOK or power == COMPARE or power == REDRAW or power == SWAP or power == SLAY:
                worth = -999.0
                for you in range(game.players):
                    if you != me and not game.out[you] and not game.safe[you]:
                        worth = max(worth, aim_worth(game, rules, power, keep, you, memory))
                if worth == -999.0:
                    worth = -100.0 if power == REDRAW and keep == 8 else 0.0
            worth += keep * (3.0 if game.pile.size <= game.players else 0.3)
        if worth > top:
            best, top = number, worth
    return best
