"""Two versions of the rules, side by side."""

from collections.abc import Iterable

from bigday_sim.present.document import Table, in_words, listed, number, percent
from bigday_sim.stats.intervals import Estimate
from bigday_sim.stats.paired import Change


def figure(estimate: Estimate, is_rate: bool) -> str:
    return percent(estimate) if is_rate else number(estimate)


def side_by_side(title: str, changes: Iterable[Change], before: str, after: str, in_terminal: bool = True) -> Table:
    """`before` and `after` name the two versions."""
    rows = [
        [
            in_words(each.name),
            figure(each.before, each.is_rate),
            figure(each.after, each.is_rate),
            number(each.change, 100 if each.is_rate else 1, "+"),
            "yes" if each.is_clear else "",
        ]
        for each in changes
    ]
    note = "A change in a share is in percentage points."
    return Table(title, ["measure", before, after, "change", "clear?"], rows, note, in_terminal=in_terminal)


def what_changes(changes: Iterable[Change]) -> str:
    """The end of a sentence."""
    moves = [
        f"{in_words(each.name)} ({'up' if each.change.value > 0 else 'down'} from {figure(each.before, each.is_rate)} "
        f"to {figure(each.after, each.is_rate)})"
        for each in changes
        if each.is_clear
    ]
    return f"these figures clearly change: {listed(moves)}" if moves else "nothing clearly changes"
