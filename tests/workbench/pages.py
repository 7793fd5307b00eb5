"""What the tests of the workbench in a browser share."""

import os
import re
import shlex
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

from support import finish, start

PHONE = {"width": 390, "height": 720}


@contextmanager
def workbench(flags="", games=48, port=0):
    """Gives its address. It must stop at Ctrl-C, which a terminal sends to all its processes, with no traceback."""
    line = f"workbench --no-browser --port {port} --players 4 --games {games} --check adept:learn=200 {flags}"
    process = start(line, start_new_session=True)
    try:
        yield re.search(r"http://127\.0\.0\.1:\S+", process.stdout.readline() or process.stderr.read())[0]
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGINT)
            assert "Traceback" not in (said := finish(process, code=130)[1]), said
    finally:
        process.kill()


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def screen(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def cell(page, row, column):
    return page.locator(f'.ag-row[row-index="{row}"] [col-id="{column}"]')


def type_into(page, row, column, text):
    cell(page, row, column).click()
    page.keyboard.press("Enter")
    cell(page, row, column).locator("input").fill(text)
    page.keyboard.press("Enter")


def light(page, card):
    return page.locator(".lights tr", has=page.get_by_role("rowheader", name=card)).locator("td")


def download(page, where, name):
    with page.expect_download() as coming:
        press(where, name)
    return Path(coming.value.path())


def rerun(cli, where):
    """The command that the page shows."""
    return cli(*shlex.split(where.locator(".command").last.inner_text())[1:], "--json").json


def paste(page, row, column, text):
    cell(page, row, column).click()
    cell(page, row, column).evaluate(
        """(cell, text) => {
            const event = new Event("paste", {bubbles: true, cancelable: true});
            cell.dispatchEvent(Object.assign(event, {clipboardData: {getData: () => text}}));
        }""",
        text,
    )


def new_game(page, rival, seed):
    press(page, "New game")
    question = page.get_by_role("dialog")
    question.get_by_label("Rival 1").click()
    page.get_by_role("option", name=rival, exact=True).click()
    question.get_by_label("Seed").fill(seed)
    press(question, "Start")
    question.wait_for(state="detached")


def play_to_the_end(page):
    """With the first choice that there is, each time."""
    while (moment := page.locator("[data-moment]").get_attribute("data-moment")) and not is_over(page):
        if page.locator(".die").count():
            page.locator(".die:enabled").first.dispatch_event("click")
        page.locator("button.area, button.move").first.dispatch_event("click")
        page.locator(f'[data-moment="{moment}"]').wait_for(state="detached")


def is_over(page):
    return not page.locator("[data-choice]").count()
