"""The Big Day's lines in a record."""

import re
from collections.abc import Sequence
from typing import ClassVar

from bigday_sim.base.errors import InputError, suggest
from bigday_sim.core.notation import Notation, Written
from bigday_sim.games.big_day import state, story
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.drawing import draw_sheet, draw_table
from bigday_sim.games.big_day.picture import as_html
from bigday_sim.games.big_day.view import BigDayView, Die, card_moves_of, die_move
from bigday_sim.rules.cards import same_name

DIE = re.compile(r"([pbg])([1-6])")
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
DEALT = {state.DEALING_MARKET: "market", state.DEALING_POWERS: "power", state.DEALING_SECRETS: "secret"}
"""By phase, the first word of its lines, which is also the `when` of the cards that it deals."""
CARD_VERBS = ("play", "buy")


class BigDayNotation(Notation):
    colours: ClassVar = {r"\bG[1-6]\b": "green", r"\bP[1-6]\b": "magenta", r"\bB[1-6]\b": "blue", "♥+": "red"}

    def move_text(self, view: BigDayView, move: int) -> str:
        if move >= state.MOVES:
            return view.game_setup.derived(card_moves_of)[move - state.MOVES].text
        return die_move(move, int(view.block_state["offer"][0, move >> 4, view.block_lane])).text

    def written(self, view: BigDayView) -> Written:
        placed = {state.REROLLING: Written.AFTER_THE_MOVE, state.RESOLVING: Written.NOT_AT_ALL}
        placed[state.SCORING] = placed[state.SETTING_UP] = Written.NOT_AT_ALL
        return placed.get(view.block_field("phase"), Written.ON_ITS_OWN_LINE)

    def chance_text(self, view: BigDayView, values: Sequence[int]) -> str:
        if view.block_field("phase") == state.TURNING_CARD:
            return f"card {view.rules.deck[values[0]].name}"
        if view.block_field("phase") == state.DEALING:
            return f"objective {view.rules.objectives[values[0]].name}"
        if kind := DEALT.get(view.block_field("phase")):
            return f"no {kind}" if values[0] == state.BLANK else f"{kind} {view.rules.held_cards[values[0] - 1].name}"
        if view.block_field("phase") == state.REROLLING:
            return str(values[0])
        return "roll " + " ".join(str(Die(state.COLOURS[die // 2], values[die])) for die in (4, 5, 0, 1, 2, 3))

    def read_chance(self, view: BigDayView, words: list[str]) -> list[int]:
        if view.block_field("phase") == state.TURNING_CARD:
            return [_read_card(view, words)]
        if view.block_field("phase") == state.ROLLING:
            return [_face(view, die // 2, pips) for die, pips in enumerate(_read_roll(words))]
        if view.block_field("phase") == state.DEALING:
            return [_read_objective(view, words)]
        if view.block_field("phase") == state.DEALING_MARKET:
            return [_read_for_sale(view, words)]
        if kind := DEALT.get(view.block_field("phase")):
            return [_read_for_seat(view, words, kind)]
        if len(words) != 1 or words[0] not in list("123456"):
            raise InputError("a reroll ends with the number rolled, from 1 to 6, as in `B2 reroll 4`.")
        return [_face(view, view.block_state["colour"][0, view.block_lane], int(words[0]))]

    def text_for(self, seat: int, view: BigDayView, text: str) -> str:
        is_secret = view.to_move is None and view.block_field("phase") == state.DEALING_SECRETS
        dealt_to = int(view.block_state["held"]["secrets_dealt"][0])
        return f"seat {dealt_to} is dealt a card face down" if is_secret and dealt_to != seat else text

    def with_true_names(self, view: BigDayView, words: list[str]) -> list[str]:
        if words and words[0] in CARD_VERBS and (found := _places_named(words, view.rules.held_cards)):
            return [words[0], *view.rules.held_cards[found[0]].name.casefold().split()]
        return words

    def why_illegal(self, view: BigDayView, words: list[str]) -> str:
        if words[0] in CARD_VERBS:
            return _why_not_card(view, words)
        die = _read_die(words[0])
        if die is None or len(words) < 2:
            return f"seat {view.seat} is to move, so this line must be a die and its use, as in `G5 money`."
        if view.held not in (None, die):
            return f"seat {view.seat} holds {view.held}, and must use that die."
        if view.held is None and die not in view.dice:
            return f"there is no {die} on the table, which has {' '.join(map(str, view.dice))}."
        if words[1] not in state.USES:
            return f"{words[1]!r} is not a use of a die; {suggest(words[1], state.USES)}"
        return _why_not_use(view, die, words[1])

    def html(self, view: BigDayView) -> str:
        return as_html(view)

    def html_since(self, before: BigDayView, view: BigDayView, mover: int | None) -> str:
        return as_html(view, before, mover)

    def heading(self, view: BigDayView) -> str:
        """`rounds` counts the rolls, and a round begins before its roll."""
        phase = view.block_field("phase")
        if view.over or phase not in (*state.SET_UP_PHASES, state.TURNING_CARD, state.ROLLING):
            return super().heading(view)
        if phase == state.TURNING_CARD and view.rounds:
            return f"End of round {view.rounds}"
        return f"Round {view.rounds + 1}"

    def tell(self, view: BigDayView, values: Sequence[int], names: Sequence[str]) -> list[str]:
        return story.tell(view, values, names)

    def tell_tie_break(self, view: BigDayView, names: Sequence[str]) -> list[str]:
        return story.tell_tie_break(view, names)

    def draw_table(self, view: BigDayView) -> list[str]:
        return draw_table(view)

    def draw_seat(self, view: BigDayView, seat: int) -> str:
        return "\n".join(draw_sheet(view, view.sheets[seat]))


def _read_die(word: str) -> Die | None:
    found = DIE.fullmatch(word)
    return Die(state.COLOURS["pbg".index(found[1])], int(found[2])) if found else None


def _read_card(view: BigDayView, words: list[str]) -> int:
    if words[0] != "card" or len(words) < 2:
        raise InputError("a round starts with its in-law card, as in `card NAME`.")
    copies = _named(words, view.rules.deck)
    if not (left := [index for index in view.indices_left() if index in copies]):
        still = ", ".join(dict.fromkeys(card.name for card in view.cards_left))
        raise InputError(f"the card {view.rules.deck[copies[0]].name} is not left in the deck, which holds {still}.")
    return left[0]


def _read_objective(view: BigDayView, words: list[str]) -> int:
    if words[0] != "objective" or len(words) < 2:
        count = view.game_setup.packed["objectives_dealt"][0]
        raise InputError(
            f"before the first round come the game's objectives, {count} in all, each as `objective NAME`."
        )
    index = _named(words, view.rules.objectives)[0]
    if view.rules.objectives[index] in view.objectives:
        raise InputError(f"the objective {view.rules.objectives[index].name} is already face up.")
    return index


def _read_for_sale(view: BigDayView, words: list[str]) -> int:
    if words[0] != "market" or len(words) < 2:
        count = view.game_setup.packed["abilities"]["market_dealt"][0]
        raise InputError(f"the cards on sale come next, {count} in all, each as `market NAME`.")
    card = _of_kind(view, words, "market card")
    if card in view.market:
        raise InputError(f"the card {card.name} is already on sale.")
    return view.rules.held_cards.index(card) + 1


def _read_for_seat(view: BigDayView, words: list[str], kind: str) -> int:
    held = view.block_state["held"][0]
    seat, dealt = int(held[f"{kind}s_dealt"]), held[f"{kind}s"][:, view.block_lane].tolist()
    if words == ["no", kind]:
        blanks = max(view.players - sum(card.when == kind for card in view.rules.held_cards), 0)
        if dealt.count(state.BLANK) == blanks:
            raise InputError(f"seat {seat} must be dealt a {kind}, since only {blanks} of the seats can go without.")
        return state.BLANK
    if words[0] != kind or len(words) < 2:
        raise InputError(f"seat {seat}'s {kind} comes next, as `{kind} NAME` or `no {kind}`.")
    card = _of_kind(view, words, kind)
    if (value := view.rules.held_cards.index(card) + 1) in dealt:
        raise InputError(f"the {kind} {card.name} was already dealt to seat {dealt.index(value)}.")
    return value


def _of_kind(view: BigDayView, words: list[str], noun: str) -> InLawCard:
    cards = [card for card in view.rules.held_cards if card.when == words[0]]
    return cards[_named([noun, *words[1:]], cards)[0]]


def _places_named(words: list[str], cards: list[InLawCard]) -> list[int]:
    typed, names = " ".join(words[1:]), [card.name for card in cards]
    for alike in same_name, lambda name: same_name(name).translate(STRAIGHT_QUOTES):
        if found := [index for index, name in enumerate(names) if alike(name) == alike(typed)]:
            return found
    return []


def _named(words: list[str], cards: list[InLawCard]) -> list[int]:
    if found := _places_named(words, cards):
        return found
    typed = " ".join(words[1:])
    raise InputError(f"there is no {words[0]} {typed!r}; {suggest(typed, [card.name for card in cards])}")


def _why_not_card(view: BigDayView, words: list[str]) -> str:
    verb, typed, who = words[0], " ".join(words[1:]), f"seat {view.seat}"
    cards = [use.card for use in view.rules.card_moves if use.verb == verb]
    if not cards:
        return f"these rules have no card to {verb}."
    if not (found := _places_named(words, cards)):
        return f"there is no card {typed!r} to {verb}; {suggest(typed, [card.name for card in cards])}"
    card = cards[found[0]]
    if view.last_die or view.held:
        return f"a player may {verb} a card only on their own pick, before they take a die."
    if verb == "buy" and card not in view.market:
        return f"{card.name} is not on sale."
    if verb == "buy":
        return f"{who} has ${view.me.money}, and {card.name} costs ${card.price}."
    if card not in view.me.cards:
        return f"{who} does not hold {card.name}."
    if card in view.me.used_up:
        return f"{who} has used up {card.name}."
    return f"{who} does not meet the condition of any action that they have left on {card.name}."


def _face(view: BigDayView, colour: int, pips: int) -> int:
    name = state.COLOURS[colour]
    if pips not in (faces := getattr(view.rules.dice, name)):
        raise InputError(f"a {name} die has no {pips}; its faces are {' '.join(map(str, faces))}.")
    return pips


def _read_roll(words: list[str]) -> list[int]:
    dice = [_read_die(word) for word in " ".join(words[1:]).replace(",", " ").split()]
    by_colour = [[die.pips for die in dice if die and die.colour == colour] for colour in state.COLOURS]
    if words[0] != "roll" or len(dice) != state.DICE or any(len(pair) != 2 for pair in by_colour):
        raise InputError("the roll comes next, with two dice of each colour, as in `roll G3 G5 P1 P6 B2 B4`.")
    return [pips for pair in by_colour for pips in pair]


def _why_not_use(view: BigDayView, die: Die, use: str) -> str:
    sheet, who = view.me, f"seat {view.seat}"
    if use == "reroll":
        return "the last die may not be rerolled." if view.last_die else f"{who} has no reroll."
    if use in ("up", "down"):
        reason = f"a nudge cannot turn {die} {use}." if sheet.nudges else f"{who} has no nudge."
        return "the last die may not be nudged." if view.last_die else reason
    if use == "pass":
        return "only the last die may be passed."
    if use == "discard":
        return "the last die is passed, not discarded." if view.last_die else f"{die} has a use, so it must be used."
    colour = getattr(view.rules.services, use).colour if use in state.SERVICE_NAMES else None
    if colour not in (None, die.colour) or (use == "money") != (die.colour == "green"):
        return f"{use} takes a {colour or ('green' if use == 'money' else 'pink or blue')} die."
    if use == "party" and die.pips > state.PARTY_PIPS:
        return "the wedding party takes only a 1, 2 or 3."
    if colour and len(sheet.services[use]) < state.BOXES:
        is_modified = any("service_cost" in card.does for card in sheet.cards)
        cost = f"what their cards make a {die.pips} cost" if is_modified else f"${die.pips}"
        return f"{who} has ${sheet.money}, and cannot pay {cost}."
    return f"{who} has no room left there for {die} {use}."
