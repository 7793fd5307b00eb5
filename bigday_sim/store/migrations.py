"""Runs of format 1, as format 2 would have them. Nothing outside this module knows the old format.

Format 1 kept each chunk of sums in a file of its own, `summaries/PART/FIRST-END.npz`, and all else in `run.json`. It
kept no findings: a verdict was worked out from the sums each time, by the rules for flags that are repeated here.
"""

import atexit
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.stats.paired import Change, Changes, Measure, Paired
from bigday_sim.stats.swings import Swing, half_time_leader, whole_win_in
from bigday_sim.store.manifest import RUN_FORMAT, UNKNOWN_CODE
from bigday_sim.store.sums import SUMS_FILE, Sums

Values: TypeAlias = dict[str, Any]
OLD_SUMS = "summaries"
CHUNK_FILE = re.compile(r"(\d{10})-(\d{10})\.npz")
OWN_GAMES = ("big-day", "ship-captain-crew", "dice-duel")
OLD_VERDICT = (
    "An earlier version judged this run, by rules that can pass a card which is far too strong. "
    "Run its command again to judge it by today's."
)
OLD_READING = (
    "An earlier version read these scores, and could take totals or finishing places for players or seats. "
    "Run its command again to check them."
)
YES, UNDECIDED, NO = 1.0, 0.5, 0.0
"""With these, `min` is "and", `max` is "or", and one less an answer is "not"."""


def manifest(old: Values) -> Values:
    code = None if old["game"]["name"] in OWN_GAMES else UNKNOWN_CODE
    game = {"for_points": False, "card_verb": None, "code": code} | old["game"]
    bots = [bot | {"code": UNKNOWN_CODE if bot.get("code") else None} for bot in old["bots"]]
    new = old | {"format": RUN_FORMAT, "game": game, "bots": bots, "request": _request(old)}
    if "deck" in old.get("settings", {}):
        new["caveats"] = [*old.get("caveats", ()), OLD_VERDICT]
    return new


def _request(old: Values) -> Values:
    settings = old.get("settings", {})
    if old["study"] == "analyse":
        return settings | {key: settings[key] or None for key in ("course_bots", "sheet")}
    if "deck" in settings:
        return {key: settings[key] for key in ("players", "deck", "candidates", "against", "area_bot", "check")}
    return settings


class CopyOfSums(Sums):
    """Opening a run must not change it, so its sums are gathered in a file that lasts as long as the process."""

    def __init__(self, folder: Path) -> None:
        scratch = Path(tempfile.mkdtemp(prefix="bigday-sim-"))
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        super().__init__(scratch / SUMS_FILE, folder)
        import_sums(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return CopyOfSums, (self.run,)


def import_sums(sums: Sums) -> None:
    """Each part's name becomes the id and the label of an experiment. The chunks themselves are as they were."""
    sums.make_writable()
    with sums.transaction() as database:
        for path, span in _chunk_files(sums.run):
            part = path.parent.name
            database.execute(
                "REPLACE INTO chunks VALUES (?, ?, ?, ?)", (part, span.start, span.stop, path.read_bytes())
            )
            database.execute("REPLACE INTO labels VALUES (?, ?)", (part, part))


def remove_old_sums(folder: Path) -> None:
    """Call it once they are imported. Any other file among them stays."""
    for path, _ in list(_chunk_files(folder)):
        path.unlink()
    for path in (*folder.glob(f"{OLD_SUMS}/*"), folder / OLD_SUMS):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def _chunk_files(folder: Path) -> Iterator[tuple[Path, range]]:
    for path in folder.glob(f"{OLD_SUMS}/*/*.npz"):
        if name := CHUNK_FILE.fullmatch(path.name):
            yield path, range(int(name[1]), int(name[2]))


def findings(old: Values, sums: Sums) -> Values:
    """Raises LookupError if the study has none, or did not finish."""
    options, found = old.get("options", {}), old.get("found", {})
    if old["study"] == "analyse":
        games = options.get("playtests")
        return {"playtests": {"games": games, "notices": [OLD_READING]} if games else None}
    if "roster" in old["settings"]:
        return {"thresholds": options.get("thresholds", {})}
    pairs = [
        pair | {"interaction": (pair["interaction"], *pair["interaction_ci"], pair["games"])}
        for pair in found.get("pairs", ())
    ]
    tables = []
    for players in old["settings"]["players"]:
        checks = ["strong", ""] if options.get("strong") else [""]
        plays = [_OldPlay(old, sums, players, check).findings() for check in checks]
        tables.append({"players": players, "thresholds": options["thresholds"], "plays": plays, "judge": None})
    return {
        "verdict": {"tables": tables},
        "fixes": found["fixes"] if options.get("strong") else None,
        "pairs": pairs if options.get("pairs") else None,
        "other_meanings": options.get("against_meanings", {}),
    }


class _OldPlay:
    """One kind of play of a `balance` run, at one table size. `check` is "strong", or empty for casual play."""

    def __init__(self, old: Values, sums: Sums, players: int, check: str) -> None:
        self._old, self._sums, self._players, self._check = old, sums, players, check
        self._settings, self._options = old["settings"], old["options"]
        self._limits = {name: points / 100 for name, points in self._options["thresholds"].items()}
        self._bots = self._options["strong"] if check else [bot["name"] for bot in old["bots"]]
        self._strategies = self._bots[:-1] if check else self._bots
        each = len(self._bots) + players
        versions = len(self._settings["cards"]) + len(self._settings["candidates"]) + bool(self._settings["against"])
        self._alpha = ALPHA / (len(self._settings["players"]) * (versions * (each + 2) + each))

    def findings(self) -> Values:
        settings, deck = self._settings, self._settings["cards"]
        cards = [self._card(name, index, None) for index, name in enumerate(deck)]
        cards += [self._card(card["name"], len(deck), number) for number, card in enumerate(settings["candidates"])]
        found = {
            "is_strong": bool(self._check),
            "bots": self._bots,
            "learnings": 1,
            "game": self._game(),
            "cards": cards,
        }
        found |= {"area_bot": settings["check" if self._check else "area_bot"], "areas": self._areas()}
        if self._options.get("together"):
            found |= {
                "together": self._game_judgement("together"),
                "together_changes": self._changes("together", None, 1),
            }
        if settings["against"]:
            found["against"] = self._changes("effects", None, 1 + len(deck))
            others = enumerate(self._options.get("against_meanings", ()))
            found["other_swings"] = {name: Swing.of(self._part("against"), index).swing for index, name in others}
        return found

    def _game(self) -> Values:
        by_seat, by_bot = self._paired("effects"), self._paired("effects", of_bots=True)
        has_forks = self._settings.get("has_cards", self._settings.get("has_rounds"))
        has_half_time = has_forks and self._old["game"].get("card_verb") is None
        return {
            "judgement": self._game_judgement("effects"),
            "bots": by_bot.estimates(Measure.BOT_WINS),
            "seats": by_seat.estimates(Measure.SEAT_WINS),
            "seat_scores": by_seat.estimates(Measure.SEAT_SCORES),
            "strategy_spread": by_bot.spread(Measure.BOT_WINS),
            "seat_spread": by_seat.spread(Measure.SEAT_WINS),
            "rounds": by_seat.estimate(Measure.ROUNDS),
            "margin": by_seat.estimate(Measure.MARGIN),
            "endings": by_seat.endings,
            "half_time": half_time_leader(self._part("forks")) if has_half_time else None,
        }

    def _game_judgement(self, kind: str) -> Values:
        limit, answers = self._limits["whole_game"], []
        for flag, measure, who, name in self._favoured():
            shown, strict = (
                self._paired(kind, None, measure is Measure.BOT_WINS, alpha) for alpha in (ALPHA, self._alpha)
            )
            answer = _above(strict.estimate(measure, who), 1 / self._players + limit)
            answers.append(
                (answer, {"flag": flag, "figure": shown.estimate(measure, who), "limit": limit, "who": name})
            )
        return _judgement(answers)

    def _card(self, name: str, index: int, candidate: int | None) -> Values:
        forks, version = self._part("forks", candidate), 1 + index if candidate is None else 1
        swing, strict = Swing.of(forks, index), Swing.of(forks, index, self._alpha)
        swingy = self._limits["swingy"] * whole_win_in(forks)
        if "chosen" not in forks:
            is_dead = max(
                1 - _beyond(strict.swing, self._limits["dead"]), _above(strict.all_tied, self._limits["tied"])
            )
        elif _above(strict.swing, swingy / 2) == YES or not strict.chosen.games:
            is_dead = NO
        else:
            is_dead = 1 - _above(strict.chosen, self._limits["chosen"])
        answers = [(is_dead, {"flag": "dead", "figure": swing.swing, "limit": self._limits.get("dead", 0)})]
        if is_dead != YES:
            answers.append((_beyond(strict.swing, swingy), {"flag": "swingy", "figure": swing.swing, "limit": swingy}))
            answers += self._favours(candidate, version)
        found = {"name": name, "is_new": candidate is not None, "judgement": _judgement(answers), "swing": swing}
        return found | {"changes": self._changes("effects", candidate, version)}

    def _favours(self, candidate: int | None, version: int) -> Iterator[tuple[float, Values]]:
        for flag, measure, who, name in self._favoured():
            limit, of_bots = self._limits[flag.replace("-", "_")], measure is Measure.BOT_WINS
            shown, strict = (self._paired("effects", candidate, of_bots, alpha) for alpha in (ALPHA, self._alpha))
            answer = _above(strict.change(measure, who, version), limit)
            if of_bots:
                answer = min(answer, _above(strict.estimate(measure, who), 1 / self._players + limit))
            figures = {"figure": shown.estimate(measure, who), "before": shown.estimate(measure, who, version)}
            yield answer, {"flag": flag, "limit": limit, "who": name, **figures}

    def _favoured(self) -> Iterator[tuple[str, Measure, int, str]]:
        yield from (("favours-strategy", Measure.BOT_WINS, bot, name) for bot, name in enumerate(self._strategies))
        yield from (("favours-seat", Measure.SEAT_WINS, seat, f"seat {seat}") for seat in range(self._players))

    def _changes(self, kind: str, candidate: int | None, version: int) -> Changes:
        by_seat, by_bot = (
            self._paired(kind, candidate, of_bots).compared(self._bots, [], self._alpha, version)
            for of_bots in (False, True)
        )
        return replace(by_seat, bots=by_bot.bots)

    def _areas(self) -> list[Change]:
        names = self._settings["areas"]
        return self._paired("areas").restricted(names, self._alpha) if names else []

    def _paired(self, kind: str, candidate: int | None = None, of_bots: bool = False, alpha: float = ALPHA) -> Paired:
        check = "styles" if self._check and of_bots and len(self._bots) > 1 else self._check
        return Paired(self._part(kind, candidate, check), self._old["game"]["score_unit"], alpha)

    def _part(self, kind: str, candidate: int | None = None, check: str | None = None) -> Any:
        check = self._check if check is None else check
        name = f"{kind}-players-{self._players}" + ("" if candidate is None else f"-candidate-{candidate}")
        sums = self._sums.labelled(f"{name}-check-{check}" if check else name).sums
        if kind == "effects" and sums["games"] != ((check and self._settings["check_games"]) or self._old["games"]):
            raise LookupError(name)
        return sums


def _judgement(answers: Sequence[tuple[float, Values]]) -> Values:
    faults = [fault for answer, fault in answers if answer == YES]
    undecided = dict.fromkeys(fault["flag"] for answer, fault in answers if answer == UNDECIDED)
    return {"faults": faults, "undecided": [flag for flag in undecided if all(flag != each["flag"] for each in faults)]}


def _above(estimate: Estimate, limit: float) -> float:
    if not estimate.games or estimate.low <= limit <= estimate.high:
        return UNDECIDED
    return YES if estimate.low > limit else NO


def _beyond(estimate: Estimate, limit: float) -> float:
    return max(_above(estimate, limit), 1 - _above(estimate, -limit))
