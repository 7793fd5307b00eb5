"""Scores and tie-breaks. Compiled, on lanes. Scores are in half points, for `money_rounding = "exact"`."""

from bigday_sim.compiler.lanes import anywhere, as_floats, as_ints, where
from bigday_sim.compiler.layout import Ints
from bigday_sim.compiler.pointers import out_of_line
from bigday_sim.core.turn import Outcome
from bigday_sim.games.big_day.state import BOXES, MAX_SCORE, PINK, SERVICES, BigDay, PackedRules, Sheet

PARTS = ("services", "chapel", "party", "money rows", "unspent", "cards")


def score_parts(sheet: Sheet, rules: PackedRules) -> tuple[Ints, Ints, Ints, Ints, Ints, Ints]:
    services, party = as_ints(0), as_ints(0)
    for service in range(SERVICES):
        services += where(sheet.boxes[service] == BOXES, sheet.paid[service], 0)
    for side in range(2):
        party += where(sheet.party[side] == rules.party[side].circles, rules.party[side].points, 0)
    chapel, money_rows = rules.chapel[PINK].points[sheet.chapel_rows], rules.money.points[sheet.money_rows]
    unspent = where(rules.exact_halves, sheet.money, 2 * ((sheet.money + rules.rounds_up) >> 1))
    return 2 * services, 2 * chapel, 2 * party, 2 * money_rows, unspent, 2 * sheet.card_points


def half_points(sheet: Sheet, rules: PackedRules) -> Ints:
    services, chapel, party, money_rows, unspent, cards = score_parts(sheet, rules)
    return services + chapel + party + money_rows + unspent + cards


def whole_score(sheet: Sheet, rules: PackedRules) -> Ints:
    return half_points(sheet, rules) >> 1


def check_scores(game: BigDay, rules: PackedRules) -> None:
    """It follows every change of a score, so that neither a formula nor a result reads one that has overflowed."""
    if rules.score_limit:
        note_overflow(game, rules)
        if anywhere(game.overflowed):
            raise OverflowError


@out_of_line
def note_overflow(game: BigDay, rules: PackedRules) -> None:
    lowest, highest, largest_part = as_floats(MAX_SCORE), as_floats(-MAX_SCORE), as_ints(0)
    for seat in range(game.players):
        sheet = game.sheets[seat]
        chapel, money_rows = rules.chapel[PINK].points[sheet.chapel_rows], rules.money.points[sheet.money_rows]
        largest_part = max(max(largest_part, abs(sheet.card_points)), max(abs(chapel), abs(money_rows)))
        score = as_floats(0)
        for part in score_parts(sheet, rules):
            score += part >> 1
        lowest, highest = min(lowest, score), max(highest, score)
    too_far = (max(highest, -lowest) > rules.score_limit) | (highest - lowest > MAX_SCORE) | (largest_part > MAX_SCORE)
    game.overflowed = game.live & too_far


def judge(game: BigDay, rules: PackedRules, outcome: Outcome) -> None:
    outcome.rounds, outcome.ending = game.rolls, game.ending
    for seat in range(game.players):
        parts = score_parts(game.sheets[seat], rules)
        outcome.score[seat], outcome.rank[seat] = 0, 0
        for part in range(len(PARTS)):
            outcome.parts[seat][part] = parts[part]
            outcome.score[seat] += parts[part]
    for seat in range(game.players):
        for rival in range(seat):
            lead = outcome.score[seat] - outcome.score[rival]
            if anywhere(lead == 0):
                lead = unless_level(lead, tie_break(game.sheets[seat], game.sheets[rival]))
            outcome.rank[seat] += lead < 0
            outcome.rank[rival] += lead > 0


def tie_break(mine: Sheet, theirs: Sheet) -> Ints:
    """Most unspent money, most total money, the best of each service in turn, the fullest chapel."""
    lead = unless_level(mine.money - theirs.money, mine.total_money - theirs.total_money)
    for service in range(SERVICES):
        lead = unless_level(lead, mine.paid[service] - theirs.paid[service])
    return unless_level(lead, mine.all_guests - theirs.all_guests)


def unless_level(lead: Ints, next_lead: Ints) -> Ints:
    return where(lead != 0, lead, next_lead)
