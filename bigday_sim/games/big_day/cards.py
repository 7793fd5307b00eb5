"""The deck of in-law cards, and how each player stands on the face-up one. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, as_words, where
from bigday_sim.compiler.layout import Ints, Mask, Words
from bigday_sim.compiler.pointers import clear, local, out_of_line
from bigday_sim.core.luck import LOW_32, Luck, draw_words, scramble
from bigday_sim.games.big_day.amounts import evaluate, plain_sum
from bigday_sim.games.big_day.state import NO_GOAL, USUAL_STAKES, BigDay, Card, PackedRules, Scene, Sheet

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
        card.formula, card.reads_others = deck.formula[index], deck.reads_others[index] != 0
    if deck.stakes_in_use > USUAL_STAKES:
        card.each_round = deck.each_round[index]


def standing(game: BigDay, rules: PackedRules, seat: int, sheet: Sheet) -> Ints:
    amount = plain_sum(sheet, game.card.measures)
    if rules.deck.formulas:
        found = evaluate(rules.deck.formulas, game, rules, seat, sheet, local(Scene))
        amount = where(game.card.formula != 0, found, amount)
    return game.card.sign * amount


@out_of_line
def measure_everyone(game: BigDay, rules: PackedRules) -> None:
    for seat in range(game.players):
        game.sheets[seat].standing = standing(game, rules, seat, game.sheets[seat])


def measure_again(game: BigDay, rules: PackedRules, seat: int) -> None:
    """After a player's sheet has changed. A card that compares players changes their standings too."""
    card, formulas = game.card, rules.deck.formulas_for_others
    game.sheets[seat].standing = standing(game, rules, seat, game.sheets[seat])
    for other in range(game.players if formulas and anywhere(game.live & card.reads_others) else 0):
        if other != seat:
            sheet = game.sheets[other]
            amount = evaluate(formulas, game, rules, other, sheet, local(Scene))
            sheet.standing = where(card.reads_others, card.sign * amount, sheet.standing)
