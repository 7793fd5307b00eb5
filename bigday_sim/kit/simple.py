"""A whole game from a few functions."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import tomlkit

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.fingerprint import Fingerprint
from bigday_sim.compiler.layout import round_up
from bigday_sim.core.game import Cast, Chance, Game, Kernel, Scoring
from bigday_sim.core.probes import Probes
from bigday_sim.core.scalar.lift import CARD, CUT_OFF, lift
from bigday_sim.core.scalar.rules import ScalarRules, always, nothing
from bigday_sim.core.scalar.state import State
from bigday_sim.core.turn import MAX_PLAYERS
from bigday_sim.kit import flow
from bigday_sim.kit.card_state import MOST_CARDS, CardState
from bigday_sim.kit.declarations import Fields, refuse
from bigday_sim.kit.model import Option, pack, rules_model, rules_struct
from bigday_sim.kit.moves import MoveList, Moves
from bigday_sim.kit.notation import KitNotation
from bigday_sim.kit.probe import KitZones
from bigday_sim.kit.remedies import KitRemedies
from bigday_sim.kit.view import KitView, observe
from bigday_sim.kit.zones import choose_together
from bigday_sim.rules.card_files import Card, Cards, read_cards
from bigday_sim.rules.document import default_rules
from bigday_sim.rules.model import RULES_FORMAT


def simple_game(
    name: str,
    *,
    players: range,
    moves: Moves,
    state: type[State],
    start: Kernel,
    play: Kernel,
    rolled: Kernel | None = None,
    score: Kernel,
    legal: Kernel = always,
    options: Mapping[str, Option] | None = None,
    cards: Cards | None = None,
    columns: Mapping[str, Option] | None = None,
    most_cards: int | None = None,
    drawn: Kernel = nothing,
    revealed: Kernel = nothing,
    aim: str = "win",
    show: Callable[[Any], str] | None = None,
) -> Game:
    """`moves` are names, and move N is `moves[N]`, or else a dict that gives each name its arguments.

    An option is True, False, (default, lowest, highest) or a list of words. It becomes a key under `[options]` in the
    rules file, and an attribute of the `rules` that functions get. `columns` are the same for `cards`, which is the
    default deck.
    """
    options, columns, on_roll = options or {}, columns or {}, rolled or flow.no_rolled
    if not (hasattr(players, "__getitem__") and players and 1 <= players[0] <= players[-1] <= MAX_PLAYERS):
        refuse(f"players must be a range within 1 to {MAX_PLAYERS}, such as range(2, 5) for two to four.")
    if not (isinstance(state, type) and issubclass(state, State)):
        refuse("state must be a subclass of State.")
    if aim not in ("win", "points"):
        refuse(f'aim must be "win" or "points", not {aim!r}.')
    _check_arguments(("game", "rules"), start=start, drawn=drawn, revealed=revealed)
    _check_arguments(("game", "rules", "move"), play=play, legal=legal)
    _check_arguments(("game", "rules", "seat"), score=score)
    _check_arguments(("game", "rules", "faces"), rolled=on_roll)
    fields = Fields(state, players[-1])
    if bool(fields.zones) != (cards is not None):
        refuse("a game with zones needs `cards`, and one with `cards` needs a zone to keep them in.")
    title, deck = name.replace("-", " ").title(), _read_deck(cards, columns, fields)
    capacity = most_cards or min(round_up(2 * len(deck), 16), MOST_CARDS)
    if deck and not (isinstance(capacity, int) and len(deck) <= capacity <= MOST_CARDS):
        refuse(f"most_cards must be from {len(deck)}, the different cards that there are, to {MOST_CARDS}.")
    move_list = MoveList(moves, capacity, players[-1])
    model = rules_model(options, columns, capacity, fields, move_list)

    functions = start, play, on_roll, score, legal, drawn, revealed
    seals = any(choose_together in Fingerprint(each).functions for each in functions)
    is_extended = seals or any(each.values for each in fields.declared.values()) or bool(deck)
    struct = fields.struct(CardState if is_extended else State, capacity)
    secrets = fields.secrets(struct)
    packed = rules_struct(model, capacity, len(secrets))
    scalar = ScalarRules(struct, packed, len(move_list), start, play, on_roll, score, legal, choices=flow.moves_in_use)
    if move_list.has_arguments:
        scalar = flow.with_arguments(scalar)
    if is_extended:
        scalar = flow.with_cards_and_secrets(scalar, flow.Callbacks(drawn, revealed), fields.zone_layout(struct))

    values = {"game": name, "format": RULES_FORMAT, "options": model().options.model_dump()}
    game = Game(
        name=name,
        title=title,
        players=players,
        usual_players=2 if 2 in players else players[0],
        default_rules=tomlkit.dumps(values | ({"cards": deck} if deck else {})),
        model=model,
        pack=partial(pack, scalar.rules, secrets),
        mechanics=lift(scalar),
        view=KitView,
        notation=KitNotation(show),
        observe=observe,
        keeps_secrets=partial(_keeps_secrets, fields, seals),
        definition=(*functions, drawn, revealed, state, moves, repr((options, columns, players, aim))),
        bots=Cast(
            strong="adept",
            casual=("adept:noise=5",),
            ladder=("random", "adept:noise=20", "adept"),
            fallible="adept:noise=5",
        ),
        scoring=Scoring(for_points=aim == "points", endings=("finished", CUT_OFF)),
        chance=Chance(has_dice=rolled is not None, names={CARD: "cards"} if deck else {}),
        probes=Probes(
            zones=KitZones(fields.zones, move_list) if deck else None, remedies=KitRemedies(options, columns)
        ),
    )
    default_rules(game)
    return game


def _keeps_secrets(fields: Fields, seals: bool, model: Any, players: int) -> bool:
    return (seals and players > 1) or fields.keeps_secrets(players)


def _check_arguments(arguments: tuple[str, ...], **functions: Kernel) -> None:
    for name, function in functions.items():
        try:
            inspect.signature(function).bind(*arguments)
        except (TypeError, ValueError):
            code = getattr(function, "__code__", None)
            place = f"{code.co_filename}, line {code.co_firstlineno}" if code else ""
            refuse(f"`{name}` must be a function of ({', '.join(arguments)}).", place)


def _read_deck(cards: Cards | None, columns: Mapping[str, Option], fields: Fields) -> list[Card]:
    if cards is None:
        return []
    model = rules_model({}, columns, MOST_CARDS, fields, MoveList(["any"], 0, 0))
    try:
        return read_cards(Path(cards) if isinstance(cards, str | PathLike) else cards, model.card_columns)
    except InputError as error:
        refuse(str(error))
