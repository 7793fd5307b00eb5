"""Kuhn poker. Each player antes a chip and gets one of three cards. There is one round of betting, of one chip."""

from bigday_sim.game_kit import NOBODY, OWNER, State, draw, fill, per_seat, simple_game, total, zone

PASS, BET = range(2)


class Kuhn(State):
    pile = zone(seen_by=NOBODY)
    hand = per_seat(zone(seen_by=OWNER))
    staked = per_seat(int)
    turns: int
    winner: int


def start(game, rules):
    game.rounds = 1
    fill(game.pile, rules)
    for seat in range(game.players):
        game.staked[seat] = 1
        draw(game.pile, game.hand[seat])


def play(game, rules, move):
    me, rival = game.seat, 1 - game.seat
    game.staked[me] += move == BET
    game.turns += 1
    if game.staked[me] < game.staked[rival]:  # a fold
        game.over, game.winner = True, rival
    elif game.staked[me] == game.staked[rival] and game.turns > 1:
        game.over = True
        game.winner = total(game.hand[1], rules.cards.rank) > total(game.hand[0], rules.cards.rank)
    game.seat = rival


def score(game, rules, seat):
    return game.over * game.staked[1 - game.winner] * (1 if seat == game.winner else -1)


kuhn = simple_game(
    "kuhn",
    players=range(2, 3),
    aim="points",
    cards=[{"name": "Jack", "rank": 1}, {"name": "Queen", "rank": 2}, {"name": "King", "rank": 3}],
    columns={"rank": (0, 0, 100)},
    moves=["pass", "bet"],
    state=Kuhn,
    start=start,
    play=play,
    score=score,
)
