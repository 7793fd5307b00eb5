"""What several screens share. Users' text reaches a page only as a label or as escaped HTML."""

from base64 import b64encode
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any, TypeVar

from nicegui import events, run, ui
from nicegui.elements.mixins.value_element import ValueElement

from bigday_sim.base.errors import InputError, PlayError
from bigday_sim.base.files import MAX_FILE_SIZE
from bigday_sim.present.document import Document, Plot, Table
from bigday_sim.workbench.answers import Answer
from bigday_sim.workbench.job import Job
from bigday_sim.workbench.workbench import Workbench

TICK_SECONDS, PROGRESS_SECONDS = 0.1, 0.6
"""Each redrawing costs the browser time that the games could use, so a bar moves less often."""
BOX = "dense outlined"
Value = TypeVar("Value")
Box = TypeVar("Box", bound=ValueElement[Any])


def watch(value: Callable[[], Value], act: Callable[[Value], object], seconds: float = TICK_SECONDS) -> None:
    """Act on the value now, and whenever it changes: by this page, by another, or by work on a thread."""
    seen = value()

    def look() -> None:
        nonlocal seen
        before, seen = seen, value()
        if seen is not before and seen != before:
            act(seen)

    act(seen)
    ui.timer(seconds, look)


def live(value: Callable[[], Value], draw: Callable[[Value], object], seconds: float = TICK_SECONDS) -> ui.column:
    """A part of the page that is drawn again whenever the value changes."""
    holder = ui.column().classes("part")

    def redraw(now: Value) -> None:
        with holder.clear():
            draw(now)

    watch(value, redraw, seconds)
    return holder


@contextmanager
def telling_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, PlayError) as error:
        tell(str(error), is_fault=True)


def tell(text: str, is_fault: bool = False) -> None:
    """A fault stays until it is closed, since it may take a while to read."""
    style: dict[str, Any] = {"type": "negative", "close_button": "Close"} if is_fault else {}
    milliseconds = 0 if is_fault else 3000 + 60 * len(text)
    ui.notify(text, position="bottom-right", timeout=milliseconds, classes="message", **style)


def button(text: str, act: Callable[[], Awaitable[object] | object], leads: bool = False) -> ui.button:
    async def click() -> None:
        with made.client, telling_errors():  # the button itself may be gone before the work ends
            if isinstance(outcome := act(), Awaitable):
                await outcome

    made = ui.button(text, on_click=click).props("no-caps " + ("unelevated" if leads else "outline"))
    return made


@contextmanager
def asking(title: str, yes: str, act: Callable[[], object]) -> Iterator[None]:
    """A question in front of the page. What is drawn inside is its content. It stays open if the act is refused."""

    def agree() -> None:
        with telling_errors():
            act()
            dialog.close()

    # It is no part of what opened it, which may be drawn again meanwhile.
    with ui.context.client.content, ui.dialog(value=True) as dialog, ui.card():
        heading(title)
        yield
        with ui.row().classes("actions"):
            button(yes, agree, leads=True)
            button("Cancel", dialog.close)
    dialog.on("hide", dialog.delete)


def remembered(bench: Workbench, name: str, box: Box) -> Box:
    """A box that holds what it last held, after a reload or a restart too."""
    value = bench.session.inputs.get(name, box.value)
    if not isinstance(box, ui.select) or value in list(box.options):
        box.value = value
    box.on_value_change(lambda event: bench.remember(name, event.value))
    return box


def upload_button(text: str, kinds: str, act: Callable[[str, bytes], object]) -> None:
    async def take(event: events.UploadEventArguments) -> None:
        with telling_errors():
            act(event.file.name, await event.file.read())
        upload.reset()

    def refuse() -> None:
        tell(f"Choose a file of at most {MAX_FILE_SIZE:,} bytes, of one of these kinds: {kinds}.", is_fault=True)

    upload = ui.upload(on_upload=take, on_rejected=refuse, max_file_size=MAX_FILE_SIZE, auto_upload=True)
    upload.props(f'accept="{kinds}"').classes("hidden")
    # In the browser, since a file dialog opens only within the click itself.
    ui.button(text).props("no-caps outline").on("click", js_handler=f"() => runMethod({upload.id}, 'pickFiles', [])")


def heading(text: str, level: int = 2) -> None:
    ui.html(escape(text), sanitize=False, tag=f"h{level}")


def note(text: str) -> None:
    ui.label(text).classes("quiet")


def warning(text: str) -> None:
    if text:
        ui.label(f"⚠ {text}").classes("warning").props("role=alert")


def progress(job: Callable[[], Job[Any] | None], can_stop: bool = True) -> None:
    """A bar for the job while it runs, and its error if it fails."""

    def stop() -> None:
        if now := job():
            now.cancel()

    def show(running: tuple[str, float] | None) -> None:
        row.set_visibility(bool(running))
        label.text, bar.value = running or ("", 0)

    with ui.row().classes("progress") as row:
        bar = ui.linear_progress(show_value=False).props('instant-feedback aria-label="Progress"')
        if can_stop:
            button("Stop", stop).props("dense")
        label = ui.label().classes("quiet")
    watch(lambda: (now.label, round(now.share, 2)) if (now := job()) and now.running else None, show, PROGRESS_SECONDS)
    live(lambda: now.error if (now := job()) else "", warning)


def command(text: str) -> None:
    note("To reproduce this, run it in the folder where you started the workbench:")
    ui.label(text).classes("command")


def report_button(report: Callable[[], bytes], name: str) -> ui.button:
    async def download() -> None:
        tell("The report is being drawn.")
        if page := await run.io_bound(report):
            ui.download.content(page, f"{name}.html", "text/html")

    return button("Download the report", download)


def table(shown: Table) -> None:
    def row(tag: str, cells: Any) -> str:
        kinds = ("text" if index in shown.text_columns else "number" for index in range(len(cells)))
        return (
            "<tr>"
            + "".join(f'<{tag} class="{kind}">{escape(cell)}</{tag}>' for kind, cell in zip(kinds, cells, strict=True))
            + "</tr>"
        )

    rows = row("th", shown.columns) + "".join(row("td", cells) for cells in shown.rows)
    ui.html(f"<table><caption>{escape(shown.title)}</caption>{rows}</table>", sanitize=False).classes("scrolls")
    if shown.note:
        note(shown.note)


def sentences(texts: list[str]) -> None:
    for text in texts:
        ui.label(text).classes("sentence")


def small_print(document: Document) -> None:
    for text in filter(None, [*document.notes, " ".join(document.method)]):
        note(text)
    command(document.command)


def show_answer(answer: Answer, name: str) -> None:
    """All that its report has, but for the rules."""
    document = answer.shown.document

    def figure(plot: Plot) -> str:
        caption, png = escape(plot.caption), b64encode(answer.shown.pictures[plot.name]).decode()
        image = f'<img alt="{caption}" src="data:image/png;base64,{png}">'
        return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"

    def draw(plots: list[Plot]) -> None:
        if plots:
            ui.html("".join(map(figure, plots)), sanitize=False).classes("figures")

    note(document.subtitle)
    with ui.column().classes("summary"):
        sentences(document.verdict)
    report_button(answer.report, name)
    draw([] if document.sections else document.plots)
    for section in document.sections:
        heading(section.title, 3)
        sentences(section.sentences)
        draw(section.plots)
        for each in section.tables:
            if each.in_terminal:
                table(each)
            else:
                with ui.expansion(f"The table: {each.title}"):
                    table(each)
    for each in document.tables:
        table(each)
    small_print(document)
