"""A document in the terminal."""

import io
import re

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from bigday_sim.present.document import Document, Table

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
PIPED_WIDTH = 120


def literal(text: str, style: str = "") -> Text:
    """Never markup, and never an escape sequence."""
    return Text(CONTROL.sub("?", text), style)


def print_document(document: Document, console: Console | None = None, in_full: bool = False) -> None:
    console = console or Console()
    if not console.is_terminal:
        console.width = max(console.width, PIPED_WIDTH)
    console.print(literal(document.title, "bold"))
    console.print(literal(document.subtitle, "dim"), end="\n\n")
    is_brief = bool(document.details) and not in_full
    if document.opening and not is_brief:
        _print_table(document.opening, console)
        console.print()
    for sentence in document.verdict:
        console.print(literal(sentence, "bold"), end="\n\n" if document.sections else "\n")
    if not is_brief:
        _print_details(document, console)
    console.print()
    for note in filter(None, [*document.notes, document.timing]):
        console.print(literal(note, "dim"))


def _print_details(document: Document, console: Console) -> None:
    for paragraph in document.details:
        console.print(literal(f"\n{paragraph}"))
    _print_tables(document.tables, console)
    for section in document.sections:
        console.print(literal(f"\n{section.title}", "bold"))
        for sentence in section.sentences:
            console.print(literal(sentence))
        _print_tables(section.tables, console)
    if document.method:
        console.print(literal("\nMethod", "bold"))
        console.print(literal(" ".join(document.method), "dim"))


def _print_tables(tables: list[Table], console: Console) -> None:
    for table in tables:
        if table.in_terminal:
            console.print()
            _print_table(table, console)


def _print_table(table: Table, console: Console) -> None:
    console.print(literal(table.title, "bold"))
    console.print(_rich_table(table))
    if table.note:
        console.print(literal(table.note, "dim"))


def as_text(document: Document) -> str:
    buffer = io.StringIO()
    print_document(document, Console(file=buffer, force_jupyter=False, force_terminal=False))
    return buffer.getvalue().rstrip()


def _rich_table(table: Table) -> RichTable:
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, column in enumerate(table.columns):
        shown.add_column(literal(column), justify="left" if index in table.text_columns else "right", overflow="fold")
    for row in table.rows:
        shown.add_row(*map(literal, row))
    return shown
