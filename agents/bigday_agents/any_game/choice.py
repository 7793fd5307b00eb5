"""Choosing a move: try each, and take the one whose afterstate the network values most. Compiled once, for all games.

Where there are many legal moves, a second network first picks a few at a glance. So a decision takes time in
proportion to the deck, and not to its square.
"""

from bigday_agents.any_game.glimpses import HIGHEST_ROLL, LOWEST_ROLL, Summary, Trials
from bigday_agents.any_game.network import Head, Row, SecondRow, add_rows, dot, exponential, logistic, output, rectify
from bigday_agents.any_game.reading import Index, Reader, Term, add_term, note_changes
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import in_lane, lowest_bit, to_bits
from bigday_sim.compiler.layout import Address, Int32, Single, Struct, array
from bigday_sim.compiler.pointers import address_of, at, by_lane, call, copy_bytes, local, out_of_line, size_of
from bigday_sim.core.bot_context import BotContext, random_words
from bigday_sim.core.luck import LOW_32, nth_word, scale
from bigday_sim.core.turn import MAX_MOVES, MAX_PLAYERS, MOVES_PER_WORD, Event, Turn

MOST_TRIED, SHORT_LIST = 12, 7
"""While it learns: with more legal moves than the first, only as many as the second are tried."""
MOST_TRIED_IN_PLAY = 16
STALLED_ODDS = 8
NO_SLIP, NO_HABIT = -1, -1
FOR_THE_SHORT_LIST, FOR_THE_LAST_PLACE, FOR_SLIPS, FOR_THE_ALBUM = range(MAX_MOVES, 5 * MAX_MOVES, MAX_MOVES)
"""Where each purpose's random words start in a decision's stream."""
NOISE_BITS = 10
WORST = -1e30
BY_SEAT = MAX_PLAYERS


class Decision(Struct):
    """Its terms are those of the position, then those of the move that was made, then one for each legal move,
    whose amount is how likely that move was."""

    trajectory: Int32
    """A number for its game and its seat."""
    position_terms: Int32
    move_terms: Int32
    legal_terms: Int32
    """0 unless the moves were looked over at a glance."""
    first_term: Int32
    banked: Single
    """The part of the move's worth that was in its score already."""
    worth: Single
    usual_worth: Single
    """The mean over the moves that it might have made, when it follows no habit."""
    target: Single


class Log(Struct):
    """The decisions of self-play, to learn from."""

    decisions: Address
    decision_count: int
    most_decisions: int
    terms: Address
    term_count: int
    most_terms: int
    first_block: Address
    block_size: int
    first_game: int


class Work(Struct):
    """What has been done so far. It stands in for the time taken, so that learning does not depend on the clock."""

    decisions: int
    trials: int
    terms: int


class Option(Struct):
    move: int
    row: int
    glance: float
    priority: float
    worth: float
    share: float


class Player(Struct):
    look: Address
    try_move: Address
    trials: Trials
    games_offset: int
    game_size: int
    steps_offset: int
    blank: Address
    """A glimpse of zeros."""
    readers: list[Reader] = array(BY_SEAT)
    move_rows: Address
    """By seat and then by move."""
    move_count: int
    rules_row: int
    value_table: Address
    glance_table: Address
    """0 if every move is to be tried."""
    for_points: bool
    point_worth: float
    """0 unless the visible score is counted as banked."""
    temperature: float
    habit_strength: float
    glance_weight: float
    probe_odds: int
    """In one game of self-play in this many, a seat probes: it has habits, and makes some moves at random. Only that
    seat learns from such a game, since the others would take its slips for bluffs."""
    slip_share: float
    patience: int
    """After this many steps of a game, one move in STALLED_ODDS is random, so that it cannot go round in a circle."""
    noise: list[Single] = array(1 << NOISE_BITS)
    """Quantiles of the Gumbel distribution: the best of noisy worths is then a draw from their softmax."""
    log: Address
    """0 unless it is learning."""
    album: Address
    """A log that is kept for many rounds, with a share of the decisions."""
    album_share: float
    work: Work
    terms: Address
    """Room for the terms of a decision, which start with those of its position."""
    spare_terms: Address
    position_terms: int
    zeros: Row
    sums: Row
    option_count: int
    options: list[Option] = array(MAX_MOVES)


class StepCount(Struct):
    value: Int32


def decide(player: Player, block: Turn, mind: BotContext, event: Event) -> None:
    keys, lanes = random_words(mind), to_bits(block.moving)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        habit = by_lane(mind.habits)[0][lane] << 16 | by_lane(mind.habits)[1][lane] & 0xFFFF
        by_lane(event.values)[0][lane] = _choose(player, block, lane, in_lane(keys, lane), habit & 0xFFFFFFFF)


def note_example(player: Player, block: Turn, event: Event) -> None:
    """Log another bot's moves, for the glance to imitate."""
    lanes = to_bits(block.moving)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        if _list_options(player, block, lane) > 1:
            _read_position(player, block, lane, 0)
            decision = local(Decision)
            decision.move_terms, decision.legal_terms = 0, player.option_count
            for index in range(player.option_count):
                player.options[index].share = player.options[index].move == by_lane(event.values)[0][lane]
            _write_down(player, at(Log, player.log), block, lane, decision)


def _choose(player: Player, block: Turn, lane: int, key: int, habit: int) -> int:
    count = _list_options(player, block, lane)
    is_stalled = at(StepCount, address_of(block) + player.steps_offset, lane).value > player.patience
    if count <= 1 or (is_stalled and key % STALLED_ODDS == 0):
        return player.options[scale(key, count)].move
    _read_position(player, block, lane, key)
    prober = _game_number(player, block, lane) % (player.probe_odds * block.players) if player.log else block.players
    habit = habit if prober == block.seat else NO_HABIT
    has_too_many = player.glance_table != 0 and count > (MOST_TRIED if player.log else MOST_TRIED_IN_PLAY)
    if has_too_many or player.glance_weight:
        _glance(player)
    if has_too_many:
        count = SHORT_LIST if player.log else MOST_TRIED_IN_PLAY
        _short_list(player, count, key, habit)
    add_rows(player.sums, player.zeros, player.value_table, player.terms, player.position_terms)
    slips = prober == block.seat and nth_word(key, FOR_SLIPS) < player.slip_share * LOW_32
    decision = local(Decision)
    move = _best_tried(player, count, key, habit, decision, scale(key, count) if slips else NO_SLIP)
    if player.log:
        decision.usual_worth = _share_out(player, count)
        decision.legal_terms = player.option_count if has_too_many or player.glance_weight else 0
        if prober == block.seat or prober >= block.players:
            _write_down(player, at(Log, player.log), block, lane, decision)
        if prober != block.seat and nth_word(key, FOR_THE_ALBUM) < player.album_share * LOW_32:
            decision.move_terms, decision.legal_terms = 0, player.option_count
            _write_down(player, at(Log, player.album), block, lane, decision)
    return move


def _list_options(player: Player, block: Turn, lane: int) -> int:
    count = 0
    for word in range(block.words):
        bits = by_lane(block.legal)[word][lane] & 0xFFFF
        while bits:
            option = player.options[count]
            option.move, option.glance, option.share = word * MOVES_PER_WORD + lowest_bit(bits), 0.0, 0.0
            option.row = _row_of(player, block.seat, option.move)
            bits &= bits - 1
            count += 1
    player.option_count = count
    return count


def _row_of(player: Player, seat: int, move: int) -> int:
    return at(Index, player.move_rows, seat * player.move_count + move).value


@out_of_line
def _read_position(player: Player, block: Turn, lane: int, key: int) -> None:
    call(player.look, player.trials, address_of(block) + player.games_offset + lane * player.game_size, key)
    count = note_changes(player.readers[block.seat], player.blank, player.trials.before, 1.0, player.terms)
    player.position_terms = add_term(player.terms, count, player.rules_row, 1.0)
    player.work.decisions += 1
    player.work.terms += count


def _glance(player: Player) -> None:
    add_rows(player.sums, player.zeros, player.glance_table, player.terms, player.position_terms)
    rectify(player.sums)
    for index in range(player.option_count):
        option = player.options[index]
        option.glance = dot(player.sums, at(Row, player.glance_table, option.row))
    player.work.terms += player.position_terms + player.option_count


def _short_list(player: Player, length: int, key: int, habit: int) -> None:
    """Bring the likeliest options to the front. While it learns it samples them, and takes the last by chance alone."""
    options, count = player.options, player.option_count
    for index in range(count):
        option = options[index]
        option.priority = option.glance
        if player.log:
            option.priority += _noise(player, key, FOR_THE_SHORT_LIST + index) + _preference(player, habit, option.move)
    for place in range(length):
        best = place
        for index in range(place + 1, count):
            if options[index].priority > options[best].priority:
                best = index
        if player.log and place == length - 1:
            best = place + scale(nth_word(key, FOR_THE_LAST_PLACE + 1), count - place)
        _swap(options[place], options[best])


def _swap(first: Option, second: Option) -> None:
    first.move, second.move = second.move, first.move
    first.row, second.row = second.row, first.row
    first.glance, second.glance = second.glance, first.glance
    first.priority, second.priority = second.priority, first.priority


def _best_tried(player: Player, count: int, key: int, habit: int, decision: Decision, slip: int) -> int:
    """The terms of the move that it picks are left after those of the position."""
    chosen, highest = 0, WORST
    sums, second = local(Row), local(SecondRow)
    for index in range(count):
        option = player.options[index]
        terms = _try(player, option)
        add_rows(sums, player.sums, player.value_table, player.spare_terms, terms)
        value = output(at(Head, player.value_table), sums, second)
        banked = at(Summary, player.trials.after).scores[0] * player.point_worth
        worth = banked + value if player.for_points else logistic(value)
        whim = _noise(player, key, index) + _preference(player, habit, option.move)
        appeal = worth + player.temperature * (whim + player.glance_weight * option.glance)
        option.worth = worth
        if index == slip or (slip == NO_SLIP and (appeal > highest or index == 0)):
            chosen, highest = option.move, appeal
            decision.worth, decision.banked, decision.move_terms = worth, banked, terms
            if player.log:
                kept = address_of(at(Term, player.terms, player.position_terms))
                copy_bytes(kept, player.spare_terms, terms * size_of(Term))
    return chosen


def _share_out(player: Player, count: int) -> float:
    """Note how likely each move that was tried is, and return their mean worth."""
    options, highest, total, mean = player.options, WORST, 0.0, 0.0
    for index in range(count):
        options[index].share = options[index].worth / player.temperature + player.glance_weight * options[index].glance
        highest = max(highest, options[index].share)
    for index in range(count):
        options[index].share = exponential(options[index].share - highest)
        total += options[index].share
    for index in range(count):
        options[index].share /= total
        mean += options[index].share * options[index].worth
    return mean


def _try(player: Player, option: Option) -> int:
    """Write the terms that lead to the move's afterstate, and count them."""
    trials, terms = player.trials, player.spare_terms
    reader = player.readers[trials.seat]
    call(player.try_move, trials, option.move, HIGHEST_ROLL)
    rolls_dice = at(Summary, trials.after).dice_rolled != 0
    count = note_changes(reader, trials.before, trials.after, 0.5 if rolls_dice else 1.0, terms)
    if rolls_dice:
        call(player.try_move, trials, option.move, LOWEST_ROLL)
        count += note_changes(reader, trials.before, trials.after, 0.5, address_of(at(Term, terms, count)))
    player.work.trials += 2 if rolls_dice else 1
    player.work.terms += count
    return add_term(terms, count, option.row, 1.0)


def _noise(player: Player, key: int, number: int) -> float:
    return player.noise[nth_word(key, number + 1) >> 32 - NOISE_BITS]


def _preference(player: Player, habit: int, move: int) -> float:
    """A seat that probes likes or dislikes each move all game long. That finds plans of many steps,
    which one odd move at a time would miss."""
    if habit == NO_HABIT:
        return 0.0
    return player.habit_strength * (1 << (habit >> 2 & 3)) * _noise(player, habit, move)


def _game_number(player: Player, block: Turn, lane: int) -> int:
    """Among the games of the log."""
    log = at(Log, player.log)
    return log.first_game + (address_of(block) - log.first_block) // log.block_size * WIDTH + lane


@out_of_line
def _write_down(player: Player, log: Log, block: Turn, lane: int, decision: Decision) -> None:
    count = player.position_terms + decision.move_terms
    if log.decision_count == log.most_decisions or log.term_count + count + decision.legal_terms > log.most_terms:
        log.most_decisions = log.decision_count
        return
    decision.trajectory = _game_number(player, block, lane) * block.players + block.seat
    decision.first_term, decision.position_terms = log.term_count, player.position_terms
    copy_bytes(address_of(at(Decision, log.decisions, log.decision_count)), address_of(decision), size_of(Decision))
    copy_bytes(address_of(at(Term, log.terms, log.term_count)), player.terms, count * size_of(Term))
    log.decision_count += 1
    log.term_count += count
    for index in range(decision.legal_terms):
        log.term_count = add_term(log.terms, log.term_count, player.options[index].row, player.options[index].share)
