"""A balance verdict in plain words."""

from typing import Any

from bigday_sim.report.document import listed, number, percent, points
from bigday_sim.studies.balance.deck import DeckFindings, Difference
from bigday_sim.studies.balance.findings import FAILED, HELD, Findings, Flag
from bigday_sim.studies.balance.flags import DEAD, FAVOURS_STRATEGY, SWINGY, above
from bigday_sim.studies.balance.roster import RosterFindings

MOST_NAMED = 4


def verdict(found: Findings) -> list[str]:
    sentences = [flag_sentence(flag, found) for flag in found.flags]
    if isinstance(found, DeckFindings):
        sentences += _all_clear(found)
    elif not sentences:
        band = f"over {found.thresholds.too_strong:g}% or under {found.thresholds.too_weak:g}%"
        sentences.append(f"No {found.run.settings['noun']} clearly wins {band} against the field.")
    return sentences + _too_close(found)


def _all_clear(found: DeckFindings) -> list[str]:
    sentences = []
    candidates = [card for card in found.components if card.candidate is not None]
    for card in candidates:
        if not found.flag_names(card):
            swing, so_far = number(found.swing(card).swing, 100), " so far" * bool(found.undecided(card))
            sentences.append(f"The candidate {card.name} raises no flag{so_far}: its swing is {swing} points.")
    if found.components and not any(flag.component and flag.component.candidate is None for flag in found.flags):
        sentences.append(f"No card {'already in' if candidates else 'of'} the deck raises a flag.")
    if not found.flag_names(None):
        sentences.append("No strategy and no seat clearly wins too often.")
    if found.differences:
        sentences.append(_against(found))
    return sentences


def _too_close(found: Findings) -> list[str]:
    subjects = [card for card in (*found.components, None) if found.undecided(card)]
    subjects.sort(key=lambda card: card is None or card.candidate is None)
    named = [f"{card.name if card else 'the game'} ({', '.join(found.undecided(card))})" for card in subjects]
    named[MOST_NAMED:] = [f"{len(named) - MOST_NAMED} more"] * (len(named) > MOST_NAMED)
    return [f"Too close to a threshold to tell without more --games: {listed(named)}."] if named else []


def flag_sentence(flag: Flag, found: Any) -> str:
    if flag.component and isinstance(found, RosterFindings):
        rate = percent(found.rate(flag.component))
        return f"{flag.component.name} is {flag.name.replace('-', ' ')}: it wins {rate} against the field."
    return f"{_card_claim(flag, found) if flag.component else _game_claim(flag, found)}{_second_opinion(flag, found)}."


def _favoured(flag: Flag, found: DeckFindings) -> str:
    return found.bots[flag.who or 0] if flag.name == FAVOURS_STRATEGY else f"seat {flag.who}"


def _game_claim(flag: Flag, found: DeckFindings) -> str:
    rate = found.whole.rates("bots" if flag.name == FAVOURS_STRATEGY else "seats")[flag.who or 0]
    return f"The game favours {_favoured(flag, found)}: it wins {percent(rate)}, where {1 / found.players:.0%} is fair"


def _card_claim(flag: Flag, found: DeckFindings) -> str:
    assert flag.component
    name, swing, effects = flag.component.name, found.swing(flag.component), found.effects(flag.component)
    if flag.name == DEAD and above(swing.all_tied, found.thresholds.tied):
        return f"{name} is dead: all players tie on it {percent(swing.all_tied)} of the time"
    if flag.name in (DEAD, SWINGY):
        only = "only " if flag.name == DEAD else ""
        moves = f"moves a player's chance by {only}{points(swing.swing)} points"
        return f"{name} is {flag.name}: winning it, rather than losing it, {moves}"
    effect = (effects.bots if flag.name == FAVOURS_STRATEGY else effects.seats)[flag.who or 0]
    return f"{name} favours {_favoured(flag, found)}, whose win rate it raises by {number(effect, 100)} points"


def _second_opinion(flag: Flag, found: DeckFindings) -> str:
    if not flag.second_opinion:
        return ""
    outcome = {HELD: "this held", FAILED: "this failed"}.get(flag.check, "this could not be told")
    seated = "at the table" if flag.name == FAVOURS_STRATEGY else "in every seat"
    figure = points(flag.second_opinion) if flag.component else percent(flag.second_opinion)
    return f"; {outcome} with {found.run.settings['check']} {seated}, at {figure}"


def change_text(difference: Difference) -> str:
    return points(difference.change) if difference.is_rate else number(difference.change, sign="+")


def _against(found: DeckFindings) -> str:
    source = found.run.settings["against"]["source"]
    clear = [f"{each.measure} {change_text(each)}" for each in found.differences if each.clear]
    return f"Against {source}, " + (f"these rules change {listed(clear)}." if clear else "no measure clearly differs.")
