"""The Big Day, put together for the harness."""

from importlib.resources import files

from bigday_sim.core.game import Game, Mechanics
from bigday_sim.core.turn import MOVES_PER_WORD
from bigday_sim.games.big_day import rounds, scoring, state
from bigday_sim.games.big_day.model import BigDayModel
from bigday_sim.games.big_day.notation import BigDayNotation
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
    mechanics=Mechanics(
        state=state.BigDay,
        rules=state.Rules,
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
    default_bots=("greedy-money", "chapel-rusher", "service-hoarder", "balanced"),
    playout_bot="balanced",
    strong_bot="adept",
    score_unit=0.5,
    score_parts=scoring.PARTS,
    endings=("a die filled the last heart", "a card took the last heart", "the round limit"),
    cards=InLawProbe(),
    remedies=InLawRemedies(),
    ladder=("random", "adept:noise=20", "balanced", "adept:noise=5", "adept", "mcts:sims=512,playout=adept"),
    fallible_bot="adept:noise=5",
    chance_names={state.TURNING_CARD: "cards", state.DEALING: "cards"},
    round_phase=state.ROLLING,
    sheet=ScoreSheet(),
    tips=TIPS,
    areas={
        "services": _moves_for(*range(state.SERVICES)),
        "chapel": _moves_for(state.CHAPEL),
        "party": _moves_for(state.PARTY),
        "money": _moves_for(state.MONEY),
    },
)
