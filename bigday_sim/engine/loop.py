"""The one play loop, compiled once for all games and all bots."""

from bigday_sim.compiler.lanes import (
    anywhere,
    as_ints,
    as_words,
    count_bits,
    in_lane,
    lane_numbers,
    lowest_bit,
    to_bits,
    where,
)
from bigday_sim.compiler.layout import Address, Ints, Short, Struct, array
from bigday_sim.compiler.pointers import address_of, at, by_lane, call, copy_bytes, is_set, local, out_of_line, size_of
from bigday_sim.core.bot_context import BotContext, seed_mind
from bigday_sim.core.luck import FOR_BOTS, FOR_DEALS, LOW_32, threefry
from bigday_sim.core.turn import (
    CHANCE,
    MAX_MOVES,
    MAX_PLAYERS,
    MAX_SCORE_PARTS,
    MOVES_PER_WORD,
    OVER,
    Code,
    Outcome,
    Turn,
    is_legal,
)
from bigday_sim.engine.blocks import (
    ANSWERED,
    FINISHED,
    FREE,
    ILLEGAL,
    PAUSED,
    PLAYING,
    RESUMED,
    TO_MERGE,
    WAITING,
    Block,
    Job,
    keep_only,
)
from bigday_sim.engine.lane_moves import Cell
from bigday_sim.engine.merging import Spares, are_in_use, merge, should_merge, take_spare

WHOLE_WIN = 840
"""A win, in shares that divide evenly among any number of players."""

ROUNDS, ENDING, TRACE, GAME_ROWS = range(4)
SCORE, RANK, SHARE, FIRST_PART = range(4)
"""The rows of results: those for the game, then each of these for each seat."""
MOST_ROWS = GAME_ROWS + (FIRST_PART + MAX_SCORE_PARTS) * MAX_PLAYERS


class Forbidden(Struct):
    words: list[Short] = array(MAX_MOVES // MOVES_PER_WORD)
    main_words: int
    """The moves of later words are never forced, and are no way out of one that is."""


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
    merge_phases: int
    """The same, for phases before which blocks are merged."""
    spares: Address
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


class ResultTable(Struct):
    rows: list[Ints] = array(MOST_ROWS)


class Entry(Struct):
    value: Short


def block_at(context: LoopContext, index: int) -> Block:
    return at(Block, context.blocks + index * context.block_size)


def play_blocks(context: LoopContext) -> None:
    """Play every block as far as it goes without Python. A block that finishes takes the next job."""
    for index in range(context.block_count):
        context.current = index
        block = block_at(context, index)
        while not is_set(context.stop):
            if block.status == FREE:
                find_work(context, block)
            if block.status in (PLAYING, ANSWERED, RESUMED):
                block.status = play_on(context, block)
            if block.status == ILLEGAL:
                return
            if block.status == TO_MERGE:
                set_aside_results(context, block)
                block.status = merge(at(Spares, context.spares), block)
                continue
            if block.status != FINISHED or context.results == 0:
                break
            record_result(context, block)
            block.status = FREE


def find_work(context: LoopContext, block: Block) -> None:
    if context.spares and take_spare(at(Spares, context.spares), block, more_are_coming(context, block)):
        return
    if context.next_job < context.job_count:
        begin(context, block, at(Job, context.jobs, context.next_job))
        context.next_job += 1


def more_are_coming(context: LoopContext, block: Block) -> bool:
    """Whether the next job has the seating that this block has, or last had."""
    if context.next_job == context.job_count:
        return False
    differences = 0
    for seat in range(MAX_PLAYERS):
        differences |= block.job.seating[seat] ^ at(Job, context.jobs, context.next_job).seating[seat]
    return differences == 0


def can_merge(context: LoopContext, block: Block) -> bool:
    spares = at(Spares, context.spares)
    return should_merge(spares, block) and (are_in_use(spares) or more_are_coming(context, block))


def set_aside_results(context: LoopContext, block: Block) -> None:
    """The lanes of finished games are then free for others."""
    if anywhere(block.unrecorded & ~block.state.live):
        record_result(context, block)
    if not block.is_merged:
        block.is_merged, block.columns = True, as_words(lane_numbers()) + block.job.column
    keep_only(block, to_bits(block.state.live & block.unrecorded))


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
    block.is_merged, block.unrecorded = False, lane_numbers() < job.count
    block.rounds, block.trace, block.status = 0, 0, PAUSED if context.pause_at_start else PLAYING


def play_on(context: LoopContext, block: Block) -> int:
    """Play until the games end or something needs Python, and return the block's new status."""
    code, state, event = context.code, block.state, block.event
    resumed = block.status
    while state.seat != OVER:
        if state.seat == CHANCE:
            if context.pause_phases >> state.phase & 1 and resumed != RESUMED:
                return PAUSED
            if context.merge_phases >> state.phase & 1 and resumed != RESUMED:
                block.rounds += 1
                if can_merge(context, block):
                    return TO_MERGE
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
    for word in range(min(state.words, forbidden.main_words)):
        allowed |= state.legal[word] & ~forbidden.words[word]
    for word in range(state.words):
        state.legal[word] &= where((allowed != 0) | (word >= forbidden.main_words), ~forbidden.words[word], -1)


@out_of_line
def record_result(context: LoopContext, block: Block) -> None:
    call(context.code.judge, block.state, context.code.rules, context.outcome)
    table, row_size = local(ResultTable), 2 * context.columns
    rows = tabulate(table.rows, context.outcome, block.trace, context.code.players, context.parts)
    if not block.is_merged:
        for row in range(rows):
            cell = at(Cell, context.results + row * row_size + 2 * block.job.column)
            cell.value = where(block.unrecorded, table.rows[row], cell.value)
        return
    lanes = to_bits(block.unrecorded & ~block.state.live)
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        start = context.results + 2 * in_lane(block.columns, lane)
        for row in range(min(rows, MOST_ROWS)):
            at(Entry, start + row * row_size).value = by_lane(table.rows)[row][lane]


def tabulate(rows: list[Ints], outcome: Outcome, trace: Ints, players: int, parts: int) -> int:
    """Returns how many rows it has filled."""
    rows[ROUNDS], rows[ENDING], rows[TRACE] = outcome.rounds, outcome.ending, trace
    share = winners_share(outcome, players)
    for seat in range(players):
        row = GAME_ROWS + seat
        rows[row + SCORE * players], rows[row + RANK * players] = outcome.score[seat], outcome.rank[seat]
        rows[row + SHARE * players] = where(outcome.rank[seat] == 0, share, 0)
        for part in range(parts):
            rows[row + (FIRST_PART + part) * players] = outcome.parts[seat][part]
    return GAME_ROWS + (FIRST_PART + parts) * players


def winners_share(outcome: Outcome, players: int) -> Ints:
    winners = as_ints(0)
    for seat in range(players):
        winners += outcome.rank[seat] == 0
    return WHOLE_WIN // winners
