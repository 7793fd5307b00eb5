"""The in-law cards. Compiled, on lanes."""

from bigday_sim.core.lanes import anywhere, as_ints, as_words, where
from bigday_sim.core.layout import Ints, Mask
from bigday_sim.core.luck import LOW_32, Luck, draw_words, scramble
from bigday_sim.core.pointers import clear
from bigday_sim.games.big_day.sheet import collect, cross_out_hearts, fill_hearts, rerolls_in_hand
from bigday_sim.games.big_day.state import (
    BLUE,
    BOXES,
    COMPLETE_SERVICES,
    GUEST_GAP,
    GUESTS,
    HEARTS,
    NEVER,
    NO_GOAL,
    OPEN_SERVICES,
    PARTY_MEMBERS,
    PINK,
    REROLLS,
    SERVICES,
    SIDE_GUESTS,
    TOTAL_MONEY,
    UNSPENT,
    BigDay,
    Card,
    Rules,
    Sheet,
)

CARDS_PER_WORD = 15
FOR_SHUFFLING = 1


def top_card(game: BigDay, rules: Rules, luck: Luck) -> Ints:
    """A shuffle gives each card a random place by its name, and the first of those left is on top.
    So two decks that share cards turn up the shared ones in the same order."""
    first, second = draw_words(luck, game.round // rules.deck.size, FOR_SHUFFLING)
    top, top_place = as_ints(0), as_words(LOW_32)
    for card in range(rules.deck.size):
        place = scramble(scramble(first ^ rules.deck.name_hash[card]) + second)
        on_top = ~is_drawn(game, card) & (place <= top_place)
        top, top_place = where(on_top, card, top), where(on_top, place, top_place)
    return top


def is_drawn(game: BigDay, card: int) -> Mask:
    return game.drawn[card // CARDS_PER_WORD] & 1 << card % CARDS_PER_WORD != 0


def turn_up(game: BigDay, rules: Rules, index: Ints) -> None:
    card, deck = game.card, rules.deck
    card.index, card.sign = index, deck.sign[index]
    card.measures, card.rare_measures = deck.measures[index], deck.rare_measures[index]
    card.has_goal, card.goal = deck.goal[index] != NO_GOAL, card.sign * deck.goal[index]
    card.reward, card.penalty = deck.reward[index], deck.penalty[index]
    card.cash, card.points = deck.cash[index], deck.points[index]
    for word in range((deck.size - 1) // CARDS_PER_WORD + 1):
        game.drawn[word] |= (1 << (index - word * CARDS_PER_WORD)) & 0x7FFF
    if (game.round + 1) % deck.size == 0:
        clear(game.drawn)
    for seat in range(game.players):
        game.sheets[seat].standing = standing(game.sheets[seat], rules, card)


def counted(measures: Ints, measure: int, amount: Ints) -> Ints:
    return where(measures & 1 << measure != 0, amount, 0)


def standing(sheet: Sheet, rules: Rules, card: Card) -> Ints:
    asked = card.measures
    amount = counted(asked, UNSPENT, sheet.money) + counted(asked, TOTAL_MONEY, sheet.total_money)
    amount += counted(asked, GUESTS, sheet.guests[PINK] + sheet.guests[BLUE])
    for service in range(SERVICES):
        amount += counted(asked, service, sheet.paid[service])
    for side in range(2):
        amount += counted(asked, SIDE_GUESTS + side, sheet.guests[side])
        amount += counted(asked, PARTY_MEMBERS + side, sheet.party[side])
    if anywhere(card.rare_measures != 0):
        amount += rare_amount(sheet, rules, card.rare_measures)
    return card.sign * amount


def rare_amount(sheet: Sheet, rules: Rules, asked: Ints) -> Ints:
    amount = counted(asked, GUEST_GAP, abs(sheet.guests[PINK] - sheet.guests[BLUE]))
    amount += counted(asked, REROLLS, rerolls_in_hand(sheet, rules)) + counted(asked, HEARTS, sheet.hearts)
    for service in range(SERVICES):
        boxes = sheet.boxes[service]
        amount += counted(asked, COMPLETE_SERVICES, as_ints(boxes == BOXES))
        amount += counted(asked, OPEN_SERVICES, as_ints((boxes > 0) & (boxes < BOXES)))
    return amount


def best_and_worst(game: BigDay) -> tuple[Ints, Ints]:
    best, worst = as_ints(-NEVER), as_ints(NEVER)
    for seat in range(game.players):
        best, worst = max(best, game.sheets[seat].standing), min(worst, game.sheets[seat].standing)
    return best, worst


def verdict(card: Card, rules: Rules, mine: Ints, best: Ints, worst: Ints) -> tuple[Mask, Mask]:
    """Whether a player with this standing is rewarded, and whether punished."""
    contested = best != worst
    wins = (mine == best) & (contested | (rules.all_tied_rewards != 0))
    loses = (mine == worst) & (contested | (rules.all_tied_punishes != 0))
    return where(card.has_goal, mine >= card.goal, wins), where(card.has_goal, mine < card.goal, loses)


def resolve_card(game: BigDay, rules: Rules) -> None:
    """Standings do not move until the next card, so all are measured before anything is handed out."""
    card = game.card
    best, worst = best_and_worst(game)
    for seat in range(game.players):
        sheet = game.sheets[seat]
        rewarded, punished = verdict(card, rules, sheet.standing, best, worst)
        reward(sheet, rules, card, rewarded & game.live)
        cross_out_hearts(sheet, where(punished & game.live, card.penalty, 0))


def reward(sheet: Sheet, rules: Rules, card: Card, rewarded: Mask) -> None:
    heart_cash = fill_hearts(sheet, rules, where(rewarded, card.reward, 0))
    cash = where(rewarded, card.cash, 0) + where(rules.in_law_pays, heart_cash, 0)
    collect(sheet, rules, as_ints(0), cash)
    sheet.card_points += where(rewarded, card.points, 0)
