"""Seconds from an edit in the workbench's grid to its quick look on the screen, in Chromium.

Run it from `experiments/`, as `python -m bench.workbench`. Each edit interrupts strong play, as a designer's would.
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from bigday_sim import balance, load_rules

EDITS = 5
EXPANSION = Path(__file__).parents[2] / "docs/examples/expansion.csv"
BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def edit(page: Page, points: int) -> tuple[float, float]:
    """Until the figures for four players, and until those for every number of players."""
    page.locator('.ag-row[row-index="0"] [col-id="points"]').click()
    page.keyboard.type(str(points))
    started = time.perf_counter()
    page.keyboard.press("Enter")
    page.wait_for_function("!document.querySelector('.command')")
    page.wait_for_function("document.querySelector('.command')")
    first = time.perf_counter() - started
    page.wait_for_function("!document.querySelector('.lights').textContent.includes('not judged')")
    return first, time.perf_counter() - started


def seconds_for_edits(page: Page, rules_text: str) -> list[tuple[float, float]]:
    with TemporaryDirectory() as folder:
        (rules := Path(folder) / "rules.toml").write_text(rules_text, encoding="utf-8")
        command = [
            sys.executable,
            "-m",
            "bigday_sim",
            "workbench",
            "--no-browser",
            "--port",
            "0",
            "--rules",
            str(rules),
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(server.stdout.readline().split()[-1] if server.stdout else "")
                page.locator(".command").wait_for()
                timings = []
                for points in range(1, EDITS + 1):
                    timings.append(edit(page, points))
                    page.locator(".progress", has_text="adept").wait_for()
                return timings
            finally:
                server.terminate()


def main() -> None:
    decks = {"default deck, 10 cards": load_rules(), "with the expansion, 22": load_rules().with_more_cards(EXPANSION)}
    balance(games=24, check="adept:learn=200", progress=False)  # so that every kernel is compiled
    print(f"Seconds after an edit: the median of {EDITS}, and the range.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        for name, rules in decks.items():
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(900_000)
            columns = zip(*seconds_for_edits(page, rules.text), strict=True)
            first, every = (f"{median(each):.1f} ({min(each):.1f}–{max(each):.1f})" for each in columns)
            print(f"{name}: {first} at four players, {every} at all four table sizes", flush=True)
            page.close()


if __name__ == "__main__":
    main()
