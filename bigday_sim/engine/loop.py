"""The one play loop, compiled once for all games and all bots."""

from bigday_sim.core.lanes import anywhere, as_ints, as_words, count_bits, lane_numbers, to_bits, where
from bigday_sim.core.layout import Address, Ints, Mask, Short, Struct, array
from bigday_sim.core.luck import FOR_BOTS, FOR_DEALS, LOW_32, Luck, threefry
from bigday_sim.core.mind import Mind, seed_mind
from bigday_sim.core.pointers import address_of, at, call, copy_bytes, is_set, size_of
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
"""A table's status. Python turns WAITING (for a move) into ANSWERED, and PAUSED into RESUMED."""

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


class Table(Struct):
    """A block in play. It holds no pointer into itself, so a copy of it is a fork."""

    status: int
    job: Job
    trace: Ints
    """A checksum of the moves so far."""
    luck: Luck
    event: Event
    minds: list[Mind] = array(MAX_PLAYERS)
    state: Turn


class Forbidden(Struct):
    words: list[Short] = array(MAX_MOVES // MOVES_PER_WORD)


class Room(Struct):
    """Tables, the jobs that they work through, and where results go."""

    code: Code
    seed: int
    games_per_deal: int
    minds: Address
    tables: Address
    table_count: int
    table_size: int
    jobs: Address
    job_count: int
    next_job: int
    results: Address
    """0 to leave finished games on their tables."""
    columns: int
    parts: int
    pause_phases: int
    """A bit for each phase of chance before which a table pauses."""
    single_step: bool
    origin: Address
    """A state to go on from, in place of a new game. `origin_lane` says which of its games."""
    origin_lane: int
    stop: Address
    current: int
    decisions: int
    outcome: Outcome


class Cell(Struct):
    value: Ints


def table_at(room: Room, index: int) -> Table:
    return at(Table, room.tables + index * room.table_size)


def play_tables(room: Room) -> None:
    """Play every table as far as it goes without Python. A table that finishes takes the next job."""
    for index in range(room.table_count):
        room.current = index
        table = table_at(room, index)
        while not is_set(room.stop):
            if table.status == FREE and room.next_job < room.job_count:
                begin(room, table, at(Job, room.jobs, room.next_job))
                room.next_job += 1
            if table.status in (PLAYING, ANSWERED, RESUMED):
                table.status = play_on(room, table)
            if table.status == ILLEGAL:
                return
            if table.status != FINISHED or room.results == 0:
                break
            record_result(room, table)
            table.status = FREE


def record_standings(room: Room) -> None:
    for index in range(room.table_count):
        table = table_at(room, index)
        if table.status != FREE:
            record_result(room, table)


def begin(room: Room, table: Table, job: Job) -> None:
    copy_bytes(address_of(table.job), address_of(job), size_of(Job))
    seed_low, seed_high = room.seed & LOW_32, room.seed >> 32
    deals = as_words(lane_numbers()) * job.deal_step + job.first_deal
    table.luck.key[0], table.luck.key[1] = threefry(seed_low, seed_high, deals, FOR_DEALS)
    games = deals * room.games_per_deal + job.rotation
    for seat in range(room.code.players):
        mind = table.minds[seat]
        copy_bytes(address_of(mind), address_of(at(Mind, room.minds, job.seating[seat])), size_of(Mind))
        first, second = threefry(seed_low, seed_high, games, FOR_BOTS + seat)
        seed_mind(mind, first, second)

    if room.origin:
        call(room.code.spread, table.state, room.origin, room.origin_lane)
    else:
        for offset in range(0, room.code.state_size, size_of(Cell)):
            at(Cell, address_of(table.state) + offset).value = 0
        table.state.players, table.state.live = room.code.players, lane_numbers() < job.count
        call(room.code.start, table.state, room.code.rules)
    table.trace, table.status = 0, PLAYING


def play_on(room: Room, table: Table) -> int:
    """Play until the games end or something needs Python, and return the table's new status."""
    code, state, event = room.code, table.state, table.event
    resumed = table.status
    while state.seat != OVER:
        if state.seat == CHANCE:
            if room.pause_phases >> state.phase & 1 and resumed != RESUMED:
                return PAUSED
            call(code.draw, state, code.rules, table.luck, event)
        else:
            mind = table.minds[state.seat]
            if mind.forbidden:
                forbid(state, at(Forbidden, mind.forbidden))
            if mind.choose:
                call(mind.choose, state, code.rules, mind, event)
            elif resumed != ANSWERED:
                return WAITING
            move = event.values[0]
            if anywhere(state.moving & ~is_legal(state, move)):
                return ILLEGAL
            table.trace = where(state.moving, (table.trace ^ table.trace >> 7) * 25173 + move + 1, table.trace)
            room.decisions += count_bits(to_bits(state.moving))
        call(code.apply, state, code.rules, event)
        resumed = PLAYING
        if (room.single_step or is_set(room.stop)) and state.seat != OVER:
            return PLAYING
    return FINISHED


def forbid(state: Turn, forbidden: Forbidden) -> None:
    allowed = as_ints(0)
    for word in range(state.words):
        allowed |= state.legal[word] & ~forbidden.words[word]
    for word in range(state.words):
        state.legal[word] &= where(allowed != 0, ~forbidden.words[word], -1)


def record_result(room: Room, table: Table) -> None:
    outcome, players = room.outcome, room.code.players
    call(room.code.judge, table.state, room.code.rules, outcome)
    played, column = lane_numbers() < table.job.count, table.job.column
    put(room, ROUNDS, column, played, outcome.rounds)
    put(room, ENDING, column, played, outcome.ending)
    put(room, TRACE, column, played, table.trace)
    share = winners_share(outcome, players)
    for seat in range(players):
        row = GAME_ROWS + seat
        put(room, row + SCORE * players, column, played, outcome.score[seat])
        put(room, row + RANK * players, column, played, outcome.rank[seat])
        put(room, row + SHARE * players, column, played, where(outcome.rank[seat] == 0, share, 0))
        for part in range(room.parts):
            put(room, row + (FIRST_PART + part) * players, column, played, outcome.parts[seat][part])


def winners_share(outcome: Outcome, players: int) -> Ints:
    winners = as_ints(0)
    for seat in range(players):
        winners += outcome.rank[seat] == 0
    return WHOLE_WIN // winners


def put(room: Room, row: int, column: int, played: Mask, value: Ints) -> None:
    cell = at(Cell, room.results + 2 * (row * room.columns + column))
    cell.value = where(played, value, cell.value)
