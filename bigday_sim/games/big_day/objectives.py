"""Objectives: cards that lie face up from the start. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, as_words, where
from bigday_sim.compiler.layout import Ints, Mask
from bigday_sim.compiler.pointers import clear, local, out_of_line
from bigday_sim.core.luck import LOW_32, Luck, draw_words
from bigday_sim.games.big_day.amounts import evaluate
from bigday_sim.games.big_day.cards import place_in_shuffle, read_card
from bigday_sim.games.big_day.stakes import Standings, best_and_worst, resolve
from bigday_sim.games.big_day.state import FIRST, RESOLVED, TIED, BigDay, Card, PackedRules, Scene

FOR_OBJECTIVES = 2


def next_objective(game: BigDay, rules: PackedRules, luck: Luck) -> Ints:
    first, second = draw_words(luck, 0, FOR_OBJECTIVES)
    top, top_place = as_ints(0), as_words(LOW_32)
    for objective in range(rules.objectives):
        place = place_in_shuffle(rules.deck.name_hash[rules.deck.size + objective], first, second)
        on_top = ~game.objectives[objective] & (place <= top_place)
        top, top_place = where(on_top, objective, top), where(on_top, place, top_place)
    return top


def deal_objective(game: BigDay, rules: PackedRules, dealt: Ints) -> None:
    game.objectives_dealt += 1
    for objective in range(rules.objectives):
        game.objectives[objective] |= dealt == objective


@out_of_line
def resolve_objectives(game: BigDay, rules: PackedRules, when: int, playing: Mask) -> None:
    """One after another, in the file's order."""
    card, standings = local(Card), local(Standings)
    clear(card)
    for objective in range(rules.objectives):
        due = playing & game.objectives[objective]
        if rules.when[objective] == when and anywhere(due):
            read_card(card, rules, as_ints(rules.deck.size + objective))
            formula = rules.formulas[rules.deck.formula[rules.deck.size + objective]]
            for seat in range(game.players):
                amount = evaluate(formula, game, rules, seat, game.sheets[seat], local(Scene))
                standings.by_seat[seat] = card.sign * amount
            if when == FIRST:
                due &= best_and_worst(game, standings)[0] >= card.goal
                game.objectives[objective] &= ~due
            if anywhere(due):
                resolve(game, rules, card, standings, due, objective)
        elif when != FIRST:  # nobody met it, which counts as a tie when the objective is judged
            game.verdicts[objective] = where(due, RESOLVED | TIED, 0)
