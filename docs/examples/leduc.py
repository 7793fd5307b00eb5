"""Leduc poker. Each player antes a chip and gets a card. They bet, a card is turned up, and they bet again.

A raise is 2 chips in the first round and 4 in the second, and a round has at most two. A pair beats a high card.
"""

from bigday_sim.game_kit import NOBODY, OWNER, State, draw, fill, per_seat, simple_game, total, zone

FOLD, CALL, RAISE = range(3)


class Leduc(State):
    pile = zone(seen_by=NOBODY)
    hand = per_seat(zone(seen_by=OWNER))
    board = zone()
    staked = per_seat(int)
    won = per_seat(int)
    turns: int
    raises: int


def start(game, rules):
    game.rounds = 1
    fill(game.pile, rules)
    for seat in range(game.players):
        game.staked[seat] = 1
        draw(game.pile, game.hand[seat])


def legal(game, rules, move):
    if move == FOLD:
        return game.staked[game.seat] < game.staked[1 - game.seat]
    return move == CALL or game.raises < 2


def play(game, rules, move):
    me, rival = game.seat, 1 - game.seat
    game.seat, game.turns = rival, game.turns + 1
    if move == FOLD:
        pay(game, me, rival)
        return
    game.staked[me] = game.staked[rival] + (move == RAISE) * 2 * game.rounds
    game.raises += move == RAISE
    if move == RAISE or game.turns < 2:
        return
    if game.rounds == 1:
        game.rounds, game.seat, game.turns, game.raises = 2, 0, 0, 0
        draw(game.pile, game.board)
    elif strength(game, rules, me) == strength(game, rules, rival):
        game.over = True
    else:
        loser = me if strength(game, rules, me) < strength(game, rules, rival) else rival
        pay(game, loser, 1 - loser)


def strength(game, rules, seat):
    rank = total(game.hand[seat], rules.cards.rank)
    return rank + 1000 * (rank == total(game.board, rules.cards.rank))


def pay(game, loser, winner):
    game.over, game.won[winner], game.won[loser] = True, game.staked[loser], -game.staked[loser]


def score(game, rules, seat):
    return game.won[seat]


leduc = simple_game(
    "leduc",
    players=range(2, 3),
    aim="points",
    cards=[{"name": name, "rank": rank, "copies": 2} for rank, name in enumerate(["Jack", "Queen", "King"], 1)],
    columns={"rank": (0, 0, 100)},
    moves=["fold", "call", "raise"],
    state=Leduc,
    start=start,
    legal=legal,
    play=play,
    score=score,
)
