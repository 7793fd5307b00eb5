"""Running a balance study."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from os import PathLike
from typing import Any, Unpack

from bigday_sim.base.errors import InputError, mapping, whole_number
from bigday_sim.base.files import user_path, write_beside_others
from bigday_sim.core.bot import Bot
from bigday_sim.core.luck import MAX_SEED
from bigday_sim.loading.load_rules import load_rules
from bigday_sim.loading.registry import BotLike, find_bot, installed_bots
from bigday_sim.rules.document import Rules, set_flags
from bigday_sim.runs.summary import Summary
from bigday_sim.store.manifest import MANIFEST, Manifest, read_manifest
from bigday_sim.studies.balance.candidates import CardSource, change_candidates, read_candidates, swap_in
from bigday_sim.studies.balance.deck import DeckFindings
from bigday_sim.studies.balance.design import DOING, Design
from bigday_sim.studies.balance.findings import Findings, Part, games_for
from bigday_sim.studies.balance.fixes import Fixer, fixed_rules
from bigday_sim.studies.balance.flags import Thresholds
from bigday_sim.studies.balance.pairs import clear_pairs, pairs_to_try
from bigday_sim.studies.balance.result import BalanceResult, findings_of
from bigday_sim.studies.common.arguments import Count, PlayerCounts, game_count, main_count, player_counts
from bigday_sim.sampling.versions import SLOW_CHECK_GAMES, deck_of, strategies_of
from bigday_sim.studies.common.study import Bots, Options, Study, add_caveat

FIXED_FILE = "fixed.toml"
USUAL_GAMES = 60_000
"""For each bot. It gives effects to about ±0.4 points, and swings to about ±1."""
USUAL_GAMES_FOR_A_ROSTER = 400_000


def balance(
    *bots: Bots,
    games: Count | None = None,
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
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> BalanceResult:
    """Judge every card and the game as a whole, in strong and in casual play, and look for fixes.

    `add` tries candidate cards (files, or dicts of a card's keys), each alone in the deck. `replace` maps a
    card's name to the one that takes its place. `against` plays other rules on the same dice, or on those
    of `against_seed`. `check` names the strong bot, or is False for a quick look. `pairs` looks for
    two cards that act on each other. A game with a roster gets a tier list.
    """
    sources: list[Any] = [add] if isinstance(add, str | PathLike | Mapping) or hasattr(add, "columns") else list(add)
    changes = mapping("changes", options.get("changes"), '{"cards.Cake.points": 3}')
    study = Study("balance", options | {"changes": None} if sources else options)
    candidates, made = change_candidates(study.rules, read_candidates(study.rules, sources), changes)
    if sources:
        study.rules = load_rules(study.rules, changes={key: each for key, each in changes.items() if key not in made})
    replace = mapping("replace", replace, '{"Cake": "Band"}')
    thresholds = mapping("thresholds", thresholds, '{"swingy": 30}')
    rules, candidates = swap_in(study.rules, candidates, replace)
    if not all(card["copies"] for card in deck_of(rules)):
        rules = rules.changed({"cards": [card for card in deck_of(rules) if card["copies"]]})
    roster = study.game.probes.roster
    line_up = study.line_up(bots, [study.game.bots.playout] if roster else study.game.bots.casual)
    counts = player_counts(study.game.usual_players if players is None else players, study.game)
    usual = USUAL_GAMES_FOR_A_ROSTER if roster else USUAL_GAMES * max(len(line_up), counts[0]) // counts[0]
    count = usual if games is None else game_count(games)
    for_decks = {"--against": against, "--against-seed": against_seed is not None, "--area-bot": area_bot}
    for_decks |= {"--check": not isinstance(check, bool), "--players": counts != [2]}
    if roster and (unused := [flag for flag, given in for_decks.items() if given]):
        raise InputError(f"{study.game.title}'s balance is a tier list, one on one; leave out {unused[0]}.")
    other = load_rules(against, study.game) if against else study.rules if replace or against_seed is not None else None
    other_seed = study.seed if against_seed is None else whole_number("--against-seed", against_seed, 0, MAX_SEED)
    strong, check_count = _strong_bot(study, check, check_games, out)
    good_bot = find_bot(area_bot or study.game.bots.playout, study.game)
    design = Design(rules, candidates, line_up, strong, good_bot, [(other, other_seed)] if other else [], study.seed)

    words: list[object] = [*(bot.label for bot in line_up), "--players", ",".join(map(str, counts)), "--games", count]
    words += _flag_words(sources, replace, against, thresholds)
    words += ["--against-seed", other_seed] * (against_seed is not None)
    words += ["--area-bot", good_bot.label] * bool(area_bot)
    words += ["--check", strong.label] if strong else ["--no-check"] * (not roster)
    words += ["--check-games", check_count] * bool(strong and check_count) + ["--pairs"] * pairs + set_flags(made)
    settings: dict[str, Any] = {
        "players": counts,
        "deck": deck_of(rules),
        "cards": [card["name"] for card in deck_of(rules)],
        "candidates": candidates,
        "against": other and {"source": other.source, "seed": other_seed, "rules": other.stored_values()},
        "areas": list(study.game.probes.areas),
        "area_bot": good_bot.label,
        "has_cards": study.game.has_cards,
        "check": strong and strong.label,
        "check_games": check_count,
    }
    if roster:
        settings = {"roster": roster.names(rules.model), "noun": roster.noun}
    plans = {design.first_part(each).name: design.plan(design.first_part(each)) for each in counts}
    extras: dict[str, Any] = {"thresholds": Thresholds.read(thresholds, study.game)}
    extras |= {"strong": [bot.label for bot in strategies_of(strong)]} if strong else {}
    extras |= {
        "casual": all(bot.name in study.game.bots.usual for bot in line_up),
        "can_fix": bool(study.game.probes.remedies),
    }
    extras |= {"pairs": len(pairs_to_try(design))} if pairs else {}
    manifest = study.manifest(next(iter(plans.values())), count, words, settings=settings, options=extras)
    manifest.players, manifest.rules_text = main_count(counts, study.game), rules.text
    _describe_cards(manifest, design)
    if strong and strong.caveat:  # so that one which cannot play these tables is refused before any game
        for each in counts:
            strong.caveat(rules.for_players(each), strong.values)

    @cache
    def fetch(part: Part) -> Summary:
        label = DOING.get(part.kind, "Measuring effects") + (f" with {settings['check']}" if part.check else "")
        label += "" if part.candidate is None else f" for {candidates[part.candidate]['name']}"
        return study.measure(
            manifest,
            plans.get(part.name) or design.plan(part),
            games_for(part, manifest),
            part.name,
            label,
            design.versions(part),
        )

    study.weights.learn_on = design.versions(design.first_part(counts[0]))
    with study.running(manifest, plans, out):
        study.aim_for(manifest)
        fixed = _search(study, design, manifest, tables := findings_of(manifest, fetch))
        result = BalanceResult(manifest, tables, fixed)
        study.aim_for(manifest)
        if fixed and study.directory:
            result.fixed_file = write_beside_others(study.directory.path / FIXED_FILE, fixed.text.encode())
        return study.finish(result)


def _strong_bot(
    study: Study, check: BotLike | bool, games: Count | None, out: str | PathLike[str] | None
) -> tuple[Bot | None, int | None]:
    """With its number of games, which is None if it plays as many as the others. A stored run keeps its own."""
    count = None if games is None else game_count(games, "--check-games")
    if not check or study.game.probes.roster:
        return None, count or SLOW_CHECK_GAMES
    if check is True and out is not None and (user_path(out) / MANIFEST).is_file():
        stored = read_manifest(user_path(out)).settings
        if stored.get("check") in [bot.name for bot in installed_bots(study.game)]:
            check, count = stored["check"], count or stored["check_games"]
    bot = find_bot(study.game.bots.strong if check is True else check, study.game)
    return bot, count or (None if bot.learner else SLOW_CHECK_GAMES)


def _describe_cards(run: Manifest, design: Design) -> None:
    run.meanings, known = design.rules.model.meanings(), set(design.rules.model.warnings())
    for card, rules in zip(design.candidates, design.with_each, strict=True):
        run.meanings[card["name"]] = rules.model.meanings()[card["name"]]
        for warning in set(rules.model.warnings()) - known:
            add_caveat(run, warning)
    for other, _ in design.against if design.rules.game.has_cards else ():
        meanings = other.model.meanings()
        run.options["against_meanings"] = {card["name"]: meanings.get(card["name"], "") for card in deck_of(other)}
    try:
        run.options["together"] = len(design.candidates) > 1 and bool(design.with_all)
    except InputError as error:
        add_caveat(run, f"The new cards cannot all be in one deck, so they were not judged together. {error}")


def _search(study: Study, design: Design, run: Manifest, tables: Sequence[Findings]) -> Rules | None:
    """Look for pairs and for fixes, and give the fixed rules."""
    if run.options.get("pairs"):
        run.found["pairs"] = [pair for found in tables for pair in clear_pairs(study, design, run, found.players)]
    if not design.strong:
        return None
    remedies, decks = study.game.probes.remedies, [found for found in tables if isinstance(found, DeckFindings)]
    fixes = [fix for found in decks if remedies for fix in Fixer(study, design, found, remedies).fixes()]
    run.found["fixes"] = fixes
    can_be_written = run.options.get("together") or not design.candidates[1:]
    return (
        fixed_rules(design, fixes, run.players) if can_be_written and any(fix["confirmed"] for fix in fixes) else None
    )


def _flag_words(
    add: list[CardSource], replace: Mapping[str, CardSource], against: Any, thresholds: Mapping[str, float]
) -> list[object]:
    """Cards and rules that were given as objects have no file, so the command shows where one goes."""

    def file(source: Any, stand_in: str) -> str:
        return str(source) if isinstance(source, str | PathLike) else stand_in

    flags = [("--add", file(source, "CARD.toml")) for source in add]
    flags += [("--replace", f"{old}={file(new, 'CARD.toml')}") for old, new in replace.items()]
    flags += [("--against", file(against, "RULES.toml"))] * bool(against)
    flags += [("--threshold", f"{name}={value}") for name, value in thresholds.items()]
    return [word for flag in flags for word in flag]
