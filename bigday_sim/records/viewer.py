"""Games as HTML that a reader can step through, with each player's chance of winning."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import Any

from bigday_sim.core.view import View
from bigday_sim.engine.continuations import endings
from bigday_sim.engine.loop import WHOLE_WIN
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import find_bot
from bigday_sim.records import story

PLAYOUTS, MOST_STEPS = 256, 1500
Z = 1.96
SCRIPT = files(__package__).joinpath("viewer.js").read_text(encoding="utf-8")
POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    f"script-src 'sha256-{b64encode(sha256(SCRIPT.encode()).digest()).decode()}'"
)
"""No script but the viewer's own may run in a page."""
CONTROLS = (
    '<p><select aria-label="game"></select> <button aria-label="back">◀</button> <button '
    'aria-label="forward">▶</button> '
    '<input type="range" min="0" aria-label="step" style="width:40%;vertical-align:middle"></p>'
    '<p data-part="step" aria-live="polite"></p><div data-part="story" style="min-height:3em"></div>'
    '<div data-part="chances"></div><div data-part="position"></div>'
)


def viewer(records: Iterable[tuple[str, Any]]) -> str:
    """For titles and `Record`s of one set of rules. A sheet is stored once for all the steps that show it."""
    pieces: dict[str, int] = {}
    games = []
    for title, record in records:
        games.append({"title": title, "names": list(record.names), "steps": _steps(record, pieces)})
        rules = record.rules
        del record  # it is large, and the next may be about to be made
    data = json.dumps({"games": games, "pieces": list(pieces)}, separators=(",", ":"), ensure_ascii=False)
    game = rules.game
    note = (
        f"Chances come from finishing each position {PLAYOUTS} times with {game.bots.playout} in every seat. "
        f"{game.notice(rules.model)}"
    )
    data = data.replace("<", "\\u003c")
    return (
        f'<div class="viewer">{CONTROLS}<p><small>{escape(note)}</small></p>'
        f'<script type="application/json">{data}</script></div><script>{SCRIPT}</script>'
    )


def in_a_frame(record: Any) -> str:
    """For a notebook, whose own page must not be touched."""
    shown = viewer([("This game", record)])
    head = f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    page = f'<!doctype html>{head}<body style="font:14px system-ui,sans-serif;background:#fff">{shown}'
    return f'<iframe sandbox="allow-scripts" style="width:100%;height:800px;border:0" srcdoc="{escape(page)}"></iframe>'


def _steps(record: Any, pieces: dict[str, int]) -> list[dict[str, Any]]:
    """Each is the position after a line of the record. A very long game is shown from its last MOST_STEPS."""
    views: Sequence[View] = [*(step.before for step in record.steps), record.position]
    game, names = record.rules.game, story.seat_names(record.position.players)
    bot, steps = find_bot(game.bots.playout, game), []
    for view, step in list(zip(views, [None, *record.steps], strict=True))[-MOST_STEPS:]:
        mover = step.before.to_move if step else None
        told = step.consequences(names) if step else []
        told += story.outcome(view, names) if view.over else []
        drawn = game.notation.html_since(step.before if step else view, view, mover)
        drawn = _score_table(view, names) + drawn if view.over else drawn
        shares = endings(view, bot, 0, PLAYOUTS, Watch()).mean(axis=1) / WHOLE_WIN
        reaches = Z * (shares * (1 - shares) / PLAYOUTS + (Z / PLAYOUTS / 2) ** 2) ** 0.5
        if view.over:
            reaches[:] = 0
        html = [pieces.setdefault(each, len(pieces)) for each in re.split(r"(?=<div|<br>)", drawn)]
        chances = [[round(100 * share), round(100 * reach)] for share, reach in zip(shares, reaches, strict=True)]
        chances *= view.players > 1
        line = step.text if step else ""
        steps.append({"line": line, "seat": mover, "told": told, "chances": chances, "html": html})
    return steps


def _score_table(view: View, names: Sequence[str]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "".join(f'<{tag} style="padding:0 .6em;text-align:right">{escape(cell)}</{tag}>' for cell in cells)

    rows = [
        row("th", ["score", *names]),
        *(row("td", [each.area, *each.by_seat]) for each in story.scores_by_area(view)),
    ]
    return f'<table style="margin:.6em 0"><tr>{"</tr><tr>".join(rows)}</tr></table>'
