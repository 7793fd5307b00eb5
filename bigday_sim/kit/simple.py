"""A whole game from a few functions."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import StrictBool, create_model

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import struct_named
from bigday_sim.core.game import Game, Kernel
from bigday_sim.core.scalar.lift import CUT_OFF, lift
from bigday_sim.core.scalar.rules import ScalarRules, always
from bigday_sim.core.scalar.state import State
from bigday_sim.core.scalar.text import ScalarNotation, ScalarView, observe_fields
from bigday_sim.core.turn import MAX_MOVES, MAX_PLAYERS
from bigday_sim.rules.model import RULES_FORMAT, RulesModel, Section, key_name, pack_options, whole

Option = bool | tuple[int, int, int]


def simple_game(
    name: str,
    *,
    players: range,
    moves: Sequence[str],
    state: type[State],
    start: Kernel,
    play: Kernel,
    rolled: Kernel,
    score: Kernel,
    legal: Kernel = always,
    options: Mapping[str, Option] | None = None,
) -> Game:
    """`moves` are names, and move N is `moves[N]`. An option is True, False, or (default, lowest, highest):
    it becomes a key under `[options]` in the rules file, and an attribute of the `rules` that functions get."""
    options = options or {}
    if not players or players[0] < 2 or players[-1] > MAX_PLAYERS:
        raise InputError(f"{name}: players must be a range within 2 to {MAX_PLAYERS}.")
    if not 0 < len({" ".join(move.casefold().split()) for move in moves}) == len(moves) <= MAX_MOVES:
        raise InputError(f"{name}: moves must be 1 to {MAX_MOVES} different names.")
    if not issubclass(state, State) or any(key != key_name(key) for key in options):
        raise InputError(f"{name}: state must be a subclass of State, and options must be named in lower_case.")
    packed = struct_named("Rules", dict.fromkeys(options, int))
    fields: dict[str, Any] = {
        key: (StrictBool, option) if isinstance(option, bool) else (Annotated[int, whole(*option[1:])], option[0])
        for key, option in options.items()
    }
    section: Any = create_model("Options", __base__=Section, **fields)

    lines = [f"{key} = {str(default).lower()}" for key, (_, default) in fields.items()]
    return Game(
        name=name,
        title=name.replace("-", " ").title(),
        players=players,
        usual_players=players[0],
        default_rules="\n".join([f'game = "{name}"', f"format = {RULES_FORMAT}", "", "[options]", *lines, ""]),
        model=create_model("Model", __base__=RulesModel, options=(section, section())),
        pack=lambda model, players: pack_options(model.options, packed),
        mechanics=lift(ScalarRules(state, packed, len(moves), start, play, rolled, score, legal)),
        view=ScalarView,
        notation=ScalarNotation(moves),
        observe=observe_fields,
        endings=("finished", CUT_OFF),
    )
