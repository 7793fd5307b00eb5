"""The Big Day, put together for the harness."""

from importlib.resources import files

from bigday_sim.core.game import Cast, Chance, Game, Scoring
from bigday_sim.core.probes import Probes
from bigday_sim.core.turn import MOVES_PER_WORD
from bigday_sim.games.big_day import dealing, rounds, scoring, state
from bigday_sim.games.big_day.holding_probe import AbilityProbe
from bigday_sim.games.big_day.model import BigDayModel
from bigday_sim.games.big_day.notation import BigDayNotation
from bigday_sim.games.big_day.overflow import CheckedMechanics
from bigday_sim.games.big_day.packing import bytes_in_use, pack, stale_at_the_roll
from bigday_sim.games.big_day.probe import InLawProbe
from bigday_sim.games.big_day.remedies import InLawRemedies
from bigday_sim.games.big_day.sheet_probe import ScoreSheet
from bigday_sim.games.big_day.tips import TIPS
from bigday_sim.games.big_day.view import BigDayView, observe
from bigday_sim.rules.document import default_rules

SHEET = ("happiness", "services", "chapel", "party", "money")


def _moves_for(*uses: int) -> frozenset[int]:
    return frozenset(move for move in range(state.MOVES) if move % MOVES_PER_WORD in uses)


def _notice(model: BigDayModel) -> str:
    """Only what is still our default is a reconstruction."""
    default = default_rules(BIG_DAY).model
    # A sheet that was typed in from the box may share a section with ours by chance, but hardly most of them.
    our_sheet = sum(getattr(model, section) == getattr(default, section) for section in SHEET) > len(SHEET) / 2
    our_cards = any(card in model.cards for card in default.cards)
    if our_sheet and our_cards:
        return "The default score sheet and in-law cards are a reconstruction: the publisher gives neither."
    if our_sheet:
        return "The default score sheet is a reconstruction: the publisher does not give it."
    if our_cards:
        return "The default in-law cards are a reconstruction: the publisher does not give them."
    return ""


BIG_DAY: Game = Game(
    name="big-day",
    title="The Big Day",
    notice=_notice,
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
        bot_on_lanes=dealing.without_others_secrets,
        hide=dealing.hide,
        redeal=dealing.redeal,
        bytes_in_use=bytes_in_use,
        further_moves=lambda rules: int(rules["abilities"]["move_count"][0]),
        hides_anything=lambda rules: bool(rules["abilities"]["secrets_dealt"][0]),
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
        areas={
            "services": ("services",),
            "chapel": ("chapel",),
            "party": ("party",),
            "money": ("money rows", "unspent"),
        },
        endings=("a die filled the last heart", "a card took the last heart", "the round limit"),
    ),
    chance=Chance(
        names=dict.fromkeys((state.TURNING_CARD, *state.SET_UP_PHASES), "cards"),
        round_phase=state.ROLLING,
        group="starters",
        stale=stale_at_the_roll,
    ),
    probes=Probes(
        cards=InLawProbe(),
        holdings=AbilityProbe(),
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
