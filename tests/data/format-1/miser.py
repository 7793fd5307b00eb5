from bigday_sim import compiled_bot
from bigday_sim.big_day import DICE, MONEY
from bigday_sim.kernels import count_legal, is_legal, nth_legal, random_below, where


@compiled_bot("big-day")
def miser(game, rules, mind, enough=30):
    move = nth_legal(game, random_below(mind, count_legal(game)))
    wants_more = game.sheets[game.player].money < enough
    for die in range(DICE):
        bank = 16 * die + MONEY
        move = where(wants_more & is_legal(game, bank), bank, move)
    return move
