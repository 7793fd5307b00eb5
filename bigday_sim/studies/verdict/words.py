"""A verdict in plain words. "Points" alone are score, and a change in wins is in "percentage points"."""

from dataclasses import dataclass

from bigday_sim.present.document import in_words, listed, number, percent, player_count, sentence
from bigday_sim.stats.intervals import UNKNOWN
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.verdict.findings import Fault, Flag, Judge, PlayFindings, Standing, TableFindings, Verdict

MOST_LISTED = 12
DOES = {
    Flag.MUST_CHASE: "must be chased",
    Flag.KILLS_AREA: "kills an area",
    Flag.SWINGY: "decides too many games",
    Flag.TOO_STRONG: "is too strong",
    Flag.TOO_WEAK: "is too weak",
    Flag.FAVOURS_STRATEGY: "favours a strategy",
    Flag.FAVOURS_SEAT: "favours a seat",
    Flag.DEAD: "hardly matters",
}


def in_brief(standing: Standing) -> str:
    """For a cell of a table, or a light."""
    if standing.flags:
        return ", ".join(DOES[flag] for flag in standing.flags)
    return "undecided" if standing.undecided else "in line"


def play_name(play: PlayFindings) -> str:
    return "strong play" if play.is_strong else "casual play"


def scale_of(run: Manifest, players: int) -> int:
    """For showing an effect: in points, or else in percentage points."""
    return 1 if run.is_for_points(players) else 100


def swing_note(run: Manifest, players: int) -> str:
    if run.game.card_verb is None:
        return (
            "A card's swing is what it adds to its winner's chance of winning the game, plus what it takes from its "
            "loser's, in percentage points."
        )
    what = "score" if run.is_for_points(players) else "chance of winning, in percentage points,"
    return (
        f"A card's swing is what it adds to the {what} of whoever gets it, plus what it takes from a rival's. "
        "An average card has 0."
    )


def sample_of(verdict: Verdict) -> str:
    """How many games the figures rest on."""
    figures = [each for table in verdict.tables for play in table.plays for each in play.figures]
    least, most = min(each.games for each in figures), max(each.games for each in figures)
    games = f"{least:,} games" if least == most else f"{least:,} to {most:,} games"
    return f"{games} for each figure, at {sizes_in_words([table.players for table in verdict.tables])}"


def method(run: Manifest, verdict: Verdict) -> list[str]:
    strong, casual = verdict.tables[0].strong, verdict.tables[0].casual
    lines = [f"Casual play is {listed(casual.bots)}."]
    if strong:
        lines.append(f"In strong play {strong.bots[-1]} has every seat.")
        if styles := [in_words(name) for name in strong.bots[:-1]]:
            lines.append(f"To judge strategies, {listed(styles)} play against it.")
        if strong.learnings > 1:
            lines.append(
                f"It learned the rules {strong.learnings} times, and the intervals cover the luck of learning."
            )
    if verdict.cards:
        moment, other = "the card first counts", "doing nothing from then on"
        if run.game.card_verb is not None:
            moment, other = "a player is first about to get the card", "swapped for a random other one"
        lines.append(
            f"To measure a swing, each game is finished twice from the moment that {moment}: once as it was, and once "
            f"with the card {other}."
        )
    return [*lines, "A flag rests on a wider interval than the one shown, so that luck seldom raises or hides one."]


@dataclass(frozen=True)
class Raised:
    """A fault, with where it was found."""

    card: str | None
    fault: Fault
    table: TableFindings
    play: PlayFindings
    is_together: bool
    """Whether it is a fault of the game with all the new cards in it."""


@dataclass(frozen=True)
class Narrator:
    verdict: Verdict
    for_points: bool
    """Whether the game's aim is points. A solitaire's always is."""
    has_basic_cards: bool
    """Whether a card can be marked as `basic`."""

    @classmethod
    def of(cls, run: Manifest, verdict: Verdict) -> "Narrator":
        return cls(verdict, run.game.for_points, run.game.card_verb is not None)

    def first_screen(self) -> list[str]:
        """A line for each card that has a fault, and one for those in line. With new cards, it is about those."""
        verdict, new = self.verdict, self.verdict.new_cards
        asked = sorted(new or verdict.cards, key=self._gravity)
        lines = [self.card_line(name) for name in asked if verdict.standing(name).flags]
        lines += self._undecided(asked) + self._in_line(asked)
        lines += [*self._together(), self._base_game()] if new else self.game_lines()
        return lines + self._judge_lines() + self._basic_hint(asked)

    def faults_left(self) -> list[str]:
        """The first screen, without what is in line."""
        lines = [self.card_line(name) for name in self.verdict.cards if self.verdict.standing(name).flags]
        game = [] if self.verdict.standing(None).is_in_line else self.game_lines()
        return lines + self._undecided(self.verdict.cards) + game + self._judge_lines()

    def all_raised(self) -> list[Raised]:
        """Every fault, at every size and in each kind of play."""
        found = [each for name in (*self.verdict.cards, None) for each in self.raised(name)]
        return found + self.raised(None, together=True)

    def in_full(self, raised: Raised) -> str:
        subject = raised.card or ("the game with all the new cards" if raised.is_together else "the game")
        where = f"In {play_name(raised.play)} at {player_count(raised.table.players)}"
        return f"{where}, {subject} {self.claim(raised, raised.card is None)} ({raised.fault.figure.games:,} games)."

    def raised(self, card: str | None, together: bool = False) -> list[Raised]:
        """The gravest first. For None, those of the game as a whole, without the new cards or else with them all."""
        found = []
        for table in self.verdict.tables:
            for play in table.plays:
                if card is None:
                    judgement = play.together if together else play.game.judgement
                else:
                    judgement = each.judgement if (each := play.card(card)) else None
                found += [
                    Raised(card, fault, table, play, together) for fault in (judgement.faults if judgement else ())
                ]
        return sorted(
            found, key=lambda each: (list(Flag).index(each.fault.flag), not each.play.is_strong, -_excess(each))
        )

    def card_line(self, name: str) -> str:
        worst, *others = raised = self.raised(name)
        line = f"{name} {self.claim(worst, False, self._extent(raised))}."
        also = dict.fromkeys(self._does(each) for each in others if each.fault.flag is not worst.fault.flag)
        return f"{line} It also {listed(list(also))}." if also else line

    def game_lines(self, together: bool = False) -> list[str]:
        raised, subject = (
            self.raised(None, together),
            "With all the new cards in it, the game" if together else "The game",
        )
        worst = {each.fault.flag: each for each in reversed(raised)}
        lines = [
            f"{subject} {self.claim(worst[flag], True, self._extent([r for r in raised if r.fault.flag is flag]))}."
            for flag in Flag
            if flag in worst
        ]
        if undecided := self.verdict.standing(None).undecided:
            lines.append(f"The games ran out before they could tell whether the game {_either(undecided)}.")
        has_seats = any(table.players > 1 for table in self.verdict.tables)
        return lines or (["No seat and no strategy is favoured."] if has_seats and not together else [])

    def claim(self, raised: Raised, of_game: bool, extent: str = "") -> str:
        """What is wrong, and then its figure."""
        near = ", which is near the limit" if raised.fault.is_near_limit else ""
        sizes = {each.players for each in self.verdict.tables}
        is_one_of_several = extent and len(sizes) > 1 and player_count(raised.table.players) != extent.split(" at ")[-1]
        at = f"with {raised.table.players}, " if is_one_of_several else ""
        return f"{self._does(raised, of_game)}{extent}: {at}{self._figure(raised, of_game)}{near}"

    def _does(self, raised: Raised, of_game: bool = False) -> str:
        fault = raised.fault
        if fault.flag is Flag.KILLS_AREA:
            return f"kills the {fault.who}"
        if fault.flag is Flag.FAVOURS_SEAT and of_game:
            return "has uneven seats"
        if fault.flag in (Flag.FAVOURS_SEAT, Flag.FAVOURS_STRATEGY):
            return f"favours {in_words(fault.who)}"
        return DOES[fault.flag]

    def _figure(self, raised: Raised, of_game: bool) -> str:
        fault, players = raised.fault, raised.table.players
        in_points, fair = self.for_points or players == 1, f"where {1 / players:.0%} is fair"
        scale, unit = (1, "points") if in_points else (100, "percentage points")
        match fault.flag:
            case Flag.MUST_CHASE if in_points:
                return f"a player who ignores it scores {number(fault.figure)} points less"
            case Flag.MUST_CHASE:
                return f"a player who ignores it wins {percent(fault.figure)}, {fair}"
            case Flag.KILLS_AREA if fault.before:
                return f"a player's points from there fall from {number(fault.before)} to {number(fault.figure)}"
            case Flag.SWINGY:
                limit = f"{scale * fault.limit:.3g}{' either way' if fault.figure.value < 0 else ''}"
                return f"its swing is {number(fault.figure, scale)} {unit}, and the limit is {limit}"
            case Flag.TOO_STRONG | Flag.TOO_WEAK if fault.before:
                return f"its holder wins {percent(fault.figure)}, against {percent(fault.before)} with {fault.who}"
            case Flag.DEAD:
                return f"only {number(fault.figure, scale)} {unit} hang on it"
        if fault.before:
            return f"their wins go from {percent(fault.before)} to {percent(fault.figure)}"
        who = in_words(fault.who) if fault.flag is Flag.FAVOURS_SEAT else "it"
        return f"{who} wins {percent(fault.figure)}, {fair}"

    def _extent(self, raised: list[Raised]) -> str:
        """Where the gravest of these faults shows, unless that is everywhere."""
        alike = [each for each in raised if each.fault.flag is raised[0].fault.flag]
        is_casual_only = alike[0].table.strong and not any(each.play.is_strong for each in alike)
        sizes = sorted({each.table.players for each in alike})
        at = f" at {sizes_in_words(sizes)}" if len(self.verdict.tables) > 1 else ""
        return f" in casual play{at}" if is_casual_only else at

    def _gravity(self, name: str) -> tuple[int, float]:
        raised = self.raised(name)
        return (list(Flag).index(raised[0].fault.flag), -_excess(raised[0])) if raised else (len(Flag), 0)

    def _undecided(self, names: list[str]) -> list[str]:
        standings = {name: self.verdict.standing(name) for name in names}
        open_cards = {name: each.undecided for name, each in standings.items() if each.undecided and not each.flags}
        if not open_cards:
            return []
        if self._distrusted():
            return [f"Not passed: {listed(list(open_cards), MOST_LISTED)}."]
        doubts = [f"{name} ({_either(flags)})" for name, flags in open_cards.items()]
        advice = " For strong play, raise --check-games." if self.verdict.tables[0].strong else ""
        return [f"Undecided, since --games ran out: {listed(doubts, MOST_LISTED)}.{advice}"]

    def _in_line(self, names: list[str]) -> list[str]:
        def with_note(name: str) -> str:
            judgements = (judgement for table in self.verdict.tables for judgement in table.judgements(name))
            return f"{name} (near the limit)" if any(each.near_limit for each in judgements) else name

        passed = [with_note(name) for name in names if self.verdict.standing(name).is_in_line]
        if not passed:
            return []
        lead = "In line" if self.verdict.tables[0].judge else "No flag in this quick look"
        return [f"{lead}: {listed(passed, MOST_LISTED)}."]

    def _together(self) -> list[str]:
        """A fault that the base game has anyway is told in the line about the base game."""

        def kind(raised: Raised) -> tuple[int, str]:
            return raised.table.players, self._does(raised, of_game=True)

        had = set(map(kind, self.raised(None)))
        raised = [each for each in self.raised(None, together=True) if kind(each) not in had]
        worst = {each.fault.flag: each for each in reversed(raised)}
        return [
            f"Together, the new cards make a game that {self.claim(each, True, self._extent([each]))}."
            for each in worst.values()
        ]

    def _base_game(self) -> str:
        verdict = self.verdict
        old = [name for name in verdict.cards if name not in verdict.new_cards]
        faults = list(dict.fromkeys(self._does(each, of_game=True) for each in self.raised(None)))
        if flagged := [name for name in old if verdict.standing(name).flags]:
            faults.append(f"has a flag on {listed(flagged, 4)}")
        if faults:
            return f"Even without the new cards, the game {listed(faults)}."
        if all(verdict.standing(subject).is_in_line for subject in (*old, None)):
            return "The rest of the game raises no flag."
        return "The rest of the game raises no flag so far, but some of it is undecided."

    def _distrusted(self) -> list[tuple[TableFindings, Judge]]:
        return [(table, table.judge) for table in self.verdict.tables if table.judge and not table.judge.is_trusted]

    def _judge_lines(self) -> list[str]:
        if not (distrusted := self._distrusted()):
            return []
        table, judge = distrusted[0]
        scale, unit = (1, "points") if self.for_points or table.players == 1 else (100, "percentage points")
        lead = f"its lead at {player_count(table.players)} is {number(judge.lead or UNKNOWN, scale, '+')} {unit}"
        if judge.rival == "random":
            why, advice = f"{judge.bot} is not clearly better than random", "Name a better bot with --check"
        else:
            why, advice = f"{judge.rival} beats {judge.bot}", f"To let it judge, add --check {judge.rival}"
        return [f"No card can pass, because {why}: {lead}. {advice}."]

    def _basic_hint(self, names: list[str]) -> list[str]:
        flags = {flag for name in names for flag in self.verdict.standing(name).flags}
        if self.has_basic_cards and Flag.MUST_CHASE in flags:
            return [sentence("if a card is meant to be needed, give its row a `basic` column that says yes")]
        return []


def sizes_in_words(sizes: list[int]) -> str:
    if len(sizes) > 2 and sizes == list(range(sizes[0], sizes[-1] + 1)):
        return f"{sizes[0]} to {player_count(sizes[-1])}"
    return listed([*map(str, sizes[:-1]), player_count(sizes[-1])])


def _either(flags: list[Flag]) -> str:
    return " or ".join(DOES[flag] for flag in flags)


def _excess(raised: Raised) -> float:
    """How far past its limit a fault is, on a scale that suits faults of one flag."""
    fault, value = raised.fault, raised.fault.figure.value
    if fault.before:
        return abs(value - fault.before.value)
    if fault.flag in (Flag.FAVOURS_SEAT, Flag.FAVOURS_STRATEGY):
        return abs(value - 1 / raised.table.players)
    return abs(abs(value) / fault.limit - 1) if fault.limit else abs(value)
