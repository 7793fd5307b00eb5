"""What a game gives the harness."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import Memory, address, allocate, layout_of
from bigday_sim.compiler.native import Native, native
from bigday_sim.compiler.pointers import spread_lane
from bigday_sim.core.notation import Notation
from bigday_sim.core.probes import Probes
from bigday_sim.core.turn import MOVES_PER_WORD, Code, Turn

Kernel = Callable[..., Any]
FieldPath = tuple[str | int, ...]
"""The fields and indices that lead to a part of a record."""


def _unchanged(choose: Kernel) -> Kernel:
    return choose


def _whatever_the_rules(model: Any, players: int) -> bool:
    return True


@dataclass(frozen=True, eq=False)
class Mechanics:
    """The compiled rules. The state holds no seed and no deck order: chance arrives as events."""

    state: type[Turn]
    rules: type
    moves: int
    """Moves are numbered from 0 to this, less one."""
    start: Kernel
    """`(state, rules)`. The state is zeros, but for `players` and `live`."""
    draw: Kernel
    """`(state, rules, luck, event)`: when the seat is CHANCE, write what happens, and change nothing."""
    apply: Kernel
    """`(state, rules, event)`: carry out a move or a chance event, then set who moves and what is legal."""
    judge: Kernel
    """`(state, rules, outcome)`: the scores and ranks as they stand."""
    bot_on_lanes: Callable[[Kernel], Kernel] = _unchanged
    """Turns a compiled bot, as this game's bots are written, into one that plays a whole block."""
    hide: Kernel | None = None
    """`(state, rules, seat)`: blank what that seat cannot see. None for a game that can have no secrets."""
    redeal: Kernel | None = None
    """`(state, rules, luck)`: make up whatever was blanked, and say again who moves and what is legal."""
    recognise: Kernel | None = None
    """`(state, rules, lanes, hashes)`, for a game that can `hide`: in each of these lanes, given as bits, write a hash
    of what the seat to move knows, with its legal moves."""
    bytes_in_use: Callable[[Memory], int] | None = None
    """`(rules)`: how much of the state, from its start, these rules read or write. By default, all of it."""
    further_moves: Callable[[Memory], int] | None = None
    """`(rules)`: how many more moves these rules have, after `moves`. A player is never forced to make one."""
    hides_anything: Callable[[Memory], bool] | None = None
    """`(rules)`: for a game with `hide`, whether these rules give it anything to do. By default they do."""

    @property
    def words(self) -> int:
        """Of `Turn.legal`, for the `moves`."""
        return -(-self.moves // MOVES_PER_WORD)

    def explain_failure(self, rules: Memory, players: int, state: Memory | None, event: Memory | None) -> str | None:
        """The place and the cause, if `start`, or `apply` or `judge` on this state, fails."""
        return None

    def explain_bot(self, choose: Callable[[Any, Any], Any], rules: Memory, state: Memory, lane: int) -> str | None:
        """The place and the cause, if a user's compiled bot fails as `choose(game, rules)`. The state is blanked."""
        return None

    def failed_lane(self, state: Memory) -> int | None:
        """Which game of a block made the rules fail, if they noted it before they did."""
        return None


@dataclass(frozen=True, kw_only=True)
class Cast:
    """The bots that studies use for a game, by name."""

    usual: tuple[str, ...] = ("adept", "random")
    """These play when the user names none."""
    playout: str = "random"
    """The compiled bot with which `mcts` finishes games."""
    strong: str = "mcts"
    """It judges the rules in strong play. If it can say who is winning at a glance, it gives hints and reviews too."""
    casual: tuple[str, ...] = ()
    """`balance` sets these beside the strong bot. By default they are the usual ones."""
    ladder: tuple[str, ...] = ()
    """From the weakest to the strongest. By default they are `random`, the playout bot and the strong bot."""
    fallible: str = ""
    """A good compiled bot that sometimes slips. By default it is the playout bot."""


@dataclass(frozen=True, kw_only=True)
class Scoring:
    for_points: bool = False
    """Whether players aim for the most points, and not to finish first."""
    unit: float = 1
    """The kernels count scores in multiples of this."""
    parts: tuple[str, ...] = ()
    areas: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each area of the game, the parts of the score that come from it."""
    endings: tuple[str, ...] = ("finished",)


@dataclass(frozen=True, kw_only=True)
class Chance:
    has_dice: bool = True
    names: Mapping[int, str] = field(default_factory=dict)
    """By phase, a name for each kind of chance that is not dice."""
    round_phase: int | None = None
    """A phase of chance that comes once a round. Before it, blocks that have lost games are merged if all their plain
    integers agree. It is only for a state that has nothing but those and lanes."""
    group: str = ""
    """A field of lanes in the state. Games that differ in it are slow to play together, so merging parts them."""
    stale: Callable[[Memory, int], tuple[FieldPath, ...]] = lambda rules, players: ()
    """`(rules, players)`: the parts of the state that need not go with a game when it is merged."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    name: str
    title: str
    players: range
    default_rules: str
    """The text of the default rules file."""
    model: Any
    """A subclass of `RulesModel`."""
    pack: Callable[[Any, int], Memory]
    """`(model, players)`: the rules as the kernels read them. Raises InputError if they cannot seat this many."""
    mechanics: Mechanics
    view: Any
    """A subclass of `View`."""
    notation: Notation
    observe: Callable[[Any], dict[str, Memory]]
    """Named arrays that describe many `Positions`, each from the side of its player to move."""
    keeps_secrets: Callable[[Any, int], bool] = _whatever_the_rules
    """`(model, players)`: for a game whose mechanics can `hide`, whether these rules leave a seat unsure of the state.
    One face-down pile is no secret, if a seat can tell what is in it."""
    notice: Callable[[Any], str] = lambda model: ""
    """What to say with every result about these rules, such as that they are a reconstruction."""
    definition: tuple[Any, ...] = ()
    """For a user's game, their own functions and declarations. A stored run notices when these change."""
    usual_players: int = 4
    """How many play when the number is not given and there are enough bots."""
    bots: Cast = field(default_factory=Cast)
    scoring: Scoring = field(default_factory=Scoring)
    chance: Chance = field(default_factory=Chance)
    probes: Probes = field(default_factory=Probes)

    @property
    def has_cards(self) -> bool:
        return bool(self.probes.cards or self.probes.zones)

    def check_players(self, players: int) -> None:
        if not hasattr(players, "__index__") or players not in self.players:
            counts = " to ".join(map(str, dict.fromkeys([self.players[0], self.players[-1]])))
            noun = "player" if counts == "1" else "players"
            raise InputError(f"{self.title} is for {counts} {noun}, not {players!r}; set --players.")


class Setup:
    """A game, its rules and a number of players, ready to be played."""

    def __init__(self, game: Game, rules: Any, players: int) -> None:
        game.check_players(players)
        self.game, self.rules, self.players = game, rules, players
        self.packed = game.pack(rules, players)
        self._derived: dict[Any, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Setup, (self.game, self.rules, self.players)  # addresses mean nothing in another process

    def with_packed(self, packed: Memory) -> "Setup":
        """The same, but the kernels read these rules. It is for asking what an event would otherwise have done."""
        other = object.__new__(Setup)
        other.game, other.rules, other.players, other._derived = self.game, self.rules, self.players, self._derived
        other.packed = packed
        return other

    def derived(self, function: Callable[..., Any], **arguments: Any) -> Any:
        """`function(rules, **arguments)`, worked out once. Bots sit down anew for every chunk of games."""
        key = function, *arguments.items()
        if key not in self._derived:
            self._derived[key] = function(self.rules, **arguments)
        return self._derived[key]

    @property
    def for_points(self) -> bool:
        return self.game.scoring.for_points or self.players == 1

    @cached_property
    def move_count(self) -> int:
        mechanics = self.game.mechanics
        return mechanics.moves + (mechanics.further_moves(self.packed) if mechanics.further_moves else 0)

    @cached_property
    def hides(self) -> bool:
        """Whether a position must be blanked before a seat may see it."""
        mechanics = self.game.mechanics
        return bool(mechanics.hide) and (mechanics.hides_anything is None or mechanics.hides_anything(self.packed))

    @property
    def has_secrets(self) -> bool:
        """Whether a seat can be unsure of the state, under these rules and with this many players."""
        return self.hides and self.game.keeps_secrets(self.rules, self.players)

    def hide(self, states: Memory, seats: Iterable[int]) -> Memory:
        """Blank each block, in place, for its seat."""
        for block, seat in enumerate(seats) if self.hides else ():
            self.kernel("hide")(address(states) + block * states.strides[0], self.packed, int(seat))
        return states

    def explain_failure(self, state: Memory | None = None, event: Memory | None = None) -> str | None:
        return self.game.mechanics.explain_failure(self.packed, self.players, state, event)

    def kernel(self, name: str) -> Native:
        return native(getattr(self.game.mechanics, name))

    @cached_property
    def code(self) -> Memory:
        code, state = allocate(Code), self.game.mechanics.state
        code["spread"] = native(_spreader(state)).address
        for_secrets = ("hide", "redeal") if self.hides else ()
        for name in "start", "draw", "judge", *for_secrets, "apply":  # the largest last: another core may have it
            code[name] = self.kernel(name).address
        code["rules"], code["players"] = address(self.packed), self.players
        in_use = self.game.mechanics.bytes_in_use
        code["state_size"] = in_use(self.packed) if in_use else layout_of(state).dtype.itemsize
        return code


@cache
def _spreader(state: type[Turn]) -> Kernel:
    def spread(target: Turn, source: Turn, lane: int) -> None:
        spread_lane(target, source, lane)

    spread.__annotations__.update(target=state, source=state)
    return spread
