"""The in-law cards. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, as_words, where
from bigday_sim.compiler.layout import Ints, Mask
from bigday_sim.compiler.pointers import clear
from bigday_sim.core.luck import LOW_32, Luck, draw_words, scramble
from bigday_sim.games.big_day.measures import common_amounts, rare_amounts, sum_of
from bigday_sim.games.big_day.sheet import collect, cross_out_hearts, fill_hearts
from bigday_sim.games.big_day.state import NEVER, NO_GOAL, BigDay, Card, Rules, Sheet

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


def standing(sheet: Sheet, rules: Rules, card: Card) -> Ints:
    amount = sum_of(card.measures, common_amounts(sheet))
    if anywhere(card.rare_measures != 0):
        amount += sum_of(card.rare_measures, rare_amounts(sheet, rules))
    return card.sign * amount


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
