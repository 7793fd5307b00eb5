"""Running a balance study."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Unpack

from bigday_sim.base.files import write_beside_others
from bigday_sim.loading.load_rules import game_of
from bigday_sim.loading.registry import BotLike
from bigday_sim.rules.document import Rules
from bigday_sim.studies.balance.findings import Findings, fixes_in
from bigday_sim.studies.balance.pairs import clear_pairs, pairs_to_try
from bigday_sim.studies.balance.result import BalanceResult
from bigday_sim.studies.balance.roster import tier_list
from bigday_sim.studies.common.arguments import Count, PlayerCounts
from bigday_sim.studies.common.study import Bots, Options
from bigday_sim.studies.mending.draft import Draft
from bigday_sim.studies.mending.search import Search
from bigday_sim.studies.verdict.arguments import Arguments, CardSource, open_case
from bigday_sim.studies.verdict.judge import judge
from bigday_sim.studies.verdict.panel import seat_panels

FIXED_FILE = "fixed.toml"


def balance(
    *bots: Bots,
    games: Count | None = None,
    least_games: Count | None = None,
    players: PlayerCounts | None = None,
    add: CardSource | Iterable[CardSource] = (),
    replace: Mapping[str, CardSource] | None = None,
    against: Rules | str | PathLike[str] | None = None,
    against_seed: int | None = None,
    check: BotLike | bool = True,
    check_games: Count | None = None,
    area_bot: BotLike | None = None,
    thresholds: Mapping[str, float] | None = None,
    pairs: bool = False,
    fixes: bool = True,
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Any:
    """Judge every card and the game as a whole, in strong and in casual play, and look for fixes.

    Each question is played until it is settled, from `least_games` up to `games`. `add` tries new cards (files, or
    dicts of a card's keys), each alone in the deck. `replace` maps a card's name to the one that takes its place.
    `against` plays other rules on the same dice, or on those of `against_seed`. `check` names the strong bot, or is
    False for a quick look. `pairs` looks for two cards that act on each other. A game with a roster gets a tier list.
    """
    given = Arguments(
        bots, games, players, add, replace, against, against_seed, check, check_games, area_bot, thresholds, least_games
    )
    if game_of(options.get("rules"), options.get("game")).probes.roster:
        return tier_list(given, pairs, out, options)
    case = open_case("balance", given, options)
    study, request = case.study, case.request
    to_try = pairs_to_try(request) if pairs else None
    manifest = case.manifest(flag for flag, is_given in {"--pairs": pairs, "--no-fixes": not fixes}.items() if is_given)
    with study.running(manifest, out):
        panels = seat_panels(study.lab.teacher, request)
        verdict = judge(study.lab, request, panels)
        found_pairs = clear_pairs(study.lab, request, panels, to_try) if to_try else None
        seeks_fixes, mended = bool(fixes and request.strong), None
        if seeks_fixes and verdict.is_sound is False and request.with_all and study.game.probes.remedies:
            mended = Search(study.lab, request, Draft.of(request.whole())).run(panels, verdict)
        findings = Findings(
            verdict=verdict,
            fixes=fixes_in(mended.mending, verdict) if mended else [] if seeks_fixes else None,
            pairs=found_pairs,
            mending=mended.mending if mended else None,
            other_meanings=request.against.rules.meanings() if request.against else {},
        )
        result = BalanceResult(manifest, findings, mended.rules if mended and mended.mending.edits else None)
        if study.folder:
            study.folder.write_findings(findings)
            if result.fixed_rules:
                result.fixed_file = write_beside_others(
                    study.folder.path / FIXED_FILE, result.fixed_rules.text.encode()
                )
        return study.finish(result)
