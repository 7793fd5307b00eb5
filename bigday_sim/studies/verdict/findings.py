"""What a verdict found, as plain records. They are stored with the run, and all that is shown comes from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from numpy import nan_to_num

from bigday_sim.stats.intervals import Estimate
from bigday_sim.stats.paired import Change, Changes
from bigday_sim.stats.swings import Swing


class Flag(StrEnum):
    """From the gravest fault to the mildest."""

    MUST_CHASE = "must-chase"
    KILLS_AREA = "kills-area"
    SWINGY = "swingy"
    TOO_STRONG = "too-strong"
    TOO_WEAK = "too-weak"
    FAVOURS_STRATEGY = "favours-strategy"
    FAVOURS_SEAT = "favours-seat"
    DEAD = "dead"


def in_order(flags: Iterable[Flag]) -> list[Flag]:
    return sorted(set(flags), key=list(Flag).index)


@dataclass(frozen=True)
class Fault:
    """A flag that was raised, with its one telling figure."""

    flag: Flag
    figure: Estimate
    limit: float
    who: str = ""
    """The seat, the bot or the area that it is about."""
    before: Estimate | None = None
    """The same figure without the card."""
    is_near_limit: bool = False


@dataclass(frozen=True)
class Judgement:
    """Of a card, or of the game as a whole, in one kind of play."""

    faults: list[Fault] = field(default_factory=list)
    undecided: list[Flag] = field(default_factory=list)
    near_limit: list[Flag] = field(default_factory=list)
    """Flags that were only just not raised."""


@dataclass(frozen=True)
class Standing:
    """What several judgements come to. "In line" means this one thing, wherever it is shown."""

    flags: list[Flag]
    undecided: list[Flag]

    @classmethod
    def of(cls, judgements: Sequence[Judgement]) -> "Standing":
        flags = in_order(fault.flag for each in judgements for fault in each.faults)
        return cls(flags, in_order(flag for each in judgements for flag in each.undecided if flag not in flags))

    @property
    def is_in_line(self) -> bool:
        return not (self.flags or self.undecided)


@dataclass(frozen=True)
class CardFindings:
    name: str
    is_new: bool
    judgement: Judgement
    swing: Swing | None = None
    ignoring: Change | None = None
    """From a seat that ignores the card to one that heeds it."""
    holding: Change | None = None
    """From a seat that holds a blank to one that holds the card."""
    changes: Changes | None = None
    """From the deck without the card to the deck with it."""


@dataclass(frozen=True)
class GameFindings:
    judgement: Judgement
    bots: list[Estimate]
    seats: list[Estimate]
    seat_scores: list[Estimate]
    strategy_spread: Estimate
    seat_spread: Estimate
    rounds: Estimate
    margin: Estimate
    endings: list[Estimate]
    half_time: Estimate | None = None
    """How often whoever leads at half-time wins."""


@dataclass(frozen=True)
class PlayFindings:
    is_strong: bool
    bots: list[str]
    learnings: int
    game: GameFindings
    cards: list[CardFindings]
    area_bot: str = ""
    areas: list[Change] = field(default_factory=list)
    """From a bot that must avoid an area to one that is free to use it."""
    together: Judgement | None = None
    """Of the game with all the new cards in it, if there are several."""
    together_changes: Changes | None = None
    against: Changes | None = None
    other_swings: dict[str, Estimate] = field(default_factory=dict)
    """Of the cards in the rules that these are set against."""

    def card(self, name: str) -> CardFindings | None:
        return next((card for card in self.cards if card.name == name), None)

    @property
    def figures(self) -> list[Estimate]:
        """One from each experiment on the game and its cards."""
        found = [self.game.rounds]
        for card in self.cards:
            found += [change.change for change in (card.ignoring, card.changes and card.changes.rounds) if change]
        return found

    @property
    def by_swing(self) -> list[CardFindings]:
        """The cards, with the largest swing first."""
        return sorted(self.cards, key=lambda card: -abs(nan_to_num(card.swing.swing.value)) if card.swing else 0)

    def judgements(self, card: str | None) -> list[Judgement]:
        """For None, those of the game as a whole, without the new cards and with them."""
        if card is None:
            return [self.game.judgement, self.together] if self.together else [self.game.judgement]
        return [each.judgement for each in self.cards if each.name == card]


@dataclass(frozen=True)
class Judge:
    """The check of the strong bot itself."""

    bot: str
    is_trusted: bool
    rival: str = ""
    """If it is not trusted: the bot that beats it, or `random` if it does no better than that."""
    lead: Estimate | None = None
    """What the strong bot wins, less what that rival does in its seat."""


@dataclass(frozen=True)
class TableFindings:
    """At one number of players."""

    players: int
    thresholds: dict[str, float]
    plays: list[PlayFindings]
    """The one that leads comes first, and casual play last."""
    judge: Judge | None
    """None for a quick look."""

    @property
    def lead(self) -> PlayFindings:
        return self.plays[0]

    @property
    def casual(self) -> PlayFindings:
        return self.plays[-1]

    @property
    def strong(self) -> PlayFindings | None:
        return self.lead if self.lead.is_strong else None

    def judgements(self, card: str | None) -> list[Judgement]:
        """In every kind of play."""
        return [judgement for play in self.plays for judgement in play.judgements(card)]


@dataclass(frozen=True)
class Verdict:
    tables: list[TableFindings]

    @property
    def cards(self) -> list[str]:
        """The new cards first, and otherwise in the order of the rules."""
        found = sorted((card for table in self.tables for card in table.lead.cards), key=lambda card: not card.is_new)
        return list(dict.fromkeys(card.name for card in found))

    @property
    def new_cards(self) -> list[str]:
        return list(dict.fromkeys(card.name for table in self.tables for card in table.lead.cards if card.is_new))

    def standing(self, card: str | None) -> Standing:
        """At every size and in every kind of play. For None, that of the game as a whole."""
        return Standing.of([judgement for table in self.tables for judgement in table.judgements(card)])

    def at(self, table: TableFindings) -> "Verdict":
        return Verdict([table])

    def at_size(self, players: int) -> "Verdict":
        return Verdict([table for table in self.tables if table.players == players])

    @property
    def is_sound(self) -> bool | None:
        """None where that is not known, as it never is without a strong bot that can be trusted."""
        standings = [self.standing(subject) for subject in (*self.cards, None)]
        if any(standing.flags for standing in standings):
            return False
        is_trusted = all(table.judge and table.judge.is_trusted for table in self.tables)
        return True if is_trusted and all(standing.is_in_line for standing in standings) else None
