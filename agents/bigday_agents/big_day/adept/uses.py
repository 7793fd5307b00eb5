"""What each use of a die is worth: a few amounts, times the network's prices. Compiled, on lanes."""

from typing import Any

from bigday_agents.big_day.adept import prices
from bigday_agents.big_day.adept.position import clamp
from bigday_agents.big_day.adept.workspace import (
    ANY_FACE,
    BANKING,
    FACES,
    GUESTS,
    JOINING,
    MEMBERS,
    SEATING,
    TOTAL_MONEY,
    UNSPENT,
    Workspace,
)
from bigday_agents.learning.log import Choice, consider, no_choice, note, term
from bigday_sim.compiler.lanes import anywhere, as_ints, lowest_bit, where
from bigday_sim.compiler.layout import Ints, Mask, Struct, array
from bigday_sim.compiler.pointers import local
from bigday_sim.games.big_day.draft import choices
from bigday_sim.games.big_day.sheet import ANY_SERVICE, uses_for_pips
from bigday_sim.games.big_day.state import CHAPEL, DISCARD, GREEN, MONEY, PARTY, PARTY_PIPS, PINK, PackedRules, Sheet

MOST_MODIFIED = 15


class Faces(Struct):
    """For each number of one colour: its legal uses, and the best so far."""

    legal: list[Ints] = array(FACES)
    worth: list[Ints] = array(FACES)
    use: list[Ints] = array(FACES)


def best_use(
    log: Any,
    work: Workspace,
    sheet: Sheet,
    rules: PackedRules,
    die: int,
    pips: Ints,
    face: int,
    legal: Ints,
    best: Choice,
    extra: Ints,
) -> Choice:
    """`best`, or a better one among the `legal` uses of a die. `extra` is added to the worth of each.

    `face` is the die's place among the goals' gains, or ANY_FACE if that differs from game to game."""
    colour, move = die >> 1, 16 * die
    if colour == GREEN:
        worth = for_money(log, work, sheet, rules, pips) + for_goals(log, work, BANKING, pips, face) + extra
        best = consider(log, best, worth, move + MONEY, legal & 1 << MONEY != 0)
    else:
        left = rules.services_of[colour] + 0
        while left:
            service, left = lowest_bit(left), left & (left - 1)
            worth = (
                for_service(log, work, sheet, rules, service, pips) + for_goals(log, work, service, pips, face) + extra
            )
            best = consider(log, best, worth, move + service, legal & 1 << service != 0)
        worth = for_chapel(log, work, sheet, rules, colour, pips) + extra
        worth += for_goals(log, work, SEATING + colour, pips, face)
        best = consider(log, best, worth, move + CHAPEL, legal & 1 << CHAPEL != 0)
        worth = work.base[JOINING + colour] if log is None else for_party(log, work, sheet, rules, colour)
        best = consider(log, best, worth + extra, move + PARTY, legal & 1 << PARTY != 0)
    if log is None or anywhere(legal & 1 << DISCARD != 0):
        worth = (work.idle if log is None else for_card(log, work, as_ints(0))) + extra
        best = consider(log, best, worth, move + DISCARD, legal & 1 << DISCARD != 0)
    return best


def best_use_of_each_face(work: Workspace, sheet: Sheet, rules: PackedRules, room: Ints, colour: int) -> None:
    """As `best_use`. The faces are the inner loop, so they share all that does not depend on the die's number."""
    faces = local(Faces)
    for face in range(FACES):
        faces.legal[face] = legal_uses(work, sheet, room, colour, as_ints(face + 1))
        faces.worth[face], faces.use[face] = no_choice()
    if colour == GREEN:
        for face in range(FACES):
            pips = as_ints(face + 1)
            worth = for_money(None, work, sheet, rules, pips) + for_goals(None, work, BANKING, pips, face)
            offer(faces, face, MONEY, worth)
    else:
        left = rules.services_of[colour] + 0
        while left:
            service, left = lowest_bit(left), left & (left - 1)
            for face in range(FACES):
                pips = as_ints(face + 1)
                worth = for_service(None, work, sheet, rules, service, pips) + for_goals(
                    None, work, service, pips, face
                )
                offer(faces, face, service, worth)
        for face in range(FACES):
            pips = as_ints(face + 1)
            worth = for_chapel(None, work, sheet, rules, colour, pips)
            offer(faces, face, CHAPEL, worth + for_goals(None, work, SEATING + colour, pips, face))
        for face in range(PARTY_PIPS):
            offer(faces, face, PARTY, work.base[JOINING + colour])
    for face in range(FACES):
        offer(faces, face, DISCARD, work.idle)
        work.face_worth[colour][face], work.face_use[colour][face] = faces.worth[face], faces.use[face]


def offer(faces: Faces, face: int, use: int, worth: Ints) -> None:
    best, is_legal = Choice(faces.worth[face], faces.use[face]), faces.legal[face] & 1 << use != 0
    faces.worth[face], faces.use[face] = consider(None, best, worth, as_ints(use), is_legal)


def legal_uses(work: Workspace, sheet: Sheet, room: Ints, colour: int, pips: Ints) -> Ints:
    if not work.heeded or colour == GREEN:
        return choices(sheet, room, pips, 1 << DISCARD)
    can_pay = with_modifiers(work.costs[colour], pips) <= sheet.money
    legal = uses_for_pips(sheet, room & ~ANY_SERVICE, pips) | where(can_pay, room & ANY_SERVICE, 0)
    return where(legal != 0, legal, 1 << DISCARD)


def for_service(log: Any, work: Workspace, sheet: Sheet, rules: PackedRules, service: int, pips: Ints) -> Ints:
    if log is not None:
        service_base(log, work, sheet, rules, service)
        service_slope(log, work, sheet, service, pips)
    worth = work.base[service] + work.slope[service] * pips + for_card(log, work, work.helps[service] * pips)
    worth += for_service_race(log, work, work.over[service] + pips, work.to_come[service])
    if work.heeded:
        cost = with_modifiers(work.costs[rules.service_colour[service]], pips)
        worth += term(log, work, prices.DOLLAR, pips - cost)
    if work.is_ending:
        worth += for_ending(log, work, sheet, sheet.boxes[service] == 2, 2 * sheet.paid[service] + pips)
    return worth


def with_modifiers(by_face: list[Ints], pips: Ints) -> Ints:
    """It is held to a size that no move's worth overflows with."""
    found = by_face[0]
    for face in range(1, FACES):
        found = where(pips > face, by_face[face], found)
    return min(found, MOST_MODIFIED)


def service_base(log: Any, work: Workspace, sheet: Sheet, rules: PackedRules, service: int) -> Ints:
    boxes, paid, stake = sheet.boxes[service], sheet.paid[service], work.to_come[service]
    return (
        term(log, work, prices.SERVICE, 1)
        + term(log, work, prices.SECOND_BOX, boxes == 1)
        + term(log, work, prices.THIRD_BOX, boxes == 2)
        + term(log, work, prices.PAID_IN_ONE, where(boxes == 1, paid, 0))
        + term(log, work, prices.PAID_IN_TWO, where(boxes == 2, paid, 0))
        + term(log, work, prices.ANOTHER_BEGUN, where(boxes == 0, work.begun[rules.service_colour[service]], 0))
        + for_service_race(log, work, work.over[service], -stake)
    )


def service_slope(log: Any, work: Workspace, sheet: Sheet, service: int, pips: Ints) -> Ints:
    return term(log, work, prices.SERVICE_PIP, pips) + term(
        log, work, prices.THIRD_BOX_PIP, where(sheet.boxes[service] == 2, pips, 0)
    )


def for_service_race(log: Any, work: Workspace, over: Ints, stake: Ints) -> Ints:
    lead, margin = clamp(over, 1), clamp(over, 6)
    note(log, prices.SERVICE_LEAD, lead * stake)
    note(log, prices.SERVICE_MARGIN, margin * stake)
    return (work.prices[prices.SERVICE_LEAD] * lead + work.prices[prices.SERVICE_MARGIN] * margin) * stake


def for_race(log: Any, work: Workspace, race: int, gain: Ints) -> Ints:
    change = clamp(work.over[race] + gain, 1) - clamp(work.over[race], 1)
    return term(log, work, prices.OTHER_LEAD, change * work.to_come[race])


def for_chapel(log: Any, work: Workspace, sheet: Sheet, rules: PackedRules, side: int, pips: Ints) -> Ints:
    mine, theirs = work.needed[side], work.needed[1 - side]
    coming = with_modifiers(work.yields[side], pips) if work.heeded else pips
    guests, fills = min(coming, rules.chapel[side].circles - sheet.guests[side]), (coming >= mine) & (mine > 0)
    completes = fills & (theirs <= 0)
    worth = (
        term(log, work, prices.CHAPEL, 1)
        + term(log, work, prices.GUEST, guests)
        + term(log, work, prices.GUEST_FOR_ROW, min(coming, max(mine, 0)))
        + term(log, work, prices.MATCHED_GUEST, min(coming, max(mine - theirs, 0)))
        + term(log, work, prices.SIDE_FULL, fills)
        + term(log, work, prices.CHAPEL_ROW, completes)
    )
    if work.is_ending:
        points = rules.chapel[PINK].points
        worth += for_ending(
            log, work, sheet, completes, 2 * (points[sheet.chapel_rows + 1] - points[sheet.chapel_rows])
        )
    worth += for_card(log, work, work.helps[SEATING + side] * guests) + for_race(log, work, GUESTS, guests)
    return worth


def for_party(log: Any, work: Workspace, sheet: Sheet, rules: PackedRules, side: int) -> Ints:
    left, one = rules.party[side].circles - sheet.party[side], as_ints(1)
    return (
        term(log, work, prices.PARTY, 1)
        + term(log, work, prices.LAST_CIRCLE, left == 1)
        + term(log, work, prices.TWO_CIRCLES, left == 2)
        + term(log, work, prices.THREE_CIRCLES, left == 3)
        + for_ending(log, work, sheet, left == 1, 2 * rules.party[side].points * one)
        + for_card(log, work, work.helps[JOINING + side])
        + for_race(log, work, MEMBERS, one)
        + for_goals(log, work, JOINING + side, one, 0)
    )


def for_money(log: Any, work: Workspace, sheet: Sheet, rules: PackedRules, pips: Ints) -> Ints:
    coming = with_modifiers(work.yields[GREEN], pips) if work.heeded else pips
    dollars, completes = min(coming, rules.money.circles - sheet.total_money), coming >= work.to_money_row
    worth = (
        term(log, work, prices.MONEY, 1)
        + term(log, work, prices.DOLLAR, dollars)
        + term(log, work, prices.NEW_REROLL, dollars >= work.to_reroll)
        + term(log, work, prices.MONEY_ROW, completes)
    )
    if work.is_ending:
        points = rules.money.points[sheet.money_rows + 1] - rules.money.points[sheet.money_rows]
        worth += for_ending(log, work, sheet, completes, 2 * points + dollars)
    worth += for_race(log, work, UNSPENT, dollars) + for_race(log, work, TOTAL_MONEY, dollars)
    return worth + for_card(log, work, work.helps[BANKING] * dollars)


def for_card(log: Any, work: Workspace, gain: Ints) -> Ints:
    """Of the player's place on the face-up card, after a gain in standing. These prices hold the stakes already."""
    lead = work.lead + gain
    margin, is_last = clamp(lead, 6), work.over_last + gain <= 0
    note(log, prices.LEVEL, where(lead >= 0, work.prize, 0))
    note(log, prices.AHEAD, where(lead > 0, work.prize, 0))
    note(log, prices.MARGIN, margin * work.prize)
    note(log, prices.NOT_LAST, where(is_last, 0, work.loss))
    worth = work.prices[prices.MARGIN] * margin + where(is_last, 0, work.prices[prices.NOT_LAST])
    return worth + where(lead >= 0, work.prices[prices.LEVEL], 0) + where(lead > 0, work.prices[prices.AHEAD], 0)


def for_ending(log: Any, work: Workspace, sheet: Sheet, earns_heart: Mask, half_points: Ints) -> Ints:
    ends = earns_heart & (sheet.empty_hearts == 1)
    return term(log, work, prices.ENDS_AHEAD, where(ends, clamp(work.score_lead + half_points + 4, 2), 0))


def for_goals(log: Any, work: Workspace, action: int, pips: Ints, face: int) -> Ints:
    if not work.weigh_goals:
        return as_ints(0)
    of_card, of_objectives = work.gains[0].by_action[action], work.gains[1].by_action[action]
    if face != ANY_FACE:
        return goal_terms(log, work, of_card[face], of_objectives[face])
    card, objectives = as_ints(0), as_ints(0)
    for each in range(FACES):
        card, objectives = where(pips > each, of_card[each], card), where(pips > each, of_objectives[each], objectives)
    return goal_terms(log, work, card, objectives)


def goal_terms(log: Any, work: Workspace, card: Ints, objectives: Ints) -> Ints:
    return term(log, work, prices.CARD_GOAL, card) + term(log, work, prices.OBJECTIVES, objectives)
