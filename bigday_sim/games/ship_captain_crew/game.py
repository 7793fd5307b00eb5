"""Ship, Captain and Crew, put together for the harness."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Annotated, Any

from pydantic import StrictBool

from bigday_sim.core.game import Cast, Game, Scoring
from bigday_sim.core.probes import Probes
from bigday_sim.core.scalar.lift import CUT_OFF, lift
from bigday_sim.core.scalar.rules import ScalarRules
from bigday_sim.core.scalar.text import ScalarNotation, ScalarView, observe_fields
from bigday_sim.games.ship_captain_crew import rules
from bigday_sim.games.ship_captain_crew.solution import solve
from bigday_sim.rules.model import RulesModel, Section, pack_options, whole

MAX_ROUNDS = 1000


class Options(Section):
    rounds: Annotated[int, whole(1, MAX_ROUNDS)] = 1
    shifting_cargo: StrictBool = False
    bow_to_stern: StrictBool = False
    admirals_choice: StrictBool = False
    long_voyage: StrictBool = False
    dropping_anchor: StrictBool = False


class Model(RulesModel):
    options: Options = Options()


class VoyageNotation(ScalarNotation):
    """`roll 6 4 2 2 1` for the dice thrown, and `stop`, `reroll` or `keep 5` for a choice."""

    def move_text(self, view: Any, move: int) -> str:
        return ("stop", "reroll", *(f"keep {die}" for die in view.cargo))[move]

    def chance_text(self, view: Any, values: Sequence[int]) -> str:
        return super().chance_text(view, values).replace("dice", "roll")

    def draw_table(self, view: Any) -> list[str]:
        aboard = [*("ship", "captain", "crew")[: view.roles], *(str(die) for die in view.cargo if die)]
        leaders = ", ".join(str(seat) for seat in range(view.players) if view.leaders >> seat & 1)
        target = f"{view.to_beat} to beat, by seat {leaders}" if view.to_beat else "no score yet"
        return [
            f"Pot {view.pot}, {target}",
            f"Seat {view.seat} has {' '.join(aboard) or 'nothing'}; rolls left: {view.rolls_left}",
        ]

    def draw_seat(self, view: Any, seat: int) -> str:
        return f"  Seat {seat}  chips {view.chips[seat]:+}"


SHIP_CAPTAIN_CREW = Game(
    name="ship-captain-crew",
    title="Ship, Captain and Crew",
    players=range(2, 9),
    default_rules=files(__package__).joinpath("default.toml").read_text(encoding="utf-8"),
    model=Model,
    pack=lambda model, players: pack_options(model.options, rules.VoyageRules),
    mechanics=lift(
        ScalarRules(
            rules.Voyage,
            rules.VoyageRules,
            rules.MOVES,
            rules.start,
            rules.play,
            rules.rolled,
            rules.score,
            rules.legal,
        )
    ),
    view=ScalarView,
    notation=VoyageNotation(),
    observe=observe_fields,
    bots=Cast(usual=("optimal", "threshold", "random"), playout="threshold:chase=true", strong="optimal"),
    scoring=Scoring(endings=("finished", CUT_OFF)),
    probes=Probes(solve=solve),
)
