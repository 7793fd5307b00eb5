"""Where a formula finds its measures, and the machine code for the rules' formulas. Traced, on lanes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from bigday_sim.compiler.lanes import as_ints, where
from bigday_sim.compiler.layout import Address, Ints, Mask
from bigday_sim.compiler.tracing import Traced, compile_traced, records_at
from bigday_sim.games.big_day.measures import ALL_MEASURES, DEFINITIONS
from bigday_sim.games.big_day.state import MAX_PLAYERS, BigDay, Field, PackedRules, Scene, Sheet
from bigday_sim.rules.formulas.tree import Node
from bigday_sim.rules.formulas.values import value_of


@dataclass(frozen=True)
class Standpoint:
    game: BigDay
    rules: PackedRules
    seat: int
    sheet: Sheet
    """It may be a copy on which a bot has tried a move."""
    before_the_die: Sheet
    card: int
    """For an ability: its card's place among those with a `does`."""
    colour: Ints
    """Of the die, as are the pips."""
    pips: Ints

    def measure(self, name: str) -> Ints:
        source = ALL_MEASURES[name].source
        return value_of(DEFINITIONS[name], self) if isinstance(source, str) else as_ints(source(self))

    def moved(self, scope: str) -> "Standpoint":
        if scope in ("left", "right"):
            return self._to_the_left(1 if scope == "left" else self.game.players - 1)
        return replace(self, sheet=self.game.round_start[self.seat] if scope == "gained" else self.before_the_die)

    def rivals(self) -> Iterator[tuple["Standpoint", Mask]]:
        for places in range(1, MAX_PLAYERS):
            yield self._to_the_left(places), places < self.game.players

    def _to_the_left(self, places: int) -> "Standpoint":
        seat = self.seat + places
        seat = where(seat < self.game.players, seat, seat - self.game.players)
        return replace(self, seat=seat, sheet=self.game.sheets[seat])


def work_out(formula: Node, game: BigDay, rules: PackedRules, scene: Scene, answer: Field) -> None:
    answer.value = value_of(formula, _standpoint_in(scene, game, rules))


def measure_face_up_card(
    measures: tuple[tuple[Node, int], ...], game: BigDay, rules: PackedRules, scene: Scene, answer: Field
) -> None:
    """Lanes hold different cards, so it works out every measure of the deck, which is quicker than choosing."""
    standpoint, amount = _standpoint_in(scene, game, rules), as_ints(0)
    for measure, number in measures:
        amount = where(game.card.formula == number, value_of(measure, standpoint), amount)
    answer.value = amount


def _standpoint_in(scene: Scene, game: BigDay, rules: PackedRules) -> Standpoint:
    sheet, before = records_at(Sheet, scene.sheet, 0), records_at(Sheet, scene.sheets_before, scene.seat)
    return Standpoint(game, rules, scene.seat, sheet, before, scene.card, scene.colour, scene.pips)


def compile_formulas(formulas: list[Node]) -> list[Address]:
    """Entry points for `amounts.evaluate`."""
    return compile_traced([Traced(work_out, formula) for formula in formulas])


class Formulas:
    """The formulas of one set of rules. Each is known by its place, which is never 0."""

    def __init__(self) -> None:
        self.places: dict[Node, int] = {}
        self.measures: dict[Node, int] = {}
        """Those of the deck, which are numbered on their own."""

    def place_of(self, formula: Node) -> int:
        return self.places.setdefault(formula, len(self.places) + 1)

    def number_of(self, measure: Node) -> int:
        return self.measures.setdefault(measure, len(self.measures) + 1)

    def for_the_deck(self, among: Callable[[Node], bool] = bool) -> Address:
        measures = tuple((measure, number) for measure, number in self.measures.items() if among(measure))
        return compile_traced([Traced(measure_face_up_card, measures)])[0] if measures else 0

    def addresses(self) -> list[Address]:
        """By place."""
        return [0, *compile_formulas(list(self.places))]
