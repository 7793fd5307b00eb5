"""From what a user gives `balance` or `rebalance` to a request."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import BaseModel

from bigday_sim.base.errors import InputError, mapping, plain, suggest, whole_number
from bigday_sim.core.luck import MAX_SEED
from bigday_sim.loading.load_rules import changes_to_new_cards, load_rules
from bigday_sim.loading.registry import BotLike, as_list, find_bot
from bigday_sim.rules.card_files import Card, Cards, read_cards, source_name
from bigday_sim.rules.document import Rules, set_flags
from bigday_sim.sampling.versions import deck_of
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.arguments import Count, PlayerCounts, game_count, main_count, player_counts
from bigday_sim.studies.common.study import Bots, Options, Study
from bigday_sim.studies.verdict.request import (
    MOST_GAMES,
    MOST_SLOW_GAMES,
    MOST_SLOW_STRONG_GAMES,
    OtherRules,
    Request,
    read_thresholds,
)

CardSource: TypeAlias = Cards | Mapping[str, Any]
RulesFile: TypeAlias = Rules | str | PathLike[str] | None


class StoredAgainst(BaseModel):
    source: str
    seed: int
    rules: dict[str, Any]

    @classmethod
    def of(cls, other: OtherRules) -> "StoredAgainst":
        return cls(source=other.rules.source, seed=other.seed, rules=other.rules.stored_values())


class StoredRequest(BaseModel):
    """What `run.json` keeps of a request. A folder goes on only with the same."""

    players: list[int]
    deck: list[Card]
    candidates: list[Card]
    against: StoredAgainst | None
    area_bot: str
    check: str | None


@dataclass(frozen=True)
class Arguments:
    """They mean what the flags of the same names do."""

    bots: Iterable[Bots]
    games: Count | None = None
    players: PlayerCounts | None = None
    add: CardSource | Iterable[CardSource] = ()
    replace: Mapping[str, CardSource] | None = None
    against: RulesFile = None
    against_seed: int | None = None
    check: BotLike | bool = True
    check_games: Count | None = None
    area_bot: BotLike | None = None
    thresholds: Mapping[str, float] | None = None
    least_games: Count | None = None

    @property
    def sources(self) -> list[Any]:
        if isinstance(self.add, str | PathLike | Mapping) or hasattr(self.add, "columns"):
            return [self.add]
        return list(self.add or ())

    @property
    def swaps(self) -> Mapping[str, Any]:
        return mapping("replace", self.replace, '{"Cake": "Band"}')


@dataclass(frozen=True)
class Case:
    """A request, with the study that will play it."""

    study: Study
    request: Request
    command_words: list[object]
    """The study's own part of the command."""

    def manifest(self, more_words: Iterable[object] = (), **more: Any) -> Manifest:
        study, request, other = self.study, self.request, self.request.against
        stored = StoredRequest(
            players=request.sizes,
            deck=deck_of(request.rules),
            candidates=request.new_cards,
            against=StoredAgainst.of(other) if other else None,
            area_bot=request.area_bot.label,
            check=request.strong.label if request.strong else None,
        )
        words, players = [*self.command_words, *more_words], main_count(request.sizes, study.game)
        manifest = study.manifest(request.casual, players, request.casual_games, words, stored.model_dump() | more)
        manifest.rules_text, manifest.meanings = request.rules.text, request.rules.meanings()
        for rules in request.with_each:
            manifest.meanings |= rules.meanings()
        # One new card may count what only another gives, so the warnings are about them all together.
        for rules in [request.with_all] if request.with_all else request.with_each:
            for warning in rules.warnings():
                study.add_caveat(manifest, warning)
        if not request.with_all:
            study.add_caveat(manifest, "The new cards cannot all be in one deck, so they were not judged together.")
        return manifest


def open_case(name: str, given: Arguments, options: Options) -> Case:
    changes = mapping("changes", options.get("changes"), '{"cards.Cake.points": 3}')
    sources, swaps = given.sources, given.swaps
    base = load_rules(options.get("rules"), options.get("game"), None if sources else changes, options.get("cards"))
    new_cards, to_new_cards = _new_cards(base, sources, changes if sources else {})
    if sources:
        base = load_rules(base, changes={key: value for key, value in changes.items() if key not in to_new_cards})
    study = Study(name, options, base)
    study.note_inputs(*sources, given.against, *swaps.values())
    rules, new_cards = _swapped_in(base, new_cards, swaps)

    game = study.game
    casual = study.line_up(given.bots, game.bots.casual)
    strong = find_bot(game.bots.strong if given.check is True else given.check, game) if given.check else None
    least_games = None if given.least_games is None else game_count(given.least_games, "--least-games")
    if given.games is not None:
        casual_games = strong_games = game_count(given.games)
        if least_games and least_games > casual_games:
            raise InputError("--least-games is more than --games, which is the most; leave --games out.")
    elif least_games and least_games > MOST_SLOW_GAMES:
        casual_games = strong_games = max(least_games, MOST_GAMES)
    else:
        casual_games = MOST_GAMES if all(bot.is_fast for bot in casual) else MOST_SLOW_GAMES
        strong_games = MOST_GAMES
    if given.check_games is not None:
        strong_games = game_count(given.check_games, "--check-games")
        if least_games and least_games > strong_games:
            raise InputError("--least-games is more than --check-games, which is the most; leave --check-games out.")
    elif strong and not strong.is_fast:
        strong_games = min(strong_games, max(MOST_SLOW_STRONG_GAMES, least_games or 0))
    request = Request(
        rules=rules,
        new_cards=new_cards,
        sizes=player_counts(game.usual_players if given.players is None else given.players, game),
        casual=casual,
        has_named_bots=any(as_list(each) for each in given.bots),
        strong=strong,
        area_bot=find_bot(given.area_bot or game.bots.playout, game),
        casual_games=casual_games,
        strong_games=strong_games,
        least_games=least_games,
        thresholds=read_thresholds(given.thresholds),
        seed=study.seed,
        against=_other_rules(study, given),
    )
    for size in request.sizes:  # rules or bots that cannot play at a table are refused before any game
        for version in request.versions:
            version.for_players(size)
        if strong and strong.caveat:
            strong.caveat(rules.for_players(size), strong.values)
    return Case(study, request, [*_command_words(given, request), *set_flags(to_new_cards)])


def _other_rules(study: Study, given: Arguments) -> OtherRules | None:
    if not (given.against or given.swaps or given.against_seed is not None):
        return None
    seed = study.seed if given.against_seed is None else whole_number("--against-seed", given.against_seed, 0, MAX_SEED)
    return OtherRules(load_rules(given.against, study.game) if given.against else study.rules, seed)


def _new_cards(rules: Rules, sources: list[Any], changes: Mapping[str, Any]) -> tuple[list[Card], dict[str, Any]]:
    """The cards at their new values, without those that have no copies, and the changes that were for them."""
    cards: list[Card] = []
    origins: list[str] = []
    for source in sources:
        if not rules.game.has_cards:
            raise InputError(f"{rules.game.title} has no cards, so --add and --replace do not apply.")
        rows = [source] if isinstance(source, Mapping) else source
        for card in read_cards(rows, rules.game, checks_values=not changes):
            cards.append(card)
            origins.append(source_name(rows))
    changed, made = changes_to_new_cards(rules, cards, changes)
    checked = [rules.checked(card, origin) for card, origin in zip(changed, origins, strict=True)]
    in_play = [card for card in checked if card["copies"]]
    for place, card in enumerate(in_play):
        if _find(card["name"], in_play) != place:
            raise InputError(f"--add: two new cards are named {card['name']!r}; rename one.")
    return in_play, made


def _swapped_in(rules: Rules, new_cards: list[Card], swaps: Mapping[str, Any]) -> tuple[Rules, list[Card]]:
    """The rules after `--replace`, and the new cards that are left. NEW names one of those, or is a card itself."""
    deck, left = deck_of(rules), list(new_cards)
    for old, new in swaps.items():
        if (place := _find(old, deck)) is None:
            raise InputError(f"--replace: the deck has no card {old!r}; {suggest(old, _names(deck))}")
        chosen = _find(new, left) if isinstance(new, str) else None
        if chosen is None and isinstance(new, str) and not Path(new).suffix:
            raise InputError(f"--replace: --add gave no card {new!r}; {suggest(new, _names(left))}")
        cards = _new_cards(rules, [new], {})[0] if chosen is None else [left.pop(chosen)]
        if len(cards) != 1:
            raise InputError(f"--replace: {new} has {len(cards)} cards; give it to --add, and name one of them here.")
        deck[place] = cards[0]
    left = rules.new_cards(left, "--add")
    for name in _names(left):
        if _find(name, deck) is not None:
            raise InputError(f"--add: the deck already has {name!r}; rename it, or add --replace '{name}={name}'.")
    return rules.changed({"cards": deck}) if swaps else rules, left


def _names(cards: list[Card]) -> list[str]:
    return [card["name"] for card in cards]


def _find(name: str, cards: list[Card]) -> int | None:
    return next((index for index, each in enumerate(_names(cards)) if plain(each) == plain(name)), None)


def _command_words(given: Arguments, request: Request) -> list[object]:
    """Cards and rules that were given as objects have no file, so the command shows where one goes."""

    def file(source: Any, stand_in: str) -> str:
        return str(source) if isinstance(source, str | PathLike) else stand_in

    flags: list[tuple[str, object]] = [("--players", ",".join(map(str, request.sizes)))]
    flags += [("--add", file(source, "CARD.toml")) for source in given.sources]
    flags += [("--replace", f"{old}={file(new, 'CARD.toml')}") for old, new in given.swaps.items()]
    flags += [("--threshold", f"{name}={value:g}") for name, value in request.thresholds.items()]
    optional = {
        "--games": given.games and request.casual_games,
        "--least-games": request.least_games,
        "--against": given.against and file(given.against, "RULES.toml"),
        "--against-seed": given.against_seed,
        "--area-bot": given.area_bot and request.area_bot.label,
        "--check": request.strong.label if request.strong and given.check is not True else None,
        "--check-games": request.strong and given.check_games and request.strong_games,
    }
    flags += [(flag, value) for flag, value in optional.items() if value is not None]
    words: list[object] = [bot.label for bot in request.casual] if request.has_named_bots else []
    words += [word for flag in flags for word in flag]
    return words if request.strong else [*words, "--no-check"]
