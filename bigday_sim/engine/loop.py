"""The one play loop, compiled once for all games and all bots."""

from bigday_sim.compiler.lanes import anywhere, as_ints, as_words, count_bits, lane_numbers, to_bits, where
from bigday_sim.compiler.layout import Address, Ints, Mask, Short, Struct, array
from bigday_sim.compiler.pointers import address_of, at, call, copy_bytes, is_set, size_of
from bigday_sim.core.bot_context import BotContext, seed_mind
from bigday_sim.core.luck import FOR_BOTS, FOR_DEALS, LOW_32, Luck, threefry
from bigday_sim.core.turn import (
    CHANCE,
    MAX_MOVES,
    MAX_PLAYERS,
    MOVES_PER_WORD,
    OVER,
    Code,
    Event,
    Outcome,
    Turn,
    is_legal,
)

FREE, PLAYING, WAITING, ANSWERED, PAUSED, RESUMED, FINISHED, ILLEGAL = range(8)
"""A block's status. Python turns WAITING (for a move) into ANSWERED, and PAUSED into RESUMED."""

WHOLE_WIN = 840
"""A win, in shares that divide evenly among any number of players."""

ROUNDS, ENDING, TRACE, GAME_ROWS = range(4)
SCORE, RANK, SHARE, FIRST_PART = range(4)
"""The rows of results: those for the game, then each of these for each seat."""


class Job(Struct):
    """A block's games: deals at even steps, all with one seating."""

    first_deal: int
    deal_step: int
    count: int
    rotation: int
    column: int
    """Where its results go."""
    seating: list[Short] = array(MAX_PLAYERS)


class Block(Struct):
    """A block in play. It holds no pointer into itself, so a copy of it is a fork."""

    status: int
    job: Job
    trace: Ints
    """A checksum of the moves so far."""
    luck: Luck
    event: Event
    minds: list[BotContext] = array(MAX_PLAYERS)
    state: Turn


class Forbidden(Struct):
    words: list[Short] = array(MAX_MOVES // MOVES_PER_WORD)


class LoopContext(Struct):
    """Blocks, the jobs that they work through, and where results go."""

    code: Code
    seed: int
    games_per_deal: int
    minds: Address
    blocks: Address
    block_count: int
    block_size: int
    jobs: Address
    job_count: int
    next_job: int
    results: Address
    """0 to leave finished games on their blocks."""
    columns: int
    parts: int
    pause_phases: int
    """A bit for each phase of chance before which a block pauses."""
    single_step: bool
    origin: Address
    """A state to go on from, in place of a new game. `origin_lane` says which of its games. Each lane makes up
    whatever is blanked in it."""
    origin_lane: int
    first_move: int
    """One more than a move to make from there, or 0."""
    pause_at_start: bool
    in_bot: bool
    """Whether a bot is choosing, so that a failure is put down to the right code."""
    stop: Address
    current: int
    decisions: int
    outcome: Outcome


class Cell(Struct):
    value: Ints


def block_at(context: LoopContext, index: int) -> Block:
    return at(Block, context.blocks + index * context.block_size)


def play_blocks(context: LoopContext) -> None:
    """Play every block as far as it goes without Python. A block that finishes takes the next job."""
    for index in range(context.block_count):
        context.current = index
        block = block_at(context, index)
        while not is_set(context.stop):
            if block.status == FREE and context.next_job < context.job_count:
                begin(context, block, at(Job, context.jobs, context.next_job))
                context.next_job += 1
            if block.status in (PLAYING, ANSWERED, RESUMED):
                block.status = play_on(context, block)
            if block.status == ILLEGAL:
                return
            if block.status != FINISHED or context.results == 0:
                break
            record_result(context, block)
            block.status = FREE


def record_standings(context: LoopContext) -> None:
    for index in range(context.block_count):
        block = block_at(context, index)
        if block.status != FREE:
            record_result(context, block)


def begin(context: LoopContext, block: Block, job: Job) -> None:
    copy_bytes(address_of(block.job), address_of(job), size_of(Job))
    seed_low, seed_high = context.seed & LOW_32, context.seed >> 32
    deals = as_words(lane_numbers()) * job.deal_step + job.first_deal
    block.luck.key[0], block.luck.key[1] = threefry(seed_low, seed_high, deals, FOR_DEALS)
    games = deals * context.games_per_deal + job.rotation
    for seat in range(context.code.players):
        mind = block.minds[seat]
        copy_bytes(address_of(mind), address_of(at(BotContext, context.minds, job.seating[seat])), size_of(BotContext))
        first, second = threefry(seed_low, seed_high, games, FOR_BOTS + seat)
        seed_mind(mind, first, second)

    if context.origin:
        call(context.code.spread, block.state, context.origin, context.origin_lane)
        if context.code.redeal:
            call(context.code.redeal, block.state, context.code.rules, block.luck)
        if context.first_move:
            block.event.values[0] = context.first_move - 1
            call(context.code.apply, block.state, context.code.rules, block.event)
    else:
        for offset in range(0, context.code.state_size, size_of(Cell)):
            at(Cell, address_of(block.state) + offset).value = 0
        block.state.players, block.state.live = context.code.players, lane_numbers() < job.count
        call(context.code.start, block.state, context.code.rules)
    block.trace, block.status = 0, PAUSED if context.pause_at_start else PLAYING


def play_on(context: LoopContext, block: Block) -> int:
    """Play until the games end or something needs Python, and return the block's new status."""
    code, state, event = context.code, block.state, block.event
    resumed = block.status
    while state.seat != OVER:
        if state.seat == CHANCE:
            if context.pause_phases >> state.phase & 1 and resumed != RESUMED:
                return PAUSED
            call(code.draw, state, code.rules, block.luck, event)
        else:
            mind = block.minds[state.seat]
            if mind.forbidden:
                forbid(state, at(Forbidden, mind.forbidden))
            if mind.choose:
                context.in_bot = True
                call(mind.choose, state, code.rules, mind, event)
                context.in_bot = False
            elif resumed != ANSWERED:
                return WAITING
            move = event.values[0]
            if anywhere(state.moving & ~is_legal(state, move)):
                return ILLEGAL
            block.trace = where(state.moving, (block.trace ^ block.trace >> 7) * 25173 + move + 1, block.trace)
            context.decisions += count_bits(to_bits(state.moving))
        call(code.apply, state, code.rules, event)
        resumed = PLAYING
        if (context.single_step or is_set(context.stop)) and state.seat != OVER:
            return PLAYING
    return FINISHED


def forbid(state: Turn, forbidden: Forbidden) -> None:
    allowed = as_ints(0)
    for word in range(state.words):
        allowed |= state.legal[word] & ~forbidden.words[word]
    for word in range(state.words):
        state.legal[word] &= where(allowed != 0, ~forbidden.words[word], -1)


def record_result(context: LoopContext, block: Block) -> None:
    outcome, players = context.outcome, context.code.players
    call(context.code.judge, block.state, context.code.rules, outcome)
    played, column = lane_numbers() < block.job.count, block.job.column
    put(context, ROUNDS, column, played, outcome.rounds)
    put(context, ENDING, column, played, outcome.ending)
    put(context, TRACE, column, played, block.trace)
    share = winners_share(outcome, players)
    for seat in range(players):
        row = GAME_ROWS + seat
        put(context, row + SCORE * players, column, played, outcome.score[seat])
        put(context, row + RANK * players, column, played, outcome.rank[seat])
        put(context, row + SHARE * players, column, played, where(outcome.rank[seat] == 0, share, 0))
        for part in range(context.parts):
            put(context, row + (FIRST_PART + part) * players, column, played, outcome.parts[seat][part])


def winners_share(outcome: Outcome, players: int) -> Ints:
    winners = as_ints(0)
    for seat in range(players):
        winners += outcome.rank[seat] == 0
    return WHOLE_WIN // winners


def put(context: LoopContext, row: int, column: int, played: Mask, value: Ints) -> None:
    cell = at(Cell, context.results + 2 * (row * context.columns + column))
    cell.value = where(played, value, cell.value)
