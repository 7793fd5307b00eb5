"""The Big Day, put together for the harness."""

from importlib.resources import files

from bigday_sim.core.game import Cast, Chance, Game, Scoring
from bigday_sim.core.probes import Probes
from bigday_sim.core.turn import MOVES_PER_WORD
from bigday_sim.games.big_day import rounds, scoring, state
from bigday_sim.games.big_day.model import BigDayModel
from bigday_sim.games.big_day.notation import BigDayNotation
from bigday_sim.games.big_day.overflow import CheckedMechanics
from bigday_sim.games.big_day.packing import bytes_in_use, pack
from bigday_sim.games.big_day.probe import InLawProbe
from bigday_sim.games.big_day.remedies import InLawRemedies
from bigday_sim.games.big_day.sheet_probe import ScoreSheet
from bigday_sim.games.big_day.tips import TIPS
from bigday_sim.games.big_day.view import BigDayView, observe


def _moves_for(*uses: int) -> frozenset[int]:
    return frozenset(move for move in range(state.MOVES) if move % MOVES_PER_WORD in uses)


BIG_DAY = Game(
    name="big-day",
    title="The Big Day",
    notice="The default score sheet and in-law cards are a reconstruction: the publisher gives neither.",
    players=range(2, state.MAX_PLAYERS + 1),
    default_rules=files(__package__).joinpath("default.toml").read_text(encoding="utf-8"),
    model=BigDayModel,
    pack=pack,
    mechanics=CheckedMechanics(
        state=state.BigDay,
        rules=state.PackedRules,
        moves=state.MOVES,
        start=rounds.start,
        draw=rounds.draw,
        apply=rounds.apply,
        judge=scoring.judge,
        bytes_in_use=bytes_in_use,
    ),
    view=BigDayView,
    notation=BigDayNotation(),
    observe=observe,
    bots=Cast(
        usual=("greedy-money", "chapel-rusher", "service-hoarder", "balanced"),
        playout="balanced",
        strong="adept",
        ladder=("random", "adept:noise=20", "balanced", "adept:noise=5", "adept", "mcts:sims=512,playout=adept"),
        fallible="adept:noise=5",
    ),
    scoring=Scoring(
        unit=0.5,
        parts=scoring.PARTS,
        endings=("a die filled the last heart", "a card took the last heart", "the round limit"),
    ),
    chance=Chance(names={state.TURNING_CARD: "cards", state.DEALING: "cards"}, round_phase=state.ROLLING),
    probes=Probes(
        cards=InLawProbe(),
        remedies=InLawRemedies(),
        sheet=ScoreSheet(),
        tips=TIPS,
        areas={
            "services": _moves_for(*range(state.SERVICES)),
            "chapel": _moves_for(state.CHAPEL),
            "party": _moves_for(state.PARTY),
            "money": _moves_for(state.MONEY),
        },
    ),
)
