"""Dice Duel, put together for the harness."""

from importlib.resources import files
from typing import Any

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.game import Cast, Game, Scoring
from bigday_sim.core.probes import Probes, RosterProbe
from bigday_sim.core.scalar.lift import CUT_OFF, lift
from bigday_sim.core.scalar.rules import ScalarRules
from bigday_sim.games.dice_duel import rules, state
from bigday_sim.games.dice_duel.model import DuelModel
from bigday_sim.games.dice_duel.notation import DuelNotation
from bigday_sim.games.dice_duel.view import DuelView, observe
from bigday_sim.rules.document import default_rules

ENDINGS = ("enough rounds won", "the round limit")


class Fighters(RosterProbe):
    noun = "fighter"

    def names(self, rules: Any) -> list[str]:
        return rules.names

    def dealt(self, states: Memory) -> Memory:
        return states["games"]["fighters"]["number"].transpose(0, 2, 1)


def _notice(model: DuelModel) -> str:
    if any(fighter in model.roster for fighter in default_rules(DICE_DUEL).model.roster):
        return "The default roster is our own, so results say nothing about published characters."
    return ""


DICE_DUEL: Game = Game(
    name="dice-duel",
    title="Dice Duel",
    notice=_notice,
    players=range(2, 9),
    usual_players=2,
    default_rules=files(__package__).joinpath("default.toml").read_text(encoding="utf-8"),
    model=DuelModel,
    pack=DuelModel.pack,
    mechanics=lift(
        ScalarRules(
            state.Duel,
            state.DuelRules,
            state.MAX_CHOICES,
            rules.start,
            rules.play,
            rules.rolled,
            rules.score,
            endings=len(ENDINGS),
            choices=state.menu_length,
        )
    ),
    view=DuelView,
    notation=DuelNotation(),
    observe=observe,
    bots=Cast(usual=("greedy", "random"), playout="greedy"),
    scoring=Scoring(endings=(*ENDINGS, CUT_OFF)),
    probes=Probes(roster=Fighters()),
)
