"""What several screens share. Users' text reaches a page only as a label or as escaped HTML."""

from base64 import b64encode
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from nicegui import events, run, ui

from bigday_sim.base.errors import InputError, PlayError
from bigday_sim.base.files import MAX_FILE_SIZE
from bigday_sim.report.document import Document, Plot, Table
from bigday_sim.studies.common.result import Result
from bigday_sim.workbench.answers import Answer, report_of
from bigday_sim.workbench.job import Job

TICK_SECONDS = 0.1


def watch(value: Callable[[], Any], act: Callable[[], object]) -> None:
    """Act now, and whenever the value changes: by this page, by another, or by work on a thread."""
    seen = value()

    def look() -> None:
        nonlocal seen
        if (now := value()) is not seen and now != seen:
            seen = now
            act()

    act()
    ui.timer(TICK_SECONDS, look)


def live(value: Callable[[], Any], draw: Callable[[], object]) -> ui.column:
    """A part of the page that is drawn again whenever the value changes."""
    holder = ui.column().classes("part")

    def redraw() -> None:
        with holder.clear():
            draw()

    watch(value, redraw)
    return holder


@contextmanager
def telling_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, PlayError) as error:
        tell(str(error), is_fault=True)


def tell(text: str, is_fault: bool = False) -> None:
    """A fault stays until it is closed, since it may take a while to read."""
    style: dict[str, Any] = {"type": "negative", "timeout": 0, "close_button": "Close"} if is_fault else {}
    ui.notify(text, multi_line=True, classes="message", **style)


def button(text: str, act: Callable[[], Awaitable[object] | object], leads: bool = False) -> ui.button:
    async def click() -> None:
        with made.client, telling_errors():  # the button itself may be gone before the work ends
            if isinstance(outcome := act(), Awaitable):
                await outcome

    made = ui.button(text, on_click=click).props("no-caps " + ("unelevated" if leads else "outline"))
    return made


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
    ui.label(f"⚠ {text}").classes("warning").props("role=alert")


def progress(job: Callable[[], Job[Any] | None], stop_text: str = "Stop") -> None:
    """A bar for the job while it runs, and its error if it fails."""
    with ui.row().classes("progress") as row:
        bar = ui.linear_progress(show_value=False).props('instant-feedback aria-label="Progress"')
        label = ui.label().classes("quiet")
        if stop_text:
            button(stop_text, lambda: (now := job()) and now.cancel()).props("dense")

    def state() -> tuple[str, float] | None:
        return (now.label, round(now.share, 2)) if (now := job()) and now.running else None

    def show() -> None:
        row.set_visibility(bool(running := state()))
        label.text, bar.value = running or ("", 0)

    watch(state, show)
    live(lambda: (now := job()) and now.error, lambda: (now := job()) and now.error and warning(now.error))


def command(text: str) -> None:
    note("To reproduce this, run it in the folder where you started the workbench:")
    ui.label(text).classes("command")


def report_button(result: Result, name: str) -> None:
    async def download() -> None:
        tell("The report is being drawn.")
        if page := await run.io_bound(report_of, result):
            ui.download.content(page, f"{name}.html", "text/html")

    button("Download the report", download)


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
    document = answer.document

    def draw(plots: list[Plot]) -> None:
        figures = (
            f'<figure><img alt="{escape(plot.caption)}" src="data:image/png;base64,{b64encode(answer.pictures[plot.name]).decode()}">'
            f"<figcaption>{escape(plot.caption)}</figcaption></figure>"
            for plot in plots
        )
        ui.html("".join(figures), sanitize=False).classes("figures")

    note(document.subtitle)
    with ui.column().classes("summary"):
        sentences(document.verdict)
    report_button(answer.result, name)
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
