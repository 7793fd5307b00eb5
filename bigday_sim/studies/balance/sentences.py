"""A balance verdict in plain words. "Points" alone are score, and a change in win rate is in "percentage points"."""

from typing import Any

from bigday_sim.present.document import in_words, listed, number, percent, points, seat_name
from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.balance.against import Difference, changed_rules
from bigday_sim.studies.balance.deck import DeckFindings
from bigday_sim.studies.balance.findings import FAILED, HELD, Component, Findings, Flag
from bigday_sim.studies.balance.fix_sentences import fix_sentences
from bigday_sim.studies.balance.flags import DEAD, FAVOURS_SEAT, FAVOURS_STRATEGY, SWINGY, TOO_STRONG, TOO_WEAK, above
from bigday_sim.studies.balance.measures import Measures, side_of
from bigday_sim.studies.balance.roster import RosterFindings
from bigday_sim.stats.swings import Swing
from bigday_sim.studies.common.result import estimate_in

MOST_LISTED = 6
MAY = {
    DEAD: "May hardly matter",
    SWINGY: "May decide too many games",
    FAVOURS_STRATEGY: "May favour a strategy",
    FAVOURS_SEAT: "May favour a seat",
    TOO_STRONG: "May be too strong",
    TOO_WEAK: "May be too weak",
}


def verdict(found: Findings) -> list[str]:
    if isinstance(found, DeckFindings):
        return _deck_verdict(found)
    band = f"over {found.thresholds.too_strong:g}% or under {found.thresholds.too_weak:g}%"
    all_clear = f"No {found.run.settings['noun']} clearly wins {band} against the field."
    return ([flag_sentence(flag, found) for flag in found.flags] or [all_clear]) + _too_close(found, "")


def play_name(found: DeckFindings) -> str:
    return "strong play" if found.is_strong else "casual play" if found.run.options.get("casual") else "your bots' play"


def _deck_verdict(found: DeckFindings) -> list[str]:
    """The new cards come first, then the deck's, and last the game as a whole."""
    candidates = [card for card in found.lead.components if card.candidate is not None]
    deck = [card for card in found.lead.components if card.candidate is None]
    sentences = [sentence for card in candidates for sentence in _about(card, found) or [_in_line(card, found)]]
    sentences += [sentence for play in found.plays for sentence in _together(play, _in(play, found))]
    flagged = [sentence for card in deck for sentence in _about(card, found)]
    whole = _about(None, found)
    sentences += flagged + whole
    if deck and not flagged:
        sentences.append(f"No card {'already in' if candidates else 'of'} the deck raises a flag.")
    if not whole and found.players > 1:
        sentences.append("No strategy and no seat clearly wins too often.")
    sentences += _idle_areas(found.lead) if found.strong else []
    sentences += _pairs(found) + _against(found)
    return sentences + [sentence for play in found.plays for sentence in _too_close(play, _in(play, found))]


def _in(play: DeckFindings, found: DeckFindings) -> str:
    return f" in {play_name(play)}" if found.strong else ""


def _about(card: Component | None, found: DeckFindings) -> list[str]:
    """The first flag is told in full, and any others in short. One that both kinds of play raise is told once."""
    flags = [(play, flag) for play in found.plays for flag in play.flags if flag.component == card]
    if not flags:
        return []
    plays_by_flag: dict[tuple[str, str], list[tuple[DeckFindings, Flag]]] = {}
    for play, flag in flags:
        plays_by_flag.setdefault((flag.name, favoured(flag, play)), []).append((play, flag))
    others = [_also(raised, found) for raised in list(plays_by_flag.values())[1:]]
    return [
        " ".join([flag_sentence(flags[0][1], flags[0][0], found), *others, *_twin(card, found)]),
        *fix_sentences(card, found),
    ]


def _also(raised: list[tuple[DeckFindings, Flag]], found: DeckFindings) -> str:
    play, flag = raised[0]
    where = _in(play, found) + (f", and in {play_name(found)} too" if raised[1:] else " only" * bool(play.strong))
    subject = "it" if flag.component else "the game"
    return (
        f"{where.strip().capitalize()}, {subject} also {_claim(flag, play)}."
        if where
        else f"It also {_claim(flag, play)}."
    )


def _in_line(card: Component, found: DeckFindings) -> str:
    so_far = " so far" * any(play.undecided(card) for play in found.plays)
    swing, plays = found.lead.of[card].swing(), f", in strong or in {play_name(found)}" * bool(found.strong)
    if not swing.swing.games:
        return f"The new card {card.name} never came up, so it could not be judged; play more --games."
    rewards = f"rewards {percent(swing.rewarded)} of the players, and " * bool(swing.rewarded.games)
    return f"The new card {card.name} raises no flag{so_far}{plays}. It {rewards}{_stakes(swing)}."


def _stakes(swing: Swing) -> str:
    if swing.chosen:
        what, unit = ("score", "points") if swing.whole_win else ("chance of winning", "percentage points")
        rivals = f", and each rival's by {number(swing.penalty, swing.scale, '+')}" * bool(swing.penalty.value)
        return f"changes the {what} of whoever gets it by {number(swing.reward, swing.scale, '+')} {unit}{rivals}"
    gain = f"{'adds' if swing.reward.value >= 0 else 'takes'} {_size(swing.reward)} percentage points"
    gain += f" {'to' if swing.reward.value >= 0 else 'from'} its winner's chance of winning the game"
    loss = (
        f" and takes {_size(swing.penalty)} from" if swing.penalty.value < 0 else f" and adds {_size(swing.penalty)} to"
    )
    return gain + f"{loss} its loser's" * bool(swing.penalty.value)


def _size(change: Estimate, scale: float = 100) -> str:
    return number(change, scale).removeprefix("-")


def flag_sentence(flag: Flag, play: Any, found: DeckFindings | None = None) -> str:
    """`found` is given where the other kind of play is to be mentioned too."""
    if flag.component and isinstance(play, RosterFindings):
        rate = percent(play.rate(flag.component))
        return f"{flag.component.name} is {flag.name.replace('-', ' ')}: it wins {rate} against the field."
    lead = f"In {play_name(play)}, " * bool(play.is_strong or play.strong)
    claim = (
        f"{lead}{flag.component.name if flag.component else 'the game' if lead else 'The game'} {_claim(flag, play)}."
    )
    if not (play.is_strong and found) or flag.name == FAVOURS_STRATEGY:
        return claim + _checked(flag, play)
    answer, figure = found.answer(flag, found.alpha), _figure(flag, found.figure(flag), found)
    outcome = {True: "agrees", False: "does not show this", None: "is too close to tell"}[answer]
    return f"{claim} {play_name(found).capitalize()} {outcome}: {figure}."


def _checked(flag: Flag, play: DeckFindings) -> str:
    if not flag.second_opinion:
        return ""
    outcome = {HELD: "it is the same", FAILED: "that is not so"}.get(flag.check, "it is too close to tell")
    seated, figure = "in every seat", _figure(flag, flag.second_opinion, play.lead)
    if flag.name == FAVOURS_STRATEGY:
        seated, outcome = "at the table", "that bot does not win too often" if flag.check == FAILED else outcome
    return f" With {play.run.settings['check']} {seated}, {outcome}: {figure}."


def _figure(flag: Flag, figure: Estimate, play: DeckFindings) -> str:
    if not flag.component:
        return f"they win {percent(figure)}"
    if flag.who is not None:
        return f"the card changes their wins by {points(figure)} percentage points"
    swing = play.of[flag.component].swing()
    if swing.chosen and flag.name == DEAD:
        return f"it is chosen {percent(swing.chosen)} as often as chance would have it"
    tied = f", and all tie on it {percent(swing.all_tied)} of the time" * (flag.name == DEAD)
    return f"its swing is {number(figure, swing.scale)}{tied}"


def favoured(flag: Flag, found: DeckFindings) -> str:
    return found.bots[flag.who or 0] if flag.name == FAVOURS_STRATEGY else f"the {seat_name(flag.who or 0)}"


def _claim(flag: Flag, found: DeckFindings) -> str:
    if not flag.component:
        rate = percent(found.figure(flag))
        return f"favours {favoured(flag, found)}, who wins {rate}, where {1 / found.players:.0%} is fair"
    measures, limits = found.of[flag.component], found.thresholds
    if flag.who is not None:
        return f"favours {favoured(flag, found)}, whose wins go {_rise(flag, measures)}"
    swing = measures.swing()
    if flag.name == DEAD and swing.chosen:
        choice = (
            f"when they {found.run.game.card_verb} a card, players choose this one {percent(swing.chosen)} as often"
        )
        return f"is hardly wanted: {choice} as chance would have it, and under {limits.chosen:g}% is flagged"
    if flag.name == DEAD and above(swing.all_tied, limits.tied):
        rewards = f", and it rewards {percent(swing.rewarded)} of them" * bool(swing.rewarded.games)
        return f"hardly matters: all players tie on it {percent(swing.all_tied)} of the time{rewards}"
    claim, limit = (
        ("hardly matters", f"under {limits.dead:g}")
        if flag.name == DEAD
        else (
            "decides too many games",
            f"{'beyond ±' if swing.chosen else 'over '}{limits.swingy_limit(swing):.3g}",
        )
    )
    return (
        f"{claim}. It {_stakes(swing)}. That is a swing of {number(swing.swing, swing.scale)}, and {limit} is flagged"
    )


def _rise(flag: Flag, measures: Measures) -> str:
    side, who = side_of(flag.name), flag.who or 0
    version = 1 + flag.component.index if flag.component and flag.component.candidate is None else 1
    after, before = (measures.paired(side).rates(side, each)[who] for each in (0, version))
    return f"from {percent(before)} to {percent(after)}"


def _twin(card: Component | None, found: DeckFindings) -> list[str]:
    if not card or card.candidate is None:
        return []
    settings, alike = found.run.settings, {"name": "", "text": "", "copies": 1}
    twins = [
        each
        for each in found.components
        if each.candidate is None
        and settings["deck"][each.index] | alike == settings["candidates"][card.candidate] | alike
    ]
    return [
        f"{card.name} does the same as {twin.name}, which is not flagged. The flag is for having more of that "
        "card in the deck."
        for twin in twins[:1]
        if not any(play.flag_names(twin) for play in found.plays)
    ]


def _together(play: DeckFindings, where: str) -> list[str]:
    """A flag that the game has anyway is told only if the cards make it clearly worse."""
    if not play.together:
        return []
    count = len(play.run.settings["candidates"])
    had = [(flag.name, flag.who) for flag in play.flags if not flag.component]
    raised = [flag for flag, answer in play.together_answers if answer]
    new = [
        flag
        for flag in raised
        if (flag.name, flag.who) not in had or play.together.card_answer(flag.name, flag.who, play.alpha)
    ]
    lead = f"With {'both' if count == 2 else f'all {count}'} new cards in the deck{where and ',' + where},"
    return [
        f"{lead} the game favours {favoured(flag, play)}, whose wins go {_rise(flag, play.together)}." for flag in new
    ] or [f"{lead} the game raises no new flag."]


def _idle_areas(strong: DeckFindings) -> list[str]:
    return [
        f"A strong player can do without the {each['area']}: one who avoids it still wins "
        f"{percent(each['forbidden'])}, against {percent(each['free'])} for one who is free to use it."
        for each in strong.areas
        if above(each["cost"], strong.thresholds.dead) is False
    ]


def _pairs(found: DeckFindings) -> list[str]:
    if not found.run.options.get("pairs"):
        return []
    largest: dict[tuple[str, ...], dict[str, Any]] = {}
    for pair in found.run.found["pairs"]:
        if pair["players"] == found.players:
            largest.setdefault(tuple(pair["cards"]), pair)
    sentences = []
    for cards, pair in list(largest.items())[:MOST_LISTED]:
        size = estimate_in(pair, "interaction")
        sentences.append(
            f"{listed(cards)} act on each other: together they change the wins of {in_words(pair['on'])} by "
            f"{points(size)} percentage points, over and above what each does alone."
        )
    more = [f"The table of pairs has {len(largest) - MOST_LISTED} more."] * (len(largest) > MOST_LISTED)
    return sentences + more or [f"None of the {found.run.options['pairs']} pairs of cards clearly act on each other."]


def change_text(difference: Difference) -> str:
    """With its direction, from the other rules to these."""
    direction = "up" if difference.change.value >= 0 else "down"
    return f"{direction} {_size(difference.change, 100 if difference.is_rate else 1)}"


def _against(found: DeckFindings) -> list[str]:
    if not found.run.settings["against"]:
        return []
    source, keys = found.run.settings["against"]["source"], [each["key"] for each in changed_rules(found.run)]
    keys[MOST_LISTED:] = [f"{len(keys) - MOST_LISTED} more"] * (len(keys) > MOST_LISTED)
    sentences = [
        f"These rules differ from {source} in {listed(keys)}." if keys else f"These rules are the same as {source}."
    ]
    return sentences + [
        f"Going from those rules to these{_in(play, found)}, {_what_changes(play)}." for play in found.plays
    ]


def _what_changes(play: DeckFindings) -> str:
    clear = [each for each in play.differences if each.clear]
    parts: list[str] = []
    for direction, sign in ("up", 1), ("down", -1):
        moved = (each for each in clear if each.is_rate and sign * each.change.value > 0)
        if names := [f"{in_words(each.measure)} ({_size(each.change)})" for each in moved]:
            parts.append(f"wins go {direction}{', in percentage points,' * (not parts)} for {listed(names)}")
    units = {"rounds": "the length goes {} rounds", "margin": "the winning margin goes {} points"}
    parts += [
        units.get(each.measure, each.measure + " goes {} points").format(change_text(each))
        for each in clear
        if not each.is_rate
    ]
    return "; ".join(parts) or "nothing clearly changes"


def _too_close(found: Findings, where: str) -> list[str]:
    subjects = sorted((*found.components, None), key=lambda card: card is None or card.candidate is None)
    by_flag = {
        name: [card.name if card else "the game as a whole" for card in subjects if name in found.undecided(card)]
        for name in MAY
    }
    doubts = [f"{MAY[name]}: {listed(names)}." for name, names in by_flag.items() if names]
    return [" ".join([f"Too close to tell{where} without more games.", *doubts])] if doubts else []
