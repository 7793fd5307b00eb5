"""A progress bar with the time left: on a terminal's stderr, in a notebook's cell, or for a listener to draw."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from html import escape
from typing import Any, TypeAlias

Advance: TypeAlias = Callable[[int, bool], None]
"""Takes how many more are done, and whether they were done just now, not found stored."""
NOTEBOOK_SECONDS = 0.5
listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)
"""Takes the place of this thread's bars: it is given the label, how many are done, and the total. It may raise, to
stop the work."""


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return bool(ipython and hasattr(ipython.get_ipython(), "kernel"))


@contextmanager
def progress_bar(label: str, total: int, wanted: bool = True) -> Iterator[Advance]:
    if listen := listener.get():
        yield _for_listener(listen, label, total)
    elif wanted and in_notebook():
        yield from _in_cell(label, total)
    elif wanted and sys.stderr.isatty():
        yield from _in_terminal(label, total)
    else:
        yield lambda count, fresh: None


def _for_listener(listen: Callable[[str, int, int], None], label: str, total: int) -> Advance:
    done = 0

    def advance(count: int, fresh: bool) -> None:
        nonlocal done
        done += count
        listen(label, done, total)

    advance(0, False)
    return advance


def _in_terminal(label: str, total: int) -> Iterator[Advance]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TextColumn("{task.completed:,.0f}/{task.total:,}"),
        TimeRemainingColumn(),
        TextColumn("left"),
    )
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=5) as bar:
        task = bar.add_task(label, total=total)

        def advance(count: int, fresh: bool) -> None:
            if fresh:
                bar.advance(task, count)
            else:  # stored games must not count towards the speed
                bar.reset(task, completed=int(bar.tasks[0].completed) + count)

        yield advance


def _in_cell(label: str, total: int) -> Iterator[Advance]:
    """Plain HTML, which needs no widgets. It appears only if the work takes a while."""
    ipython: Any = sys.modules["IPython"].display
    started = shown = time.monotonic()
    done, played, handle = 0, 0, None

    def advance(count: int, fresh: bool) -> None:
        nonlocal done, played, shown, handle
        done, now = done + count, time.monotonic()
        if fresh:
            played += count
        if played and now - shown > NOTEBOOK_SECONDS:
            left = (total - done) * (now - started) / played
            bar = f'{escape(label)} <progress value="{done}" max="{total}"></progress> {left:,.0f} s left'
            handle = handle or ipython.display(ipython.HTML(""), display_id=True)
            handle.update(ipython.HTML(bar))
            shown = now

    try:
        yield advance
    finally:
        if handle:
            handle.update(ipython.HTML(""))


def announce(text: str, is_shown: bool) -> None:
    """A milestone of a long search. Unlike a bar, it is worth having in a log too."""
    if is_shown:
        print(text, file=sys.stderr, flush=True)
