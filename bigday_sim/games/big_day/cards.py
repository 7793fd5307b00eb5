"""The deck of in-law cards, and how each player stands on the face-up one. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, as_words, where
from bigday_sim.compiler.layout import Ints, Mask, Words
from bigday_sim.compiler.pointers import clear, out_of_line
from bigday_sim.core.luck import LOW_32, Luck, draw_words, scramble
from bigday_sim.games.big_day.amounts import plain_sum, worked_out
from bigday_sim.games.big_day.state import NO_GOAL, USUAL_STAKES, BigDay, Card, PackedRules, Sheet

CARDS_PER_WORD = 15
FOR_SHUFFLING = 1


def place_in_shuffle(name_hash: int, first: Words, second: Words) -> Words:
    """It comes from the card's name, so two decks that share cards turn up the shared ones in the same order."""
    return scramble(scramble(first ^ name_hash) + second)


def top_card(game: BigDay, rules: PackedRules, luck: Luck) -> Ints:
    first, second = draw_words(luck, game.round // rules.deck.size, FOR_SHUFFLING)
    top, top_place = as_ints(0), as_words(LOW_32)
    for card in range(rules.deck.size):
        place = place_in_shuffle(rules.deck.name_hash[card], first, second)
        on_top = ~is_drawn(game, card) & (place <= top_place)
        top, top_place = where(on_top, card, top), where(on_top, place, top_place)
    return top


def is_drawn(game: BigDay, card: int) -> Mask:
    return game.drawn[card // CARDS_PER_WORD] & 1 << card % CARDS_PER_WORD != 0


def turn_up(game: BigDay, rules: PackedRules, index: Ints) -> None:
    read_card(game.card, rules, index)
    for word in range((rules.deck.size - 1) // CARDS_PER_WORD + 1):
        game.drawn[word] |= (1 << (index - word * CARDS_PER_WORD)) & 0x7FFF
    if (game.round + 1) % rules.deck.size == 0:
        clear(game.drawn)
    measure_everyone(game, rules)


@out_of_line
def read_card(card: Card, rules: PackedRules, index: Ints) -> None:
    deck = rules.deck
    card.index, card.sign = index, deck.sign[index]
    card.measures, card.rare_measures = deck.measures[index], deck.rare_measures[index]
    card.has_goal, card.goal = deck.goal[index] != NO_GOAL, card.sign * deck.goal[index]
    for stake in range(deck.stakes_in_use):
        card.stakes[stake] = deck.stakes[stake][index]
    if deck.has_formulas:
        card.formula, card.neighbours_formula = deck.formula[index], deck.neighbours_formula[index]
    if deck.stakes_in_use > USUAL_STAKES:
        card.each_round = deck.each_round[index]


def standing(game: BigDay, rules: PackedRules, seat: int, sheet: Sheet) -> Ints:
    amount = plain_sum(sheet, game.card.measures)
    if rules.deck.has_formulas:
        amount = worked_out(game.card.formula, game.live, game, rules, seat, sheet, amount)
    return game.card.sign * amount


def measure_everyone(game: BigDay, rules: PackedRules) -> None:
    for seat in range(game.players):
        game.sheets[seat].standing = standing(game, rules, seat, game.sheets[seat])


@out_of_line
def measure_after_abilities(game: BigDay, rules: PackedRules) -> None:
    measure_everyone(game, rules)


def measure_again(game: BigDay, rules: PackedRules, seat: int) -> None:
    """After a player's sheet has changed. A card that compares players changes their standings too."""
    card = game.card
    game.sheets[seat].standing = standing(game, rules, seat, game.sheets[seat])
    if rules.deck.has_formulas and anywhere(game.live & (card.neighbours_formula != 0)):
        for step in range(1, game.players):
            other = (seat + step) % game.players
            sheet = game.sheets[other]
            amount = card.sign * sheet.standing
            amount = worked_out(card.neighbours_formula, game.live, game, rules, other, sheet, amount)
            sheet.standing = card.sign * amount
