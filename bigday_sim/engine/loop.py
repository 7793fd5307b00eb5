"""The one play loop, compiled once for all games and all bots."""

from bigday_sim.compiler.cpu import WIDTH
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
from bigday_sim.compiler.layout import Address, Ints, Mask, Short, Struct, Words, array
from bigday_sim.compiler.pointers import address_of, at, by_lane, call, copy_bytes, is_set, local, out_of_line, size_of
from bigday_sim.core.bot_context import BotContext, seed_mind
from bigday_sim.core.luck import FOR_BOTS, FOR_DEALS, LOW_32, Luck, threefry
from bigday_sim.core.turn import (
    CHANCE,
    MAX_MOVES,
    MAX_PLAYERS,
    MAX_SCORE_PARTS,
    MOVES_PER_WORD,
    OVER,
    Code,
    Event,
    Outcome,
    Turn,
    is_legal,
)
from bigday_sim.engine.lane_moves import Cell, Fields, are_in_step, move_lanes

FREE, PLAYING, WAITING, ANSWERED, PAUSED, RESUMED, FINISHED, ILLEGAL, THIN = range(9)
"""A block's status. Python turns WAITING (for a move) into ANSWERED, and PAUSED into RESUMED."""

THIN_AT = 3 * WIDTH // 4
"""With no more games than this, it pays to merge a block with others."""

WHOLE_WIN = 840
"""A win, in shares that divide evenly among any number of players."""

ROUNDS, ENDING, TRACE, GAME_ROWS = range(4)
SCORE, RANK, SHARE, FIRST_PART = range(4)
"""The rows of results: those for the game, then each of these for each seat."""
MOST_ROWS = GAME_ROWS + (FIRST_PART + MAX_SCORE_PARTS) * MAX_PLAYERS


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
    is_merged: bool
    """Whether it has games of other jobs. Each then has its own column, while its result is still to be recorded."""
    unrecorded: Mask
    columns: Words
    trace: Ints
    """A checksum of the moves so far."""
    luck: Luck
    event: Event
    minds: list[BotContext] = array(MAX_PLAYERS)
    state: Turn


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
    """The same, for phases before which a thin block is merged."""
    spares: Address
    """Blocks in which games wait for others that have the same seating and have come as far."""
    spare_count: int
    fields: Fields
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
            if block.status == FREE and not take_spare(context, block) and context.next_job < context.job_count:
                begin(context, block, at(Job, context.jobs, context.next_job))
                context.next_job += 1
            if block.status in (PLAYING, ANSWERED, RESUMED):
                block.status = play_on(context, block)
            if block.status == ILLEGAL:
                return
            if block.status == THIN:
                block.status = merge(context, block)
                continue
            if block.status != FINISHED or context.results == 0:
                break
            record_result(context, block)
            block.status = FREE


def spare_at(context: LoopContext, index: int) -> Block:
    return at(Block, context.spares + index * context.block_size)


def more_are_coming(context: LoopContext, block: Block) -> bool:
    """Whether the next job has this block's seating."""
    if context.next_job == context.job_count:
        return False
    differences = 0
    for seat in range(MAX_PLAYERS):
        differences |= block.job.seating[seat] ^ at(Job, context.jobs, context.next_job).seating[seat]
    return differences == 0


def is_thin(context: LoopContext, block: Block) -> bool:
    return count_live(block) <= THIN_AT and more_are_coming(context, block)


def merge(context: LoopContext, block: Block) -> int:
    """Fill a thin block from a spare, or else leave its games there. Returns its new status."""
    record_result(context, block)
    if not block.is_merged:
        block.is_merged, block.columns = True, as_words(lane_numbers()) + block.job.column
    keep_only(block, to_bits(block.state.live & block.unrecorded))
    for index in range(context.spare_count):
        spare = spare_at(context, index)
        if spare.status == FREE:
            copy_bytes(address_of(spare), address_of(block), context.block_size)
            return FREE
        if are_in_step(context.fields, address_of(block), address_of(spare)):
            fills = count_live(block) + count_live(spare) >= WIDTH
            target, source = (block, spare) if fills else (spare, block)
            room, games = to_bits(~target.state.live), to_bits(source.state.live)
            keep_only(source, move_lanes(context.fields, address_of(target), room, address_of(source), games))
            return RESUMED if fills else FREE
    return RESUMED


def count_live(block: Block) -> int:
    return count_bits(to_bits(block.state.live))


def keep_only(block: Block, games: int) -> None:
    block.unrecorded = as_words(games) >> lane_numbers() & 1 == 1
    block.state.live, block.state.moving = block.unrecorded, block.state.moving & block.unrecorded


def take_spare(context: LoopContext, block: Block) -> bool:
    """Go on with games that no more will join."""
    for index in range(context.spare_count):
        spare = spare_at(context, index)
        if spare.status != FREE and not more_are_coming(context, spare):
            copy_bytes(address_of(block), address_of(spare), context.block_size)
            block.status, spare.status = RESUMED if count_live(spare) else FREE, FREE
            if block.status != FREE:
                return True
    return False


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
    block.trace, block.status = 0, PAUSED if context.pause_at_start else PLAYING


def play_on(context: LoopContext, block: Block) -> int:
    """Play until the games end or something needs Python, and return the block's new status."""
    code, state, event = context.code, block.state, block.event
    resumed = block.status
    while state.seat != OVER:
        if state.seat == CHANCE:
            if context.pause_phases >> state.phase & 1 and resumed != RESUMED:
                return PAUSED
            if context.merge_phases >> state.phase & 1 and resumed != RESUMED and is_thin(context, block):
                return THIN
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
