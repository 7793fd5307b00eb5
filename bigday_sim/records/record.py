"""Game records: plain text, one event a line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.base.files import read_text
from bigday_sim.core.game import Game
from bigday_sim.core.notation import Written
from bigday_sim.core.view import Move, View
from bigday_sim.loading import registry
from bigday_sim.loading.load_rules import RulesLike, load_rules, rules_from
from bigday_sim.records.viewer import in_a_frame
from bigday_sim.rules.document import Rules
from bigday_sim.rules.toml_text import parse_value, without_comment

RECORD_FORMAT = 1
HEADINGS = ("game", "format", "players", "rules", "set")


class RecordError(InputError):
    """`args` are the message and the number of the line at fault."""

    @property
    def line(self) -> int:
        return self.args[1]

    def __str__(self) -> str:
        return self.args[0]


class Event(NamedTuple):
    before: View
    values: Sequence[int]


@dataclass(frozen=True)
class Step:
    """A line of a record."""

    before: View
    text: str
    move: Move | None
    """None for a line of chance."""
    events: tuple[Event, ...] = ()
    """Its own, and those after it that have no line, such as the resolving of a card."""

    def consequences(self, names: Sequence[str]) -> list[str]:
        """What it led to, in sentences. `names` are by seat."""
        notation = self.before.game_setup.game.notation
        return [line for event in self.events for line in notation.tell(event.before, event.values, names)]


@dataclass
class Record:
    """A game as far as it has been played: its `steps`, and the `position` after them."""

    rules: Rules
    position: View
    steps: list[Step] = field(default_factory=list)
    names: Sequence[str] = ()
    """Who sat in each seat, where that is known."""
    _untold: list[Event] = field(default_factory=list)
    """The events before the first line. They become that line's."""

    @classmethod
    def opening(cls, rules: Rules, players: int, names: Sequence[str] = ()) -> "Record":
        return cls(rules, rules.game.view.at_start(rules.for_players(players)), names=names)

    def _repr_html_(self) -> str:
        return in_a_frame(self)

    def add_event(self, values: Sequence[int]) -> None:
        """Play and write down an event that is known to be possible."""
        view, notation = self.position, self.rules.game.notation
        if view.to_move is not None:
            move = next(move for move in view.moves if move.id == values[0])
            self.steps.append(Step(view, move.text, move))
        elif notation.written(view) is Written.AFTER_THE_MOVE:
            last = self.steps.pop()
            self.steps.append(replace(last, text=f"{last.text} {notation.chance_text(view, values)}"))
        elif notation.written(view) is Written.ON_ITS_OWN_LINE:
            self.steps.append(Step(view, notation.chance_text(view, values), None))
        self._untold.append(Event(view, values))
        if self.steps:
            self.steps[-1], self._untold = replace(self.steps[-1], events=(*self.steps[-1].events, *self._untold)), []
        self.position = view.after_event(values)

    def add_line(self, words: list[str]) -> None:
        notation = self.rules.game.notation
        if self.position.over:
            raise InputError("the game is already over; remove this line and those after it.")
        if self.position.to_move is None:
            self.add_event(notation.read_chance(self.position, words))
        else:
            move, rest = read_move(self.position, words)
            self.add_event([move.id])
            if self._next_chance() is Written.AFTER_THE_MOVE:
                self.add_event(notation.read_chance(self.position, rest))
            elif rest:
                raise InputError(f"nothing may follow {move.text!r}; start a comment with #.")
        self.take_unwritten_steps()

    def take_unwritten_steps(self) -> None:
        while self._next_chance() is Written.NOT_AT_ALL:
            self.add_event([])

    def _next_chance(self) -> Written | None:
        view = self.position
        return None if view.over or view.to_move is not None else self.rules.game.notation.written(view)

    def to_text(self) -> str:
        """The record. It needs no other file: rules that are not the default are in `set` lines."""
        lines = [f"game {self.rules.game.name}", f"format {RECORD_FORMAT}", f"players {self.position.players}"]
        lines += [f"set {key} = {value}" for key, value in self.rules.differences().items()]
        lines += [f"# seat {seat}: {' '.join(name.split())}" for seat, name in enumerate(self.names)]
        return "\n".join([*lines, *(step.text for step in self.steps)]) + "\n"

    def __repr__(self) -> str:
        return str(self.position)


def read_move(view: View, words: list[str]) -> tuple[Move, list[str]]:
    """The legal move that a line starts with, and the words after it."""
    notation = view.game_setup.game.notation
    words = notation.with_true_names(view, notation.standard_words(words))
    by_words = {tuple(move.text.casefold().split()): move for move in view.moves}
    for length in range(min(len(words), max(map(len, by_words))), 0, -1):
        if move := by_words.get(tuple(words[:length])):
            return move, words[length:]
    raise InputError(f"{notation.why_illegal(view, words)} Legal moves: {', '.join(map(str, view.moves))}.")


def read_record(path: Path, rules: RulesLike = None, game: str | Game | None = None, **edits: Any) -> Record:
    """Check a record by playing it. `rules` overrides those that it names; `edits` are for `load_rules`."""
    lines = [(number, _without_comment(line)) for number, line in enumerate(read_text(path).split("\n"), 1)]
    events = [(number, line) for number, line in lines if line]
    header = _Header(path, game, rules, edits)
    try:
        while events and header.read(*events[0]):
            events.pop(0)
        record = header.opening(events[0] if events else (1, ""))
        record.take_unwritten_steps()
        for header.number, line in events:
            record.add_line(line.casefold().split())
    except InputError as error:
        raise RecordError(f"{path}, line {header.number}: {error}", header.number) from None
    return record


def _without_comment(line: str) -> str:
    """The value of a `set` line is TOML, in which a card's text may hold a `#`."""
    start, equals, value = line.partition("=")
    if equals and "#" not in start and start.lstrip().casefold().startswith("set"):
        return (start + equals + without_comment(value)).strip()
    return line.partition("#")[0].strip()


class _Header:
    """The lines before the first event. `number` is the line to blame for an error."""

    def __init__(self, path: Path, game: str | Game | None, rules: RulesLike, edits: Mapping[str, Any]) -> None:
        self._path, self._game, self._rules, self._edits = path, game, rules, edits
        self._values: dict[str, tuple[int, str]] = {}
        self._sets: dict[str, Any] = {}
        self.number = 1

    def read(self, number: int, line: str) -> bool:
        self.number = number
        heading, *rest = line.split(maxsplit=1)
        heading, value = heading.casefold().rstrip(":"), "".join(rest)
        if heading not in HEADINGS:
            return False
        if heading == "set":
            key, _, text = value.partition("=")
            self._sets[key.strip()] = parse_value(text)
        elif heading in self._values:
            raise InputError(f"there is already a `{heading}` line; remove one.")
        self._values[heading] = number, value
        return True

    def opening(self, first_event: tuple[int, str]) -> Record:
        if self._value("format") not in (None, str(RECORD_FORMAT)):
            raise InputError(f"this bigday-sim reads records of format {RECORD_FORMAT}; upgrade it.")
        rules = self._find_rules(self._find_game())
        players = self._value("players")
        if players is None:
            self.number, word = first_event[0], first_event[1].partition(" ")[0]
            hint = suggest(word, HEADINGS)
            ending = f" For {word!r}, {hint}" if hint.startswith("did") else ""
            raise InputError(f"a line such as `players 3` must come before the first event.{ending}")
        if not (players.isdecimal() and len(players) < 3):
            raise InputError(f"`players` must be followed by their number, not {players!r}.")
        return Record.opening(rules, int(players))

    def _value(self, heading: str) -> str | None:
        self.number, value = self._values.get(heading, (self.number, None))
        return value

    def _find_game(self) -> Game | None:
        name = self._value("game")
        if self._game is None:
            return None if name is None else registry.installed_game(name)
        game = registry.find_game(self._game)
        if name is not None and plain(name) != plain(game.name):
            raise InputError(f"this is a record of {name!r}, not of {game.name!r}; change --game.")
        return game

    def _find_rules(self, game: Game | None) -> Rules:
        if self._rules is not None:
            return load_rules(self._rules, game, **self._edits)
        name = self._value("rules")
        if name is None:
            rules = load_rules(game=game)
        else:
            path = _beside(self._path, name)
            rules = rules_from(read_text(path), str(path), game)
            rules.given_as = ["--rules", str(path)]
        self._value("set")
        return load_rules(rules.changed(self._sets, as_stored=True), **self._edits)


def _beside(record: Path, name: str) -> Path:
    """Letter case does not matter in a record, even where it does to the file system."""
    path = record.parent / name.strip("\"'“”").replace("\\", "/")
    try:
        alike = [] if path.exists() else [p for p in path.parent.iterdir() if p.name.casefold() == path.name.casefold()]
    except (OSError, ValueError):
        return path
    return alike[0] if len(alike) == 1 else path
