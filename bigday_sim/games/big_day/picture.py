"""A position as HTML, for notebooks, reports and the workbench: the score sheets with their dice and hearts."""

from collections.abc import Callable
from html import escape

from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.drawing import describe_cards, describe_extras, point_word
from bigday_sim.games.big_day.view import BigDayView, Die, PlayerSheet

INKS = {"pink": "#c2478d", "blue": "#0072b2", "green": "#00835f", "heart": "#c0392b", "grey": "#777"}
FACES = " ⚀⚁⚂⚃⚄⚅"
SHEET = "border:1px solid #999;border-radius:8px;padding:8px 12px;background:#fffdf8;color:#222;line-height:1.35"
BOX = "display:inline-block;width:1.2em;text-align:center;border:1px solid;margin:1px"
HEART, CASH = "display:inline-block;min-width:1.1em;text-align:center;line-height:1.1", "display:block;font-size:.6em"


def as_html(view: BigDayView) -> str:
    heading = str(view).partition("\n")[0]
    parts = [f"<b>{escape(heading)}</b>"]
    if not view.over:
        parts += map(escape, describe_cards(view))
        parts.append(" ".join(map(_die, view.dice)) + (f" in hand: {_die(view.held)}" if view.held else ""))
    sheets = "".join(sheet_html(view, sheet) for sheet in view.sheets)
    parts.append(f'<div style="display:flex;flex-wrap:wrap;gap:8px">{sheets}</div>')
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(f"<div>{part}</div>" for part in parts)}</div>'


def _ink(colour: str, content: str, more: str = "") -> str:
    return f'<span style="color:{INKS[colour]};{more}">{content}</span>'


def _die(die: Die) -> str:
    return _ink(die.colour, FACES[die.pips], "font-size:2.4em;vertical-align:middle") + _ink(die.colour, f"{die} ")


def _circles(colour: str, filled: int, count: int, crossed: int = 0) -> str:
    filled = max(min(filled, count), 0)
    crossed = max(min(crossed, filled), 0)
    return _ink("grey", "⊗" * crossed) + _ink(colour, "●" * (filled - crossed) + "○" * (count - filled))


def _pays(points: int | None, cash: int) -> str:
    text = "" if points is None else f" {points}"
    if cash:
        text += _ink("green", f" +${cash}")
    return text


def sheet_html(view: BigDayView, sheet: PlayerSheet, area: Callable[[str, str], str] = lambda use, html: html) -> str:
    """`area` is given each part that a die can be used on, by the name of that use, and may wrap it."""
    rules, turn = view.rules, ";outline:2px solid #e69f00" if sheet.seat == view.to_move else ""
    services = []
    for (name, service), written in zip(rules.services, sheet.services.values(), strict=True):
        boxes = "".join(
            f'<span style="{BOX}">{pips}</span>' for pips in [*written, *["&nbsp;"] * state.BOXES][: state.BOXES]
        )
        label = f"{boxes} {name} ({service.colour[0].upper()})"
        services.append(area(name, _ink(service.colour, label) + _pays(None, service.cash)))
    chapel, pink, blue = ["chapel (P, B)"], sheet.pink_guests, sheet.blue_guests
    for pew in rules.chapel.rows:
        chapel.append(
            f"{_circles('pink', pink, pew.pink)} {_circles('blue', blue, pew.blue)}{_pays(pew.points, pew.cash)}"
        )
        pink, blue = pink - pew.pink, blue - pew.blue
    party = []
    for colour, filled, (name, row) in zip(
        ("pink", "blue"), (sheet.bridesmaids, sheet.best_men), rules.party, strict=True
    ):
        label = f"{name.replace('_', ' ')} ({colour[0].upper()})"
        party.append(f"{_circles(colour, filled, row.circles)}{_pays(row.points, row.cash)} {label}")
    money, total, spent = ["money (G)"], sheet.total_money, sheet.total_money - sheet.money
    for row in rules.money.rows:
        money.append(f"{_circles('green', total, row.circles, spent)}{_pays(row.points, row.cash)}")
        total, spent = total - row.circles, spent - row.circles
    guests = [area("chapel", "<br>".join(chapel)), area("party", "<br>".join(party))]
    columns = "".join(
        f"<div>{'<br>'.join(lines)}</div>" for lines in (services, guests, [area("money", "<br>".join(money))])
    )
    marks = (
        [_ink("heart", "♥")] * sheet.hearts
        + [_ink("heart", "♡")] * sheet.empty_hearts
        + [_ink("grey", "✕")] * sheet.crossed
    )
    hearts = "".join(
        f'<span style="{HEART}">{mark}<small style="{CASH}">${cash}</small></span>'
        for mark, cash in zip(marks, rules.happiness.cash, strict=True)
    )
    return (
        f'<div style="{SHEET}{turn};font-size:13px"><b>Seat {sheet.seat}: {sheet.score} {point_word(sheet.score)}</b>, '
        f"{sheet.money} of {sheet.total_money} dollars unspent, rerolls: {sheet.rerolls} {describe_extras(sheet)}"
        f'<div style="font-size:1.3em">{hearts}</div>'
        f'<div style="display:flex;flex-wrap:wrap;gap:4px 14px;overflow-wrap:anywhere">{columns}</div></div>'
    )
