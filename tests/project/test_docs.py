"""Runs the commands and the code in the docs, page by page.

A block whose first line is `# NAME.EXT` is written to that file. One marked `sh setup` installs something or needs
other machines, and is left to the tests of those things. Runs that would take minutes are given fewer games.
"""

import io
import re
import shlex
import sys
from pathlib import Path

import pytest

import bigday_sim
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "results/README.md"]
BLOCK = re.compile(r"^```(.*?)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SHORTER = {
    r" train |--games \d+M": "--games 600",
    r" tournament .*(mcts|expert|planner)": "--games 60",
    r"--precision ": "--precision 0.02",
    r" (sweep|balance|rebalance) ": "--games 2400",
    r" analyse ": "--games 100",
    r" (re)?balance (?!.*(--no-check|--game ))": "--check adept:learn=200",
    r" tune | rebalance --vary ": "--trials 3",
}
CLAIMS = {
    "bots.md": ["planner is better than balanced"],
    "balance.md": ["Live Band decides too many games", "Fix for Live Band: ", "The new rules are in"],
    "walk-through.md": ["Live Band: ", "points, not 20. Its text is now out of date", "weekend-rebalanced.csv"],
    "cards.md": [
        "Whip-round  Whoever has the most unspent dollars gains a heart and an equal share of the fines.\n",
        "they have more than 2 empty hearts: they cross out 2 hearts and gain 5 points.\n",
    ],
}
"""What a page says that its commands will show."""


def run_command(cli, line):
    command, _, target = line.partition(" > ")
    program, *words = shlex.split(command, comments=True)
    assert program == "bigday-sim"
    words += [word for pattern, flags in SHORTER.items() if re.search(pattern, command) for word in flags.split()]
    shown = cli(*words).out
    if target:
        Path(target).write_text(shown, encoding="utf-8")
    return shown


@pytest.mark.filterwarnings("ignore:expert's weights")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "```sh\n" in page.read_text() or page.name == "api.md"],
    ids=lambda page: page.name,
)
def test_a_page_runs(page, cli, monkeypatch, brief_learning):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\nhint\nquit\n"))
    names, printed = {}, ""
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file := re.match(r"# (\S+\.\w+)\n", code):
            Path(file[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            shown = {line: run_command(cli, line) for line in code.splitlines()}
            for line, output in shown.items():
                assert output.strip() and not re.search(r"\b(nan|None(?!\s+of)|inf)\b|Traceback", output), line
            printed += "".join(shown.values())
    assert [claim for claim in CLAIMS.get(page.name, ()) if claim not in printed] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)(.+?)\)", BLOCK.sub("", page.read_text(encoding="utf-8"))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], link


@pytest.mark.parametrize(("example", "page"), [("pig", "own-game"), ("kuhn", "card-games")])
def test_a_guide_shows_its_example_file(example, page):
    assert (ROOT / f"docs/examples/{example}.py").read_text() in (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("module", ["", ".kernels", ".game_kit", ".testing", ".rl", ".big_day"])
def test_every_public_name_is_described(module):
    texts = (page.read_text(encoding="utf-8") for page in PAGES)
    code = " ".join(span for text in texts for span in re.findall(r"```python\n.*?```|`[^`\n]+`", text, re.DOTALL))
    manual = re.sub(r'""".*?"""|#.*?\n', "", code)  # only code counts: many names are also English words
    public = __import__(f"bigday_sim{module}", fromlist=["__all__"])
    assert all(getattr(public, name) is not None for name in public.__all__)
    assert [name for name in public.__all__ if not re.search(rf"\b{name}\b", manual)] == []


def test_the_version(cli):
    assert cli("--version").out == f"bigday-sim {bigday_sim.__version__}\n"
