"""Running an analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, Unpack

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import user_path
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Game
from bigday_sim.loading import registry
from bigday_sim.loading.load_rules import load_rules
from bigday_sim.loading.registry import find_bot
from bigday_sim.present.document import listed, player_count
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import Plan, Seating
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.lab import Experiment
from bigday_sim.sampling.versions import strategies_of
from bigday_sim.studies.analyse.choices import ChoicePlan
from bigday_sim.studies.analyse.course import CoursePlan
from bigday_sim.studies.analyse.evidence import Evidence
from bigday_sim.studies.analyse.guide import HabitPlan, TipPlan, followed_tips
from bigday_sim.studies.analyse.luck import LuckPlan, sources_of
from bigday_sim.studies.analyse.playtests import SamplePlan
from bigday_sim.studies.analyse.request import CASUAL, Kind, OtherRules, Part, Request, TipText
from bigday_sim.studies.analyse.result import Analysis
from bigday_sim.studies.analyse.scores.hints import Hints, ReadAs
from bigday_sim.studies.analyse.scores.read import Subject, read_scores
from bigday_sim.studies.analyse.scores.reading import Reading, counted
from bigday_sim.studies.analyse.sheets import SheetPlan
from bigday_sim.studies.common.arguments import Count, PlayerCounts, game_count, main_count, player_counts
from bigday_sim.studies.common.study import Bots, Options, Study

USUAL_GAMES, USUAL_GAMES_WITHOUT_LEARNING = 24_000, 6000


def analyse(
    *bots: Bots,
    games: Count | None = None,
    players: PlayerCounts | None = None,
    against: Rules | str | PathLike[str] | None = None,
    playtests: str | PathLike[str] | None = None,
    read_as: ReadAs | None = None,
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Analysis:
    """Answer what a publisher asks about a game: luck or skill, comebacks, choices, strategies and unused parts.

    By default the game's strong bot plays. `against` sets other rules beside these. `playtests` is a spreadsheet of
    the scores of real games, to compare with each rung of a ladder of bots. `read_as` settles what in that file could
    mean two things, as in `{"scores": "Total"}`.
    """
    study = Study("analyse", options)
    game, hints = study.game, Hints.of(read_as)
    if read_as and not playtests:
        raise InputError("--read-as says how to read the scores of playtests, so it needs --playtests FILE.")
    tested = read_scores(user_path(playtests), Subject.of(game), hints) if playtests else None
    counts = player_counts(_usual_count(tested, game, playtests) if players is None else players, game)
    if counts[0] == 1 and playtests:
        raise InputError("--playtests compares who wins, so it needs --players 2 or more.")
    cast = Cast.of(study, bots)
    usual = USUAL_GAMES if cast.strong.learner else USUAL_GAMES_WITHOUT_LEARNING
    count, other = usual if games is None else game_count(games), load_rules(against, game) if against else None
    versions = [study.rules, other] if other else [study.rules]
    for rules in versions:
        rules.for_players(counts[-1])
    study.note_inputs(against, playtests)

    words: list[object] = [*_labels(cast.players), "--players", ",".join(map(str, counts)), "--games", count]
    if against:
        words += ["--against", against if isinstance(against, str | PathLike) else "RULES.toml"]
    if playtests:
        words += ["--playtests", playtests, *(word for pair in hints.pairs() for word in ("--read-as", pair))]
    request = Request(
        players=counts,
        against=OtherRules(source=other.source, rules=other.stored_values()) if other else None,
        strong=cast.strong.label,
        casual=_labels(cast.casual),
        styles=_labels(cast.styles),
        ladder=_labels(cast.ladder),
        slow=[bot.label for bot in cast.ladder if not bot.is_fast],
        fallible=cast.fallible.label,
        sources=sources_of(game),
        course_bots=listed(_labels(cast.for_course)) if game.probes.cards or game.mechanics.redeal else None,
        sheet=game.probes.sheet.parts(study.rules.model) if game.probes.sheet else None,
        tips=[TipText(tip.topic, tip.text, tip.rivals) for tip in game.probes.tips],
    )
    manifest = study.manifest(cast.players, main_count(counts, game), count, words, request.model_dump(mode="json"))
    if game.scoring.for_points and counts[-1] > 1:
        study.add_caveat(manifest, "The bots play for points, but these figures are about finishing first.")
    for caveat in _playtest_caveats(tested, counts) if tested else ():
        study.add_caveat(manifest, caveat)
    summaries: dict[Part, Summary] = {}

    def play(parts: list[Part], doing: str) -> None:
        experiments = []
        for part in parts:
            plan = study.lab.teacher.ready(cast.plan(part, versions[part.other], study.seed), versions)
            experiments.append(Experiment(plan, range(request.games_for(part, count)), part.label))
        summaries.update(zip(parts, study.lab.play_all(experiments, doing), strict=True))

    with study.running(manifest, out):
        if study.folder:  # It comes first, so that a stopped run never holds the scores of an earlier command.
            study.folder.write_findings({"playtests": tested.model_dump() if tested else None})
        for size in counts:
            evidence = Evidence(manifest, request, size, summaries.__getitem__, tested)
            parts = [*_parts(evidence), *(_parts(replace(evidence, other=True)) if other else ())]
            play(parts, f"Analysing {player_count(size)}")
            if request.tips:
                followed = followed_tips(request.tips, evidence.sums(Kind.HABITS))
                play([Part(Kind.TIP, size, tip) for tip in followed], "Ignoring each tip")
        return study.finish(Analysis(manifest, summaries.__getitem__, tested))


def _parts(evidence: Evidence) -> list[Part]:
    """Every experiment but those of the tips, which are chosen by what the strong bot does."""
    request, has_rivals = evidence.request, evidence.players > 1
    plays = ["", CASUAL] if evidence.compares_casual_play else [""]
    wanted: dict[Kind, Sequence[int | str]] = {
        Kind.LUCK: [""],
        Kind.LADDER: range(1 if has_rivals else 0, len(request.ladder)),
        Kind.CHOICES: [""],
        Kind.SHEETS: plays,
        Kind.COURSE: plays if request.course_bots and has_rivals else [],
        Kind.STYLES: [""] if has_rivals else [],
    }
    if request.tips and not evidence.other:
        wanted[Kind.HABITS] = [""]
    if evidence.playtests and not evidence.other:
        wanted[Kind.RUNG] = [*(rung for rung, bot in enumerate(request.ladder) if bot not in request.slow), CASUAL]
    return [Part(kind, evidence.players, which, evidence.other) for kind, each in wanted.items() for which in each]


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
        plain, strong = (find_bot(name, game) for name in (game.bots.playout, game.bots.strong))
        rungs = dict.fromkeys(game.bots.ladder or ("random", game.bots.playout, game.bots.strong))
        ladder, fallible = tuple(find_bot(name, game) for name in rungs), find_bot(game.bots.fallible or plain, game)
        strong = strong if strong.is_fast else plain
        return cls(study.line_up(bots, [strong.label]), strong, study.line_up([]), ladder, fallible)

    @property
    def styles(self) -> tuple[Bot, ...]:
        """A user's game has no bots that follow a plan, but for those that they name."""
        if self.strong.learner:
            return strategies_of(self.strong) if self.strong.learner.styles else self.players
        return tuple(bot for bot in self.casual if bot.is_fast) or (self.strong,)

    @property
    def for_course(self) -> tuple[Bot, ...]:
        return self.players if all(bot.is_fast for bot in self.players) else (self.strong,)

    def plan(self, part: Part, rules: Rules, seed: int) -> Plan:
        def played_by(kind: type[Plan], *bots: Bot, **more: Any) -> Plan:
            is_alone = len(bots) == 1 and registry.is_installed(bots[0].name)
            seating = Seating.OWN_DICE if is_alone else Seating.EVERY_ORDER
            return kind(rules, bots, part.players, seed, seating=seating, **more)

        match part.kind, part.which:
            case Kind.LUCK, _:
                return played_by(LuckPlan, self.fallible)
            case Kind.LADDER, int(rung):
                return played_by(Plan, self.ladder[rung], *[self.ladder[rung - 1]] * (part.players - 1))
            case Kind.COURSE, which:
                return played_by(CoursePlan, *(self.casual if which == CASUAL else self.for_course))
            case Kind.CHOICES, _:
                return ChoicePlan(rules, self.players, part.players, seed, self.strong)
            case Kind.STYLES, _:
                return played_by(Plan, *self.styles)
            case Kind.HABITS, _:
                return played_by(HabitPlan, self.strong)
            case Kind.TIP, tip:
                return played_by(TipPlan, self.strong, tip=tip)
            case Kind.RUNG, which:
                return played_by(SamplePlan, *([self.ladder[which]] if isinstance(which, int) else self.casual))
        return played_by(SheetPlan, *(self.casual if part.which == CASUAL else self.players))


def _labels(bots: tuple[Bot, ...]) -> list[str]:
    return [bot.label for bot in bots]


def _usual_count(tested: Reading | None, game: Game, source: object) -> int:
    """The game's own, or that of most of the playtests."""
    if tested is None:
        return game.usual_players
    for size in tested.sizes:
        if size in game.players:
            return size
    raise InputError(
        f"{source} has no game of {game.players[0]} to {game.players[-1]} players. {tested.sentence} Give each game "
        "its own number, or name the columns of scores with --read-as scores."
    )


def _playtest_caveats(tested: Reading, counts: Sequence[int]) -> list[str]:
    caveats = [f"Playtests: {notice}" for notice in tested.notices]
    if others := sum(games for size, games in tested.sizes.items() if size not in counts):
        caveats.append(f"Playtests: Left out {counted(others, 'game')} with another number of players; see --players.")
    return caveats
