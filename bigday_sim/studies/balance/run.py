"""Running a balance study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from os import PathLike
from typing import Any, Unpack

from bigday_sim.base.errors import InputError, mapping, warn, whole_number
from bigday_sim.core.bot import Bot
from bigday_sim.core.luck import MAX_SEED, fresh_seed
from bigday_sim.engine.load_rules import load_rules
from bigday_sim.engine.registry import BotLike, find_bot
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.studies.balance.candidates import CardSource, CardValues, read_candidates, swap_in
from bigday_sim.studies.balance.findings import Part, games_for
from bigday_sim.studies.balance.flags import Thresholds
from bigday_sim.studies.balance.result import BalanceResult
from bigday_sim.studies.balance.roster import RosterPlan
from bigday_sim.studies.common.arguments import Count, PlayerCounts, game_count, player_counts
from bigday_sim.studies.common.experiments import Experiments, deck_of
from bigday_sim.studies.common.study import Bots, Options, Study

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
    check_games: Count = 12_000,
    area_bot: BotLike | None = None,
    thresholds: Mapping[str, float] | None = None,
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> BalanceResult:
    """Measure every card and the game as a whole, flag what is broken, and test each flag with a strong bot.

    `add` tries candidate cards (files, or dicts of a card's keys), each alone in the deck. `replace` maps a
    card's name to the one that takes its place. `against` plays other rules on the same dice, or on those
    of `against_seed`. `check` names the strong bot, or is False. A game with a roster gets a tier list.
    """
    study = Study("balance", options)
    replace = mapping("replace", replace, '{"Cake": "Band"}')
    thresholds = mapping("thresholds", thresholds, '{"swingy": 30}')
    sources: list[Any] = [add] if isinstance(add, str | PathLike | Mapping) or hasattr(add, "columns") else list(add)
    rules, candidates = swap_in(study.rules, read_candidates(study.rules, sources), replace)
    if not all(card["copies"] for card in deck_of(rules)):
        rules = rules.changed({"cards": [card for card in deck_of(rules) if card["copies"]]})
    roster = study.game.roster
    line_up = study.line_up(bots, [study.game.playout_bot] * bool(roster))
    counts = player_counts(study.game.usual_players if players is None else players, study.game)
    usual = USUAL_GAMES_FOR_A_ROSTER if roster else USUAL_GAMES * max(len(line_up), counts[0]) // counts[0]
    count = usual if games is None else game_count(games)
    for_decks = {"--against": against, "--against-seed": against_seed is not None, "--area-bot": area_bot}
    for_decks |= {"--check": not isinstance(check, bool), "--players": counts != [2]}
    if roster and (unused := [flag for flag, given in for_decks.items() if given]):
        raise InputError(f"{study.game.title}'s balance is a tier list, one on one; leave out {unused[0]}.")
    other = load_rules(against, study.game) if against else study.rules if replace or against_seed is not None else None
    other_seed = study.seed if against_seed is None else whole_number("--against-seed", against_seed, 0, MAX_SEED)
    strong = find_bot(study.game.strong_bot if check is True else check, study.game) if check and not roster else None
    check_count = game_count(check_games, "--check-games")
    good_bot = find_bot(area_bot or study.game.playout_bot, study.game)
    design = Design(rules, candidates, line_up, strong, good_bot, [(other, other_seed)] if other else [], study.seed)

    words: list[object] = [*(bot.label for bot in line_up), "--players", ",".join(map(str, counts)), "--games", count]
    words += _flag_words(sources, replace, against, thresholds)
    words += ["--against-seed", other_seed] * (against_seed is not None)
    words += ["--area-bot", good_bot.label] * bool(area_bot)
    words += ["--check", strong.label, "--check-games", check_count] if strong else ["--no-check"] * (not roster)
    settings: dict[str, Any] = {
        "players": counts,
        "deck": deck_of(rules),
        "cards": [card["name"] for card in deck_of(rules)],
        "candidates": candidates,
        "against": other and {"source": other.source, "seed": other_seed, "rules": other.stored_values()},
        "areas": list(study.game.areas),
        "area_bot": good_bot.label,
        "has_cards": study.game.cards is not None,
        "check": strong and strong.label,
        "check_games": check_count,
    }
    if roster:
        settings = {"roster": roster.names(rules.model), "noun": roster.noun}
    parts = [part for each in counts for part in design.first_parts(each)]
    plans = {part.name: design.plan(part) for part in parts}
    limits = {"thresholds": Thresholds.read(thresholds, bool(roster))}
    manifest = study.manifest(plans[parts[0].name], count, words, settings=settings, options=limits)
    manifest.players, manifest.rules_text = (min(counts, key=lambda n: abs(n - study.game.usual_players)), rules.text)
    manifest.meanings = rules.model.meanings()
    for card in candidates:
        model = rules.with_values("--add", cards=[*deck_of(rules), card]).model
        manifest.meanings[card["name"]] = model.meanings()[card["name"]]
        for warning in set(model.warnings()) - set(rules.model.warnings()):
            manifest.caveats.append(warning)
            warn(warning)
    if strong and strong.caveat:  # so that one which cannot play these tables is refused before any game
        for each in counts:
            strong.caveat(rules.for_players(each), strong.values)

    @cache
    def fetch(part: Part) -> Summary:
        if not part.check:
            return study.play(plans[part.name], games_for(part, manifest), part.name)
        plan = design.plan(part)
        study.prepare(plan, manifest)
        study.require_same_play(plan, part.name)
        study.aim_for(manifest)
        with study.bar(f"Checking a flag with {settings['check']}", games_for(part, manifest)):
            return study.play(plan, games_for(part, manifest), part.name)

    with study.running(manifest, plans, out):
        study.aim_for(manifest)
        for part in parts:
            with study.bar(f"Measuring {part.kind} at {part.players} players", games_for(part, manifest)):
                fetch(part)
        return study.finish(BalanceResult(manifest, fetch))


@dataclass(frozen=True)
class Design:
    """Which experiments a run has."""

    rules: Rules
    candidates: list[CardValues]
    bots: tuple[Bot, ...]
    strong: Bot | None
    good_bot: Bot
    against: Sequence[tuple[Rules, int]]
    seed: int

    def first_parts(self, players: int) -> list[Part]:
        """Those that do not depend on what is found."""
        game = self.rules.game
        kinds = ("roster",) if game.roster else ("effects", "forks") if game.cards else ("effects",)
        parts = [Part(kind, players, each) for each in (None, *range(len(self.candidates))) for kind in kinds]
        return parts + [Part("areas", players)] * bool(game.areas)

    def plan(self, part: Part) -> Plan:
        rules, deck, bots, seed = self.rules, deck_of(self.rules), self.bots, self.seed
        cards = list(range(len(deck)))
        if part.candidate is not None:
            rules, cards = rules.with_values(cards=[*deck, self.candidates[part.candidate]]), [len(deck)]
        if part.check and self.strong:
            seed, cards = fresh_seed(seed, 1), [] if part.card is None else [part.card]
            others = (self.strong if str(index) == part.check else bot for index, bot in enumerate(bots))
            bots = (self.strong,) if part.check == "all" else tuple(others)
        experiments = Experiments(rules, bots, part.players, seed)
        if part.kind == "roster":
            return RosterPlan(rules, bots, part.players, seed)
        if part.kind == "areas":
            return experiments.areas(self.good_bot)
        if part.kind == "forks":
            return experiments.forks(cards)
        if part.candidate is not None and cards:  # all its copies come and go together
            return experiments.effects([], [(self.rules, seed)])
        return experiments.effects(cards, () if part.check else self.against)


def _flag_words(
    add: list[CardSource], replace: Mapping[str, CardSource], against: Any, thresholds: Mapping[str, float]
) -> list[object]:
    """Cards and rules that were given as objects have no file, so the command shows where one goes."""

    def file(source: Any, stand_in: str) -> str:
        return str(source) if isinstance(source, str | PathLike) else stand_in

    pairs = [("--add", file(source, "CARD.toml")) for source in add]
    pairs += [("--replace", f"{old}={file(new, 'CARD.toml')}") for old, new in replace.items()]
    pairs += [("--against", file(against, "RULES.toml"))] * bool(against)
    pairs += [("--threshold", f"{name}={value}") for name, value in thresholds.items()]
    return [word for pair in pairs for word in pair]
