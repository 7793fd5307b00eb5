"""All that a balance run found. It is stored as `findings.json`."""

from dataclasses import dataclass, field
from typing import Any

from bigday_sim.rules.set_words import set_word
from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.mending.findings import Mending
from bigday_sim.studies.verdict.findings import Flag, Verdict


@dataclass(frozen=True)
class Fix:
    """Changes that clear one flag, together with the other fixes."""

    players: int
    card: str | None
    """None for the game as a whole."""
    flag: Flag
    changes: dict[str, Any]
    confirmed: bool

    @property
    def set_flags(self) -> list[str]:
        return [set_word(key, value) for key, value in self.changes.items()]


@dataclass(frozen=True)
class Pair:
    """Two cards whose joint effect on who wins is not the sum of their own."""

    players: int
    cards: list[str]
    on: str
    """The bot or the seat."""
    interaction: Estimate


@dataclass(frozen=True)
class Findings:
    verdict: Verdict
    fixes: list[Fix] | None = None
    """None if none were looked for, as for the pairs."""
    pairs: list[Pair] | None = None
    mending: Mending | None = None
    other_meanings: dict[str, str] = field(default_factory=dict)
    """Of the cards in the rules that these are set against."""


def fixes_in(mending: Mending, before: Verdict) -> list[Fix]:
    """A change that only helps is no fix, and neither is cutting a card. Level seats may mend a card too."""
    fixes, unmended = [], [each.card for each in mending.unmended]
    for table in before.tables:
        was, now = before.at(table), mending.after.at_size(table.players)
        is_trusted = all(each.judge and each.judge.is_trusted for each in now.tables)
        here = [edit for edit in mending.edits if edit.players in (None, table.players)]
        for card in (*was.cards, None):
            own = [edit for edit in here if edit.card == card]
            changes = {edit.key: edit.after for edit in (own if own and card else here)}
            if changes and card not in unmended and not now.standing(card).flags:
                confirmed = is_trusted and now.standing(card).is_in_line
                fixes += [Fix(table.players, card, flag, changes, confirmed) for flag in was.standing(card).flags]
    return fixes
