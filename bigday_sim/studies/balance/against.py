"""`--against` and `--replace`: how two versions of the rules differ, and what that changes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from bigday_sim.rules.toml_text import inline
from bigday_sim.stats.intervals import Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.measures import Measures


class Difference(NamedTuple):
    """Between the rules and those they are set against."""

    measure: str
    is_rate: bool
    these: Estimate
    other: Estimate
    change: Estimate
    clear: bool


def differences(whole: Measures, version: int, bots: Sequence[str], alpha: float) -> list[Difference]:
    found = []
    for of, names in ("bots", bots), ("seats", [f"seat {seat}" for seat in range(len(whole.paired().rates("seats")))]):
        paired, strict = whole.paired(of), whole.paired(of, alpha).rate_changes(of, version)
        columns = names, paired.rates(of), paired.rates(of, version), paired.rate_changes(of, version), strict
        for name, these, other, change, corrected in zip(*columns, strict=False):
            found.append(Difference(name, True, these, other, change, corrected.excludes_zero))
    if whole.paired().has_points:
        paired, strict = whole.paired(), whole.paired(alpha=alpha).points("seats", version, change=True)
        means = paired.points("seats"), paired.points("seats", version), paired.points("seats", version, change=True)
        for seat, (these, other, change) in enumerate(zip(*means, strict=True)):
            found.append(Difference(f"seat {seat}'s score", False, these, other, change, strict[seat].excludes_zero))
    for of in "rounds", "margin":
        paired, clear = whole.paired(), whole.paired(alpha=alpha).mean_change(of, version).excludes_zero
        found.append(
            Difference(of, False, paired.mean(of), paired.mean(of, version), paired.mean_change(of, version), clear)
        )
    return found


def changed_rules(run: Manifest) -> list[dict[str, str]]:
    """Each key whose value differs, with its value in `these` rules and in the `other`."""
    if not run.settings["against"]:
        return []
    these = run.rules | ({"cards": run.settings["deck"]} if run.settings["has_cards"] else {})
    found = _changes("", these, run.settings["against"]["rules"])
    return [{"key": key, "these": _shown(mine), "other": _shown(theirs)} for key, mine, theirs in found]


def _changes(path: str, these: Any, other: Any) -> Iterator[tuple[str, Any, Any]]:
    if path == "cards":
        these, other = ({card["name"]: card for card in cards} for cards in (these, other))
    if isinstance(these, Mapping) and isinstance(other, Mapping):
        for key in {**these, **other}:
            yield from _changes(f"{path}.{key}".lstrip("."), these.get(key), other.get(key))
    elif these != other:
        yield path, these, other


def _shown(value: Any) -> str:
    """A key that has its default value may be left out of stored rules."""
    return (
        "not set"
        if value is None
        else "in the deck"
        if isinstance(value, Mapping) and "name" in value
        else inline(value)
    )
