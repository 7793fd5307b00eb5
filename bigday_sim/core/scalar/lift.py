"""Lifts one game's rules to a block. Each step serves the games that wait for dice, or else those that
wait for the most wanted seat. The others wait, and none can tell."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import anywhere, as_ints, as_words, count_bits, lane_numbers, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Int32, Ints, Memory, Struct, Words, array, one_per_lane, struct_named
from bigday_sim.compiler.pointers import address_of, at, by_lane, clear, copy_bytes, local, read_only, size_of
from bigday_sim.core.game import Kernel, Mechanics
from bigday_sim.core.luck import LOW_32, Luck, nth_word, scale, threefry
from bigday_sim.core.scalar.failures import explain, explain_bot
from bigday_sim.core.scalar.rules import MAX_SCORE, ScalarRules, Secrecy
from bigday_sim.core.scalar.state import MAX_STEPS, Faces, State
from bigday_sim.core.turn import CHANCE, EVENT_SIZE, MOVES_PER_WORD, OVER, Event, Hashes, Outcome, Turn

OCCASION, ROLLS, STEPS = range(3)
DICE, CARD = range(2)
"""The phases of chance."""
DRAWING = -3
"""What a game waits for, besides a seat, CHANCE and OVER."""
CUT_OFF = "cut off at the limit on moves"
"""The last of such a game's `endings`."""


class LiftedState(Turn):
    """`lift` adds `games`, and sizes `legal`."""

    waiting_for: list[Ints] = array(2)
    """Each game's seat (or CHANCE, DRAWING or OVER), and how many dice it has asked for."""
    sides: list[Ints] = array(EVENT_SIZE)
    counters: list[Words] = array(3)
    faces: Faces


@dataclass(frozen=True, eq=False, kw_only=True)
class LiftedMechanics(Mechanics):
    scalar: ScalarRules

    def __reduce__(self) -> tuple[Any, ...]:
        return lift, (self.scalar,)  # another machine may have another number of lanes

    def explain_failure(self, rules: Memory, players: int, state: Memory | None, event: Memory | None) -> str | None:
        return explain(self.scalar, rules, players, state, event)

    def explain_bot(self, choose: Callable[[Any, Any], Any], rules: Memory, state: Memory, lane: int) -> str | None:
        return explain_bot(self.scalar, choose, rules, state, lane)


def lift(scalar: ScalarRules) -> Mechanics:
    words = -(-scalar.moves // MOVES_PER_WORD)
    fields = {"legal": list[Ints], "games": list[scalar.state]}  # type: ignore[name-defined]
    block = struct_named("LiftedState", fields, base=LiftedState, legal=array(words), games=one_per_lane())
    kernels = {**_stepping(scalar), "draw": _drawing(scalar), "judge": _judging(scalar)}
    if scalar.secrecy:
        kernels["recognise"] = _recognising(scalar.state, scalar.secrecy)
    for kernel in kernels.values():
        kernel.__annotations__.update(block=block, rules=scalar.rules)
    on_lanes = partial(_bot_on_lanes, scalar)
    return LiftedMechanics(
        state=block, rules=scalar.rules, moves=scalar.moves, bot_on_lanes=on_lanes, scalar=scalar, **kernels
    )


def _stepping(scalar: ScalarRules) -> dict[str, Kernel]:
    begin, play, rolled, legal = scalar.start, scalar.play, scalar.rolled, scalar.legal
    take_card, settle, choices = scalar.take_card, scalar.settle, scalar.moves_in_use
    moves, cut_off = scalar.moves, scalar.endings

    def publish(block: Any, rules: Any, lane: int) -> None:
        """Copy what the game now waits for to where the harness reads it."""
        game, counters = block.games[lane], by_lane(block.counters)
        settle(game, rules)
        counters[STEPS][lane] += 1
        if counters[STEPS][lane] > MAX_STEPS and not game.over:
            game.over, game.ending = True, cut_off
        waits_for = OVER if game.over else DRAWING if game.draws_due else CHANCE if game.dice_due else game.seat
        by_lane(block.waiting_for)[0][lane] = waits_for
        if game.over or game.draws_due:
            return
        if game.dice_due:
            _publish_dice(block, game, lane)
            return
        count = choices(game, rules)
        if not 0 <= game.seat < block.players or not 0 < count <= moves:
            raise ValueError("no such seat, or no such moves")
        block.words = max(block.words, (count - 1) // MOVES_PER_WORD + 1)
        for word in range(block.words):
            first, end = word * MOVES_PER_WORD, min((word + 1) * MOVES_PER_WORD, count)
            bits = (1 << max(end - first, 0)) - 1  # so that no loop is left where every move is legal
            for move in range(first, end):
                if not legal(read_only(game), rules, move):
                    bits ^= 1 << move % MOVES_PER_WORD
            by_lane(block.legal)[word][lane] = bits

    def start(block: Any, rules: Struct) -> None:
        for lane in range(WIDTH):
            block.games[lane].players = block.players
            begin(block.games[lane], read_only(rules))
            publish(block, read_only(rules), lane)
        _schedule(block)

    def apply(block: Any, rules: Struct, event: Event) -> None:
        values, lanes = by_lane(event.values), to_bits(block.moving)
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            game = block.games[lane]
            if block.seat != CHANCE:
                play(game, read_only(rules), values[0][lane])
            elif block.phase == CARD:
                take_card(game, read_only(rules), values[0][lane])
            else:
                for die in range(game.dice_due):
                    block.faces.values[die] = values[die][lane]
                game.dice_due = 0
                rolled(game, read_only(rules), block.faces.values)
            publish(block, read_only(rules), lane)
        _schedule(block)

    if not scalar.secrecy:
        return {"start": start, "apply": apply}
    hide_one, redeal_one = scalar.secrecy.hide, scalar.secrecy.redeal

    def hide(block: Any, rules: Struct, seat: int) -> None:
        for lane in range(WIDTH):
            hide_one(block.games[lane], read_only(rules), seat)
        for word in range(len(block.legal)):
            block.legal[word] = where(block.waiting_for[0] == seat, block.legal[word], 0)
        clear(block.faces)

    def redeal(block: Any, rules: Struct, luck: Luck) -> None:
        keys, counters, lanes = by_lane(luck.key), by_lane(block.counters), to_bits(block.live)
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            redeal_one(block.games[lane], read_only(rules), nth_word(keys[1][lane], keys[0][lane]))
            rolls, steps = counters[ROLLS][lane], counters[STEPS][lane]
            publish(block, read_only(rules), lane)
            counters[ROLLS][lane], counters[STEPS][lane] = rolls, steps  # no step was taken
        _schedule(block)

    return {"start": start, "apply": apply, "hide": hide, "redeal": redeal}


def _publish_dice(block: Any, game: State, lane: int) -> None:
    counters = by_lane(block.counters)
    counters[ROLLS][lane] = counters[ROLLS][lane] + 1 if counters[OCCASION][lane] == game.occasion else 0
    counters[OCCASION][lane], by_lane(block.waiting_for)[1][lane] = game.occasion, game.dice_due
    for die in range(game.dice_due):
        by_lane(block.sides)[die][lane] = game.sides_due[die]


def _schedule(block: Any) -> None:
    seats = block.waiting_for[0]
    block.live &= seats != OVER
    block.seat, block.phase, most = OVER, DICE, 0
    if anywhere(block.live & (seats == DRAWING)):
        block.seat, block.phase, block.moving = CHANCE, CARD, block.live & (seats == DRAWING)
        return
    if anywhere(block.live & (seats == CHANCE)):
        block.seat = CHANCE
    else:
        for seat in range(block.players):
            waiting = count_bits(to_bits(block.live & (seats == seat)))
            if waiting > most:
                block.seat, most = seat, waiting
    block.moving = block.live & (seats == block.seat)


def _drawing(scalar: ScalarRules) -> Kernel:
    pick_card = scalar.pick_card

    def draw(block: Any, rules: Struct, luck: Luck, event: Event) -> None:
        if block.phase == CARD:
            keys, lanes = by_lane(luck.key), to_bits(block.moving)
            while lanes:
                lane = lowest_bit(lanes)
                lanes &= lanes - 1
                card = pick_card(read_only(block.games[lane]), read_only(rules), keys[0][lane], keys[1][lane])
                by_lane(event.values)[0][lane] = card
            return
        counters, dice = block.counters, where(block.moving, block.waiting_for[1], 0)
        for first in range(0, EVENT_SIZE, 2):
            if not anywhere(dice > first):
                break
            pair = threefry(luck.key[0], luck.key[1], counters[OCCASION], counters[ROLLS] * EVENT_SIZE + first)
            for die in range(first, first + 2):
                face = 1 + as_ints(scale(pair[die - first], as_words(block.sides[die])))
                event.values[die] = where(dice > die, face, event.values[die])

    return draw


def _judging(scalar: ScalarRules) -> Kernel:
    score = scalar.score

    def judge(block: Any, rules: Struct, outcome: Outcome) -> None:
        counts = by_lane(outcome.rank)  # borrowed, since only an array can be written by lane
        for lane in range(WIDTH):
            game = read_only(block.games[lane])
            counts[0][lane], counts[1][lane] = min(game.rounds, MAX_SCORE), game.ending
            for seat in range(block.players):
                points = score(game, read_only(rules), seat)
                if abs(points) > MAX_SCORE or points != int(points):
                    raise ValueError("a score must be a whole number that fits in 16 bits")
                by_lane(outcome.score)[seat][lane] = points
        outcome.rounds, outcome.ending = outcome.rank[0], outcome.rank[1]
        for seat in range(block.players):
            outcome.rank[seat] = 0
            for rival in range(block.players):
                outcome.rank[seat] += outcome.score[rival] > outcome.score[seat]

    return judge


class Half(Struct):
    value: Int32


def _recognising(state: type[State], secrecy: Secrecy) -> Kernel:
    hide = secrecy.hide

    def recognise(block: Any, rules: Struct, lanes: int, hashes: Hashes) -> None:
        seen: Any = local(state)
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            copy_bytes(address_of(seen), address_of(block.games[lane]), size_of(state))
            hide(seen, read_only(rules), block.seat)
            mixed = 0
            for place in range(size_of(state) // size_of(Half)):
                mixed = _mixed_in(mixed, place, at(Half, address_of(seen), place).value)
            for word in range(block.words):
                mixed = _mixed_in(mixed, -1 - word, by_lane(block.legal)[word][lane])
            hashes.by_lane[lane] = mixed

    return recognise


def _mixed_in(mixed: int, place: int, value: int) -> int:
    """Most of a state is zeros, which are skipped."""
    if not value:
        return mixed
    product = (mixed ^ (place << 32) + value) * 0x2545F4914F6CDD1D
    return product ^ (product >> 32 & LOW_32)


def _blindfolded(state: type[State], secrecy: Secrecy, choose: Kernel) -> Kernel:
    hide, guard = secrecy.hide, secrecy.guard

    def on_a_blanked_copy(game: Any, rules: Any, mind: Any) -> int:
        seen: Any = local(state)
        copy_bytes(address_of(seen), address_of(game), size_of(state))
        hide(seen, rules, game.seat)
        guard(seen, rules)
        return choose(seen, rules, mind)

    return on_a_blanked_copy


def _bot_on_lanes(scalar: ScalarRules, bot: Kernel) -> Kernel:
    choose = _blindfolded(scalar.state, scalar.secrecy, bot) if scalar.secrecy else bot

    def choose_in_each(block: Any, rules: Any, mind: Any) -> Ints:
        moves, lanes = as_ints(0), to_bits(block.moving)
        while lanes:
            mind.lane = lowest_bit(lanes)
            lanes &= lanes - 1
            move = choose(block.games[mind.lane], rules, mind)
            moves = where(lane_numbers() == mind.lane, max(min(move, 32767), -1), moves)
        return moves

    return choose_in_each
