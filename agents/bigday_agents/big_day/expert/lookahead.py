"""Tries every move on a copy of the sheet, and every face of a reroll. Compiled, on lanes."""

from bigday_agents.big_day.expert.features import (
    FEATURES,
    FIRST_OTHER,
    FIRST_TABLE,
    SHEET_FEATURES,
    Features,
    Field,
    describe_rest,
    describe_sheet,
    describe_table,
    survey,
)
from bigday_agents.big_day.expert.network import HIDDEN, Changes, Network, Sums, add_changes, value_of
from bigday_sim.compiler.lanes import anywhere, as_floats, as_ints, where
from bigday_sim.compiler.layout import Address, Floats, Ints, Mask, Single, Struct, array
from bigday_sim.compiler.pointers import address_of, at, copy_bytes, size_of
from bigday_sim.core.bot_context import BotContext
from bigday_sim.games.big_day.rounds import drafting
from bigday_sim.games.big_day.sheet import open_uses, rerolls_in_hand, use_die, uses_for_pips
from bigday_sim.games.big_day.state import CHAPEL, DICE, DISCARD, PARTY, REROLL, SERVICES, BigDay, PackedRules, Sheet

WORST = -1e9
TIE_BREAK = 1e-10
"""Times a habit, it settles a tie between like services and nothing else."""
REROLL_COST = 0.003
"""The value of keeping a further reroll, for planning past the first."""


class Sample(Struct):
    """One turn of self-play: the position that the player chose, for the trainer to learn from."""

    features: Features
    value: Floats
    played: Mask
    seat: int


class Lookahead(Struct):
    network: Network
    field: Field
    exploration: Single
    """In training, how far a player's habits pull it towards one area for a whole game."""
    samples: Address
    """In training, room for every turn of the longest game."""
    sample_count: int
    sheet: Sheet
    nothing: Features
    before: Features
    after: Features
    changes: Changes
    zeros: Sums
    base: Sums
    sums: Sums
    tables: list[Sums] = array(2)
    """For taking the higher and the lower die of a colour."""
    faces: list[list[Floats]] = array(2, 6)
    uses: list[Ints] = array(6)
    """For each face of a reroll, a bit for each use that it could take."""


def best_move(game: BigDay, rules: PackedRules, mind: BotContext) -> Ints:
    work = at(Lookahead, mind.memory)
    size_up(work, game, rules)
    best, best_value, best_liking = as_ints(0), as_floats(WORST), as_floats(WORST)
    for colour in range(3):
        if not anywhere(game.moving & (game.legal[2 * colour] | game.legal[2 * colour + 1] != 0)):
            continue
        for lower in range(game.offered):
            describe_table(work.after, game, as_ints(2 * colour + lower))
            add_features(
                work.tables[lower], work.zeros, work, work.nothing, range(FIRST_TABLE, FIRST_OTHER), game.moving
            )
        if anywhere(game.moving & (game.legal[2 * colour] & 1 << REROLL != 0)):
            value_faces(work, game, rules, colour)
        for lower in range(game.offered):
            die = 2 * colour + lower
            for use in range(REROLL + 1):
                legal = game.moving & (game.legal[die] & 1 << use != 0)
                if not anywhere(legal):
                    continue
                if use == REROLL:
                    value = reroll_value(work.faces[lower], rerolls_in_hand(game.sheets[game.player], rules))
                else:
                    imagine(work, game, rules, legal, colour, game.offer[die], use, 0)
                    value = value_of(work.network, work.sums, work.tables[lower])
                liking = value + exploration_bonus(work, mind, use)
                wins = legal & (liking > best_liking)
                best, best_liking = where(wins, 16 * die + use, best), where(wins, liking, best_liking)
                best_value = max(best_value, where(legal, value, WORST))
    if work.samples:
        note_sample(work, game, rules, best, best_value)
    return best


def add_features(target: Sums, start: Sums, work: Lookahead, old: Features, among: range, wanted: Mask) -> None:
    add_changes(target, start, work.network, work.after, old, among, wanted, work.changes)


def size_up(work: Lookahead, game: BigDay, rules: PackedRules) -> None:
    """What all of this turn's moves have in common."""
    survey(work.field, game, rules)
    describe_rest(work.after, game, rules, work.field)
    for unit in range(HIDDEN):
        work.base.units[unit] = work.network.biases[unit]
    add_features(work.base, work.base, work, work.nothing, range(FIRST_OTHER, FEATURES), game.moving)
    try_die(work, game, rules, as_ints(0), as_ints(0), as_ints(DISCARD), 0)
    add_features(work.base, work.base, work, work.nothing, range(SHEET_FEATURES), game.moving)
    copy_bytes(address_of(work.before), address_of(work.after), size_of(Features))


def try_die(
    work: Lookahead, game: BigDay, rules: PackedRules, colour: Ints, pips: Ints, use: Ints, rerolls: int
) -> None:
    copy_bytes(address_of(work.sheet), address_of(game.sheets[game.player]), size_of(Sheet))
    work.sheet.rerolls_used += rerolls
    use_die(work.sheet, rules, colour, pips, use)
    describe_sheet(work.after, work.sheet, game, rules, work.field)


def imagine(
    work: Lookahead, game: BigDay, rules: PackedRules, legal: Mask, colour: int, pips: Ints, use: int, rerolls: int
) -> None:
    try_die(work, game, rules, as_ints(colour), pips, where(legal, use, DISCARD), rerolls)
    add_features(work.sums, work.base, work, work.before, range(SHEET_FEATURES), legal)


def value_faces(work: Lookahead, game: BigDay, rules: PackedRules, colour: int) -> None:
    """The best that each face would bring, after rerolling either die of this colour."""
    sheet, may = game.sheets[game.player], game.moving & (game.legal[2 * colour] & 1 << REROLL != 0)
    room = open_uses(sheet, rules, colour)
    for face in range(6):
        uses = uses_for_pips(sheet, room, as_ints(face + 1))
        work.uses[face] = where(may, where(uses != 0, uses, 1 << DISCARD), 0)
        work.faces[0][face] = work.faces[1][face] = WORST
    for use in range(DISCARD + 1):
        for face in range(6):
            legal = work.uses[face] & 1 << use != 0
            if anywhere(legal):
                if use != PARTY or face == 0:  # any die that joins the party does what a 1 does
                    imagine(work, game, rules, legal, colour, as_ints(face + 1), use, 1)
                for lower in range(game.offered):
                    value = where(legal, value_of(work.network, work.sums, work.tables[lower]), WORST)
                    work.faces[lower][face] = max(work.faces[lower][face], value)


def reroll_value(faces: list[Floats], rerolls: Ints) -> Floats:
    """A poor face can be rolled again, while rerolls last."""
    value = as_floats(WORST)
    for attempt in range(3):
        total = as_floats(0)
        for face in range(6):
            total += max(faces[face], value - REROLL_COST)
        value = where(rerolls > attempt, total / 6, value)
    return value


def exploration_bonus(work: Lookahead, mind: BotContext, use: int) -> Floats:
    tie_break = mind.habits[use % SERVICES] * TIE_BREAK
    return tie_break + mind.habits[max(use - CHAPEL + 1, 0)] * work.exploration if use < DISCARD else as_floats(0)


def note_sample(work: Lookahead, game: BigDay, rules: PackedRules, move: Ints, value: Floats) -> None:
    work.sample_count += game.attempt == 0
    sample, pips = at(Sample, work.samples, work.sample_count - 1), as_ints(0)
    for die in range(DICE):
        pips = where(move >> 4 == die, game.offer[die], pips)
    try_die(work, game, rules, move >> 5, pips, move & 15, 0)
    describe_table(work.after, game, move >> 4)
    for feature in range(FEATURES):
        sample.features.values[feature] = where(
            game.moving, work.after.values[feature], sample.features.values[feature]
        )
    sample.value = where(game.moving, value, sample.value)
    sample.played, sample.seat = drafting(game), game.player
