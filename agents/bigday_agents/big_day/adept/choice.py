"""Choosing among the dice, their uses, rerolls and nudges. Compiled, on lanes."""

from typing import Any

from bigday_agents.big_day.adept import prices
from bigday_agents.big_day.adept.position import clamp
from bigday_agents.big_day.adept.uses import (
    best_use,
    best_use_of_each_face,
    for_card,
    for_party,
    goal_terms,
    legal_uses,
    service_base,
    service_slope,
)
from bigday_agents.big_day.adept.workspace import ANY_FACE, BANKING, FACES, JOINING, SEATING, Workspace
from bigday_agents.learning.log import (
    GO_ON,
    Choice,
    Log,
    begin_decision,
    consider,
    drop_terms,
    end_decision,
    no_choice,
    share_terms,
    term,
)
from bigday_agents.learning.network import find_prices
from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints, Mask, Struct, array
from bigday_sim.compiler.pointers import at, call, local
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.turn import is_legal
from bigday_sim.engine.loop import Forbidden
from bigday_sim.games.big_day.card_moves import are_open
from bigday_sim.games.big_day.rounds import drafting
from bigday_sim.games.big_day.state import (
    DICE,
    DOWN,
    GREEN,
    LAST_DIE,
    PASS,
    PINK,
    REROLL,
    SERVICES,
    UP,
    BigDay,
    Field,
    PackedRules,
)

MOST_OPTIONS = DICE * (SERVICES + 5)
WORTH_BITS = 6
"""A worth is shifted by this much to serve as an amount."""


class Dice(Struct):
    """Of the best use of each."""

    worth: list[Ints] = array(DICE)


def best_move(game: BigDay, rules: PackedRules, mind: BotContext) -> Ints:
    work, answer = at(Workspace, mind.memory), local(Field)
    if not (game.attempt and keeps_prices(work, game) and mind.ticket and mind.ticket == work.ticket):
        call(work.describe, work, game, rules, game.player)
        call(work.appraise, work, game, rules, mind)
        mind.ticket = work.ticket = work.ticket + 1
    elif work.judging:
        call(work.describe, work, game, rules, game.player)
    if work.log:
        call(work.explore, game, rules, mind, answer)
        return answer.value
    move = card_move(work, game, rules)
    undecided = game.moving & (move == GO_ON)
    for attempt in range(2):  # the tables of best uses know nothing of moves that a study has struck out
        if not anywhere(undecided):
            break
        move = where(undecided, choose(None, work, game, rules, mind, attempt == 0), move)
        undecided &= ~is_legal(game, move)
    return move


def card_move(work: Workspace, game: BigDay, rules: PackedRules) -> Ints:
    """It is GO_ON where the player takes a die."""
    if not (work.choose_card and are_open(game)):
        return as_ints(GO_ON)
    answer = local(Field)
    call(work.choose_card, work, game, rules, answer)
    return answer.value


def keeps_prices(work: Workspace, game: BigDay) -> bool:
    return bool(work.keeps_prices) and not anywhere(game.moving & (work.changes_in_a_turn[game.card.index] != 0))


def explore(game: BigDay, rules: PackedRules, mind: BotContext, answer: Field) -> None:
    work = at(Workspace, mind.memory)
    log = at(Log, work.log)
    begin_decision(log, work, game, mind, MOST_OPTIONS)
    move = card_move(work, game, rules)
    answer.value = where(move == GO_ON, choose(log, work, game, rules, mind, False), move)
    end_decision(log, answer.value)


def appraise(work: Workspace, game: BigDay, rules: PackedRules, mind: BotContext) -> None:
    """All that stays the same for the whole turn."""
    sheet = game.sheets[game.player]
    find_prices(work, prices.FOR_USES if game.phase == LAST_DIE else prices.PRICES)
    for price in prices.LEVEL, prices.AHEAD, prices.MARGIN:
        work.prices[price] *= work.prize
    work.prices[prices.NOT_LAST] *= work.loss
    if work.weigh_goals:
        call(work.weigh_goals, work, game, rules, 1)
    if work.heeded:
        call(work.find_modified, work, game, rules)
    work.is_ending, work.idle = anywhere(drafting(game) & (sheet.empty_hearts == 1)), for_card(None, work, as_ints(0))
    for service in range(SERVICES):
        liking = as_ints(0)  # it breaks ties, so that no service is anyone's favourite for being listed first
        for other in range(SERVICES):
            liking += where(mind.habits[service] > mind.habits[other], 2, 0)
        work.base[service] = service_base(None, work, sheet, rules, service) + liking
        work.slope[service] = service_slope(None, work, sheet, service, as_ints(1))
    for side in range(2):
        work.base[JOINING + side] = for_party(None, work, sheet, rules, side)
    for colour in range(3):
        weigh_faces(work, game, rules, mind, colour)


def weigh_faces(work: Workspace, game: BigDay, rules: PackedRules, mind: BotContext, colour: int) -> None:
    """With the best use of every number known, a reroll or a nudge is a look-up."""
    sheet, room = game.sheets[game.player], game.room[colour]
    if mind.forbidden:
        room &= ~at(Forbidden, mind.forbidden).words[0]
    worths, uses = work.face_worth[colour], work.face_use[colour]
    if game.phase == LAST_DIE:
        pips = game.offer[2 * colour]
        legal = legal_uses(work, sheet, room, colour, pips)
        best = best_use(None, work, sheet, rules, 2 * colour, pips, 0, legal, no_choice(), as_ints(0))
        worths[0], uses[0] = best.worth, best.move & 15
        return
    best_use_of_each_face(work, sheet, rules, room, colour)
    eighths, highest = as_ints(0), no_choice().worth
    for side in range(1, FACES + 1):
        worth = worths[rules.faces[8 * colour + side] - 1]
        eighths, highest = eighths + (worth >> 3), max(highest, worth)
    work.mean_face[colour], work.best_face[colour] = eighths + (eighths >> 2) + (eighths >> 4) + (eighths >> 6), highest
    for has_spare in range(2):
        work.reroll_worth[colour][has_spare] = for_reroll(None, work, colour, as_ints(has_spare) > 0)


def for_face(game: BigDay, by_face: list[Ints], pips: Ints) -> Ints:
    found = by_face[0]
    for face in range(1, FACES if game.phase != LAST_DIE else 1):
        found = where(pips > face, by_face[face], found)
    return found


def choose(log: Any, work: Workspace, game: BigDay, rules: PackedRules, mind: BotContext, from_tables: bool) -> Ints:
    dice, best = local(Dice), no_choice()
    first, second = best.worth, best.worth
    for die in range(DICE):
        if die & 1 < game.offered:
            worth = dice.worth[die] = for_face(game, work.face_worth[die >> 1], game.offer[die])
            worth = where(game.offer[die] > 0, worth, best.worth)
            first, second = max(first, worth), max(second, min(first, worth))
    for die in range(DICE):
        if die & 1 < game.offered:
            drop_terms(log)
            extra = mind.habits[0] & die >> 1 & 1  # half the time, blue wins a tie with pink
            if game.offered == 2:
                extra += for_taking(log, work, game, rules, die, where(dice.worth[die] < first, first, second))
            share_terms(log)
            best = with_die(log, work, game, rules, die, dice.worth[die], best, extra, from_tables)
    return best.move


def with_die(
    log: Any,
    work: Workspace,
    game: BigDay,
    rules: PackedRules,
    die: int,
    worth: Ints,
    best: Choice,
    extra: Ints,
    from_tables: bool,
) -> Choice:
    sheet, legal, colour = game.sheets[game.player], game.legal[die], die >> 1
    if from_tables:
        move = 16 * die + for_face(game, work.face_use[colour], game.offer[die])
        best = consider(log, best, worth + extra, move, legal & (1 << PASS) - 1 != 0)
    else:
        face = 0 if game.phase == LAST_DIE else ANY_FACE
        best = best_use(log, work, sheet, rules, die, game.offer[die], face, legal, best, extra)
    if game.phase == LAST_DIE:
        return consider(log, best, for_card(log, work, as_ints(0)) + extra, 16 * die + PASS, legal & 1 << PASS != 0)
    has_spare = sheet.total_money >= (sheet.rerolls_used + 2 - sheet.rerolls_given) * rules.reroll_every
    if log is None:
        worth = where(has_spare, work.reroll_worth[colour][1], work.reroll_worth[colour][0])
    else:
        worth = for_reroll(log, work, colour, has_spare)
    best = consider(log, best, worth + extra, 16 * die + REROLL, legal & 1 << REROLL != 0)
    for turn in range(UP, DOWN + 1 if rules.has_nudges else UP):
        if anywhere(game.moving & (legal & 1 << turn != 0)):
            worth = for_face(game, work.face_worth[colour], game.offer[die] + (1 if turn == UP else -1))
            worth += term(log, work, prices.NUDGE, 1) + for_card_as_it_stands(log, work)
            worth += goal_terms(log, work, work.gains[0].nudging, work.gains[1].nudging)
            best = consider(log, best, worth + extra, 16 * die + turn, legal & 1 << turn != 0)
    return best


def for_card_as_it_stands(log: Any, work: Workspace) -> Ints:
    """A worth that was found without a log has the card's terms in it, so they are noted here."""
    return as_ints(0) if log is None else for_card(log, work, as_ints(0)) - work.idle


def for_reroll(log: Any, work: Workspace, colour: int, has_spare: Mask) -> Ints:
    mean = work.mean_face[colour]
    spread = min(work.best_face[colour] - mean >> WORTH_BITS, 64)
    worth = (
        term(log, work, prices.REROLL, 1)
        + term(log, work, prices.GREEN_REROLL, colour == GREEN)
        + term(log, work, prices.MEAN_FACE, clamp(mean - work.idle >> WORTH_BITS, 64))
        + term(log, work, prices.SPARE_REROLL, has_spare)
        + term(log, work, prices.SPREAD, where(has_spare, spread, 0))
    )
    if work.weigh_goals:
        worth += goal_terms(log, work, work.gains[0].rerolling, work.gains[1].rerolling)
    return worth + mean + for_card_as_it_stands(log, work)


def for_taking(log: Any, work: Workspace, game: BigDay, rules: PackedRules, die: int, best_left: Ints) -> Ints:
    """What it is worth that this die leaves the table, whatever is done with it."""
    colour, pips, other = die >> 1, game.offer[die], game.offer[die ^ 1]
    worth = term(log, work, prices.ONLY_DIE, other == 0)
    worth += term(log, work, prices.BEST_LEFT, clamp(max(best_left, work.idle) - work.idle >> WORTH_BITS, 64))
    if colour == GREEN:
        worth += term(log, work, prices.GREEN_PIP_TAKEN, pips) + term(log, work, prices.GREEN_PIP_LEFT, other)
        worth += term(log, work, prices.GREEN_DIE, 1)
        wanted = work.helps[BANKING] > 0
    else:
        worth += term(log, work, prices.PIP_TAKEN, pips) + term(log, work, prices.PIP_LEFT, other)
        worth += term(log, work, prices.PINK_DIE, work.is_lopsided and colour == PINK)
        worth += term(log, work, prices.RIVALS_SERVICE, rival_needs(game, rules, colour, pips, other))
        wanted = (game.card.measures & rules.services_of[colour] != 0) | (work.helps[SEATING + colour] > 0)
    worth += term(log, work, prices.CARD_DIE_TAKEN, where(wanted & (abs(work.lead) <= 6), pips * work.prize, 0))
    if work.weigh_goals:
        worth += goal_terms(log, work, work.gains[0].taking[colour], work.gains[1].taking[colour])
    return worth


def rival_needs(game: BigDay, rules: PackedRules, side: int, pips: Ints, other: Ints) -> Ints:
    """How many services the next player could complete with this die, and could not with the other."""
    rival, count = game.sheets[game.player + 1 if game.player + 1 < game.players else 0], as_ints(0)
    for service in range(SERVICES):
        count += (rival.boxes[service] == 2) & (rules.service_colour[service] == side)
    return where((pips > other) & (pips <= rival.money), min(count, 1), 0)
