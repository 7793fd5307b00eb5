"""Lifts one game's rules to a block. Each step serves the games that wait for dice, or else those that
wait for the most wanted seat. The others wait, and none can tell."""

from dataclasses import dataclass
from typing import Any

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import anywhere, as_ints, as_words, count_bits, lane_numbers, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Ints, Struct, Words, array, one_per_lane, struct_named
from bigday_sim.compiler.pointers import by_lane, read_only
from bigday_sim.core.game import Kernel, Mechanics
from bigday_sim.core.luck import Luck, scale, threefry
from bigday_sim.core.scalar.state import MAX_STEPS, Faces, State
from bigday_sim.core.turn import CHANCE, EVENT_SIZE, MOVES_PER_WORD, OVER, Event, Outcome, Turn

MAX_SCORE = 16_000
OCCASION, ROLLS, STEPS = range(3)
CUT_OFF = "cut off at the limit on moves"
"""The last of such a game's `endings`."""


def always(game: Any, rules: Any, move: int) -> bool:
    return True


@dataclass(frozen=True)
class ScalarRules:
    """Each function takes `(game, rules)` and then what its comment says."""

    state: type[State]
    rules: type
    moves: int
    start: Kernel
    play: Kernel
    """`move`."""
    rolled: Kernel
    """`faces`, for the dice that were asked for with `roll`."""
    score: Kernel
    """`seat`. The highest wins, and level players share the win."""
    legal: Kernel = always
    """`move`."""
    endings: int = 1


class LiftedState(Turn):
    """`lift` adds `games`, and sizes `legal`."""

    waiting_for: list[Ints] = array(2)
    """Each game's seat (or CHANCE or OVER), and how many dice it has asked for."""
    sides: list[Ints] = array(EVENT_SIZE)
    counters: list[Words] = array(3)
    faces: Faces


@dataclass(frozen=True, eq=False, kw_only=True)
class LiftedMechanics(Mechanics):
    scalar: ScalarRules

    def __reduce__(self) -> tuple[Any, ...]:
        return lift, (self.scalar,)  # another machine may have another number of lanes


def lift(scalar: ScalarRules) -> Mechanics:
    words = -(-scalar.moves // MOVES_PER_WORD)
    fields = {"legal": list[Ints], "games": list[scalar.state]}  # type: ignore[name-defined]
    block = struct_named("LiftedState", fields, base=LiftedState, legal=array(words), games=one_per_lane())
    kernels = {**_stepping(scalar), "draw": _drawing(), "judge": _judging(scalar)}
    for kernel in kernels.values():
        kernel.__annotations__.update(block=block, rules=scalar.rules)
    return LiftedMechanics(
        state=block, rules=scalar.rules, moves=scalar.moves, bot_on_lanes=_bot_on_lanes, scalar=scalar, **kernels
    )


def _stepping(scalar: ScalarRules) -> dict[str, Kernel]:
    begin, play, rolled, legal = scalar.start, scalar.play, scalar.rolled, scalar.legal
    moves, cut_off = scalar.moves, scalar.endings

    def publish(block: Any, rules: Any, lane: int) -> None:
        """Copy what the game now waits for to where the harness reads it."""
        game, counters = block.games[lane], by_lane(block.counters)
        counters[STEPS][lane] += 1
        if counters[STEPS][lane] > MAX_STEPS and not game.over:
            game.over, game.ending = True, cut_off
        by_lane(block.waiting_for)[0][lane] = OVER if game.over else CHANCE if game.dice else game.seat
        if game.over:
            return
        if game.dice:
            _publish_dice(block, game, lane)
            return
        if not 0 <= game.seat < block.players or not 0 < game.choices <= moves:
            raise ValueError("no such seat, or no such moves")
        block.words = max(block.words, (game.choices - 1) // MOVES_PER_WORD + 1)
        for word in range(block.words):
            bits = 0
            for move in range(word * MOVES_PER_WORD, min((word + 1) * MOVES_PER_WORD, game.choices)):
                if legal(read_only(game), rules, move):
                    bits |= 1 << move % MOVES_PER_WORD
            by_lane(block.legal)[word][lane] = bits

    def start(block: Any, rules: Struct) -> None:
        for lane in range(WIDTH):
            block.games[lane].players, block.games[lane].choices = block.players, moves
            begin(block.games[lane], read_only(rules))
            publish(block, read_only(rules), lane)
        _schedule(block)

    def apply(block: Any, rules: Struct, event: Event) -> None:
        values, lanes = by_lane(event.values), to_bits(block.moving)
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            game = block.games[lane]
            if block.seat == CHANCE:
                for die in range(game.dice):
                    block.faces.values[die] = values[die][lane]
                game.dice = 0
                rolled(game, read_only(rules), block.faces.values)
            else:
                play(game, read_only(rules), values[0][lane])
            publish(block, read_only(rules), lane)
        _schedule(block)

    return {"start": start, "apply": apply}


def _publish_dice(block: Any, game: State, lane: int) -> None:
    counters = by_lane(block.counters)
    counters[ROLLS][lane] = counters[ROLLS][lane] + 1 if counters[OCCASION][lane] == game.occasion else 0
    counters[OCCASION][lane], by_lane(block.waiting_for)[1][lane] = game.occasion, game.dice
    for die in range(game.dice):
        by_lane(block.sides)[die][lane] = game.sides[die]


def _schedule(block: Any) -> None:
    seats = block.waiting_for[0]
    block.live &= seats != OVER
    block.seat, most = OVER, 0
    if anywhere(block.live & (seats == CHANCE)):
        block.seat = CHANCE
    else:
        for seat in range(block.players):
            waiting = count_bits(to_bits(block.live & (seats == seat)))
            if waiting > most:
                block.seat, most = seat, waiting
    block.moving = block.live & (seats == block.seat)


def _drawing() -> Kernel:
    def draw(block: Any, rules: Struct, luck: Luck, event: Event) -> None:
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
        for lane in range(WIDTH):
            game, here = read_only(block.games[lane]), lane_numbers() == lane
            outcome.rounds = where(here, min(game.rounds, MAX_SCORE), outcome.rounds)
            outcome.ending = where(here, game.ending, outcome.ending)
            for seat in range(block.players):
                points = score(game, read_only(rules), seat)
                if abs(points) > MAX_SCORE or points != int(points):
                    raise ValueError("a score must be a whole number that fits in 16 bits")
                by_lane(outcome.score)[seat][lane] = points
        for seat in range(block.players):
            outcome.rank[seat] = 0
            for rival in range(block.players):
                outcome.rank[seat] += outcome.score[rival] > outcome.score[seat]

    return judge


def _bot_on_lanes(choose: Kernel) -> Kernel:
    def choose_in_each(block: Any, rules: Any, mind: Any) -> Ints:
        moves, lanes = as_ints(0), to_bits(block.moving)
        while lanes:
            mind.lane = lowest_bit(lanes)
            lanes &= lanes - 1
            move = choose(block.games[mind.lane], rules, mind)
            moves = where(lane_numbers() == mind.lane, max(min(move, 32767), -1), moves)
        return moves

    return choose_in_each
