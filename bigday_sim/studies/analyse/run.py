"""Running an analysis."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from typing import Any, Unpack

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import user_path
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.game import Game
from bigday_sim.loading import registry
from bigday_sim.loading.load_rules import load_rules
from bigday_sim.present.document import listed
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.studies.analyse.choices import ChoicePlan
from bigday_sim.studies.analyse.course import CoursePlan
from bigday_sim.studies.analyse.evidence import CASUAL, Part, games_for
from bigday_sim.studies.analyse.guide import HabitPlan, TipPlan
from bigday_sim.studies.analyse.luck import LuckPlan, sources_of
from bigday_sim.studies.analyse.playtest_files import Playtest, read_playtests
from bigday_sim.studies.analyse.playtests import SamplePlan
from bigday_sim.studies.analyse.result import Analysis
from bigday_sim.studies.analyse.sheets import SheetPlan
from bigday_sim.studies.common.arguments import Count, PlayerCounts, game_count, main_count, player_counts
from bigday_sim.studies.common.experiments import strategies_of
from bigday_sim.studies.common.study import Bots, Options, Study, add_caveat

USUAL_GAMES, USUAL_GAMES_WITHOUT_LEARNING = 24_000, 6000
DOING = {
    "luck": "Splitting luck from skill",
    "ladder": "Climbing the ladder",
    "course": "Following the chances",
    "choices": "Weighing choices",
    "sheets": "Reading the final sheets",
    "styles": "Playing the styles",
    "habits": "Watching the strong bot",
    "tip": "Ignoring a tip",
    "rung": "Simulating playtests",
}


def analyse(
    *bots: Bots,
    games: Count | None = None,
    players: PlayerCounts | None = None,
    against: Rules | str | PathLike[str] | None = None,
    playtests: str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Analysis:
    """Answer what a publisher asks about a game: luck or skill, comebacks, choices, strategies and unused parts.

    By default the game's strong bot plays. `against` sets other rules beside these. `playtests` is a spreadsheet of
    the scores of real games, to compare with each rung of a ladder of bots.
    """
    study = Study("analyse", options)
    game, tested = study.game, read_playtests(user_path(playtests)) if playtests else []
    counts = player_counts(_usual_count(tested, game, playtests) if players is None else players, game)
    if counts[0] == 1:
        raise InputError("analyse is about who wins, so it needs --players 2 or more; for solitaire, use tournament.")
    cast = Cast.of(study, bots)
    usual = USUAL_GAMES if cast.strong.learner else USUAL_GAMES_WITHOUT_LEARNING
    count, other = usual if games is None else game_count(games), load_rules(against, game) if against else None
    for rules in filter(None, (study.rules, other)):
        rules.for_players(counts[-1])

    words: list[object] = [*_labels(cast.players), "--players", ",".join(map(str, counts)), "--games", count]
    words += ["--against", against if isinstance(against, str | PathLike) else "RULES.toml"] * bool(against)
    words += ["--playtests", playtests] * bool(playtests)
    settings: dict[str, Any] = {
        "players": counts,
        "against": other and {"source": other.source, "rules": other.stored_values()},
        "strong": cast.strong.label,
        "casual": _labels(cast.casual),
        "styles": _labels(cast.styles),
        "ladder": _labels(cast.ladder),
        "slow": [bot.label for bot in cast.ladder if not is_fast(bot)],
        "fallible": cast.fallible.label,
        "sources": sources_of(game),
        "course_bots": (game.probes.cards or game.mechanics.redeal) and listed(_labels(cast.for_course)),
        "sheet": game.probes.sheet and [list(part) for part in game.probes.sheet.parts(study.rules.model)],
        "tips": [[tip.topic, tip.text, tip.rivals] for tip in game.probes.tips],
    }

    def plan(part: Part) -> Plan:
        return cast.plan(part, other if other and part.other else study.rules, study.seed)

    first = Part("sheets", main_count(counts, game))
    manifest = study.manifest(plan(first), count, words, settings=settings, options={"playtests": tested})
    if game.scoring.for_points:
        add_caveat(manifest, "The bots play for points, but these figures are about finishing first.")
    if left_out := sum(len(each["scores"]) not in counts for each in tested):
        add_caveat(
            manifest, f"{left_out:,} of the playtests had another number of players, and are left out; see --players."
        )

    @cache
    def fetch(part: Part) -> Summary:
        return study.measure(manifest, plan(part), games_for(part, manifest), part.name, DOING[part.kind])

    study.weights.learn_on = list(filter(None, (study.rules, other)))
    with study.running(manifest, {first.name: plan(first)}, out):
        study.aim_for(manifest)
        return study.finish(Analysis(manifest, fetch))


def is_fast(bot: Bot) -> bool:
    """Fast enough to finish each of thousands of positions a hundred times."""
    return bot.style is Style.COMPILED and not bot.consults


@dataclass(frozen=True)
class Cast:
    """Which bots play each part."""

    players: tuple[Bot, ...]
    strong: Bot
    casual: tuple[Bot, ...]
    ladder: tuple[Bot, ...]
    fallible: Bot

    @classmethod
    def of(cls, study: Study, bots: tuple[Bots, ...]) -> "Cast":
        game = study.game
        plain, strong = study.line_up([game.bots.playout, game.bots.strong])
        ladder = study.line_up(dict.fromkeys(game.bots.ladder or ("random", game.bots.playout, game.bots.strong)))
        strong, (fallible,) = strong if is_fast(strong) else plain, study.line_up([game.bots.fallible or plain])
        return cls(study.line_up(bots, [strong.label]), strong, study.line_up([]), ladder, fallible)

    @property
    def styles(self) -> tuple[Bot, ...]:
        """A user's game has no bots that follow a plan, but for those that they name."""
        if self.strong.learner:
            return strategies_of(self.strong) if self.strong.learner.styles else self.players
        return tuple(filter(is_fast, self.casual)) or (self.strong,)

    @property
    def for_course(self) -> tuple[Bot, ...]:
        return self.players if all(map(is_fast, self.players)) else (self.strong,)

    def plan(self, part: Part, rules: Rules, seed: int) -> Plan:
        def played_by(kind: type[Plan], *bots: Bot) -> Plan:
            own_dice = not bots[1:] and registry.is_installed(bots[0].name)
            return kind(rules, bots, part.players, seed, own_dice=own_dice)

        match part.kind, part.which:
            case "luck", _:
                return played_by(LuckPlan, self.fallible)
            case "ladder", int(rung):
                return played_by(Plan, self.ladder[rung], *[self.ladder[rung - 1]] * (part.players - 1))
            case "course", which:
                return played_by(CoursePlan, *(self.casual if which == CASUAL else self.for_course))
            case "choices", _:
                return ChoicePlan(rules, self.players, part.players, seed, self.strong)
            case "styles", _:
                return played_by(Plan, *self.styles)
            case "habits", _:
                return played_by(HabitPlan, self.strong)
            case "tip", int(tip):
                return replace(played_by(TipPlan, self.strong), tip=tip)  # type: ignore[call-arg]
            case "rung", which:
                return played_by(SamplePlan, *([self.ladder[which]] if isinstance(which, int) else self.casual))
        return played_by(SheetPlan, *(self.casual if part.which == CASUAL else self.players))


def _labels(bots: tuple[Bot, ...]) -> list[str]:
    return [bot.label for bot in bots]


def _usual_count(playtests: list[Playtest], game: Game, source: object) -> int:
    """The game's own, or that of most of the playtests."""
    sizes = Counter(len(each["scores"]) for each in playtests if len(each["scores"]) in game.players)
    if source and not sizes:
        low, high = game.players[0], game.players[-1]
        raise InputError(f"{source} has no game of {low} to {high} players; check that each game has its own number.")
    return sizes.most_common(1)[0][0] if sizes else game.usual_players
