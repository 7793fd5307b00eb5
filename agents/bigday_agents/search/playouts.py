"""Playouts: a block is filled with one position, and each lane goes down its own path. Compiled."""

from bigday_agents.search.tree import NO_NODE, ROOT, expand, follow_chance, node_at, select
from bigday_agents.search.views import choose_by_view, credit_trail
from bigday_agents.search.workspace import WAVE, Search
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import anywhere, as_floats, as_ints, as_words, in_lane, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Mask, Words
from bigday_sim.compiler.pointers import address_of, at, by_lane, call, copy_bytes, size_of
from bigday_sim.core.bot_context import BotContext, seed_mind
from bigday_sim.core.luck import scramble, threefry
from bigday_sim.core.turn import CHANCE, EVENT_SIZE, OVER, Turn

UNWRITTEN = -32768
"""What an event holds where chance wrote nothing."""


def play_wave(search: Search, count: int) -> None:
    """Play the first `count` playouts of the wave, then credit the nodes that they passed."""
    search.growing = search.tree.size + WAVE * search.most_new_nodes <= search.tree.capacity
    search.playouts += count
    for first in range(0, count, WIDTH):
        play_block(search, first, min(count - first, WIDTH))
    for index in range(count):
        back_up(search, index)


def play_block(search: Search, first: int, count: int) -> None:
    code, game, event = search.code, at(Turn, search.block), search.event
    copy_bytes(search.block, search.root, code.state_size)
    for lane in range(WIDTH):
        playout = search.wave[first + min(lane, count - 1)]
        by_lane(event.values)[0][lane] = node_at(search.tree, playout.move).event
        by_lane(search.luck.key)[0][lane] = playout.sample
        playout.leaf, playout.trail_length, playout.seats_in_tree = playout.move, 0, (1 << code.players) - 1
    imagine_luck(search, search.luck.key[0])
    if code.redeal:
        call(code.redeal, game, code.rules, search.luck)
    call(code.apply, game, code.rules, event)

    in_tree, certain = (1 << count) - 1, game.live | True
    while game.seat != OVER and (in_tree & to_bits(game.live) or anywhere(certain & game.live)):
        if game.seat == CHANCE:
            outcomes, lucky = draw_chance(search, game)
            certain &= ~(game.moving & lucky)
        else:
            ask_policy(search, game)
            outcomes, certain = as_words(0), certain & ~game.moving
        stepping = in_tree & to_bits(game.moving)
        if search.recognise:
            in_tree &= ~choose_by_view(search, game, first, stepping)
            stepping = 0
        while stepping:
            lane = lowest_bit(stepping)
            stepping &= stepping - 1
            if not descend(search, game, first + lane, lane, in_lane(outcomes, lane)):
                in_tree &= ~(1 << lane)
        call(code.apply, game, code.rules, event)

    while game.seat != OVER:
        if game.seat == CHANCE:
            call(code.draw, game, code.rules, search.luck, event)
        else:
            ask_policy(search, game)
        call(code.apply, game, code.rules, event)
    note_rewards(search, game, first, count, certain)


def imagine_luck(search: Search, samples: Words) -> None:
    """Dice and cards come from the bot's own random numbers. The real game's are out of its reach."""
    first, second = threefry(search.key[0], search.key[1], samples, 0)
    search.luck.key[0], search.luck.key[1] = first, second
    for seat in range(search.code.players):
        first, second = scramble(second + 1), scramble(first)
        seed_mind(search.minds[seat], first, second)


def seat_policy(search: Search) -> None:
    for seat in range(search.code.players):
        copy_bytes(address_of(search.minds[seat]), search.policy, size_of(BotContext))


def ask_policy(search: Search, game: Turn) -> None:
    mind = search.minds[game.seat]
    call(mind.choose, game, search.code.rules, mind, search.event)


def draw_chance(search: Search, game: Turn) -> tuple[Words, Mask]:
    """A hash of what each game drew, and whether there was any luck in it."""
    values = search.event.values
    for index in range(EVENT_SIZE):
        values[index] = UNWRITTEN
    call(search.code.draw, game, search.code.rules, search.luck, search.event)
    outcomes, lucky = as_words(0), values[0] != UNWRITTEN
    for index in range(EVENT_SIZE):
        if not anywhere(values[index] != UNWRITTEN):
            break
        outcomes = where(values[index] != UNWRITTEN, outcomes * 0x01000193 + values[index], outcomes)
    return scramble(outcomes), lucky


def descend(search: Search, game: Turn, index: int, lane: int, outcome: int) -> bool:
    """Take a playout one step down the tree, and set its move. False once it has left the tree."""
    tree, playout, moves = search.tree, search.wave[index], by_lane(search.event.values)[0]
    node = node_at(tree, playout.leaf)
    if node.finished < search.patience:
        return False
    if game.seat == CHANCE:
        child = follow_chance(tree, playout.leaf, outcome, search.growing and node.children < search.outcomes)
    elif node.children or search.growing:
        if not node.children:
            expand(tree, playout.leaf, game, lane, moves[lane])
        child = select(tree, playout.leaf, search.exploration)
        moves[lane] = node_at(tree, child).event
    else:
        child = NO_NODE
    if child != NO_NODE:
        playout.leaf = child
        node_at(tree, child).visits += 1
    return child != NO_NODE


def note_rewards(search: Search, game: Turn, first: int, count: int, certain: Mask) -> None:
    """A player's share of the win, plus a little for the margin, which tells more in few playouts."""
    outcome, players = search.outcome, game.players
    call(search.code.judge, game, search.code.rules, outcome)
    winners = as_ints(0)
    for seat in range(players):
        winners += outcome.rank[seat] == 0
    for seat in range(players):
        best_rival = as_floats(-1e9)
        for rival in range(players):
            if rival != seat:
                best_rival = max(best_rival, outcome.score[rival])
        lead, wins = outcome.score[seat] - best_rival, outcome.rank[seat] == 0
        reward = wins / winners + search.margin * lead / (abs(lead) + search.even_margin)
        if search.point_worth:
            reward = as_floats(outcome.score[seat]) * search.point_worth
        for lane in range(count):
            search.wave[first + lane].rewards[seat] = in_lane(reward, lane)
    sole_winner = (outcome.rank[at(Turn, search.root).seat] == 0) & (winners == 1) & (search.stops_at_a_win != 0)
    for lane in range(count):
        search.wave[first + lane].certain_win = in_lane(certain & sole_winner, lane)


def back_up(search: Search, index: int) -> None:
    playout = search.wave[index]
    credit_trail(search.tree, playout)
    position = playout.leaf
    while position != ROOT:
        node = node_at(search.tree, position)
        node.finished += 1
        if node.mover != CHANCE:
            node.reward += playout.rewards[node.mover]
        position = node.parent
