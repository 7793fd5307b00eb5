import re
import signal
from itertools import product

import nbformat
import pytest
from nbclient import NotebookClient

from support import EXPANSION, PATIENCE, ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
SHORTER = {
    r"trials=\d+, games=\d+": "trials=3, games=40",
    r'(compare\(.*"balanced")': r"\1, games=100",
    r"games=1000\)": "games=100)",
    r"add=band\)": "add=band, games=1200, check='adept:learn=200')",
    r"analyse\(\)": "analyse(games=1200)",
    r"(sweep\()": r"\1games=2400, ",
    r'games="\d+[kM]"': "games=1200",
    r"add=expansion\b": "add=expansion[::4]",
    r"(balance\((add=(expansion|ideas)|rules=)[^)]*)": r"\1, games=600, check='adept:learn=200'",
    r"\(strong, rules=": "('adept:learn=200', players=4, rules=",
    r"review\(game\)": "review(game, playouts=32)",
    r"DEALS = \d+": "DEALS = 10",
}


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def plots(notebook):
    return sum("image/png" in output.get("data", {}) for output in outputs(notebook))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_on_the_public_api_and_is_stored_with_its_plots(path):
    notebook = nbformat.read(path, as_version=4)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert not re.search(r"from bigday_\w+\.|\._", code)
    stored = plots(notebook)
    for cell, (pattern, smaller) in product(notebook.cells, SHORTER.items()):
        cell.source = re.sub(pattern, smaller, cell.source)
    assert plots(NotebookClient(notebook, timeout=3 * PATIENCE).execute()) == stored > 0


def test_the_expansions_notebook_holds_the_example_file():
    notebook = nbformat.read(ROOT / "notebooks/6-design-an-expansion.ipynb", as_version=4)
    assert EXPANSION.read_text(encoding="utf-8") in notebook.cells[1].source


def test_a_long_run_shows_progress_and_can_be_interrupted():
    cells = ["import bigday_sim", "bigday_sim.tournament(games='4B')", "bigday_sim.tournament(games=9).games"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    bars = []

    class Impatient(NotebookClient):
        def process_message(self, message, cell, index):
            if "<progress" in str(message["content"].get("data")) and not bars:
                bars.append(message)
                self.km.provisioner.process.send_signal(signal.SIGINT)
            return super().process_message(message, cell, index)

    Impatient(notebook, timeout=PATIENCE, allow_errors=True).execute()
    assert bars and notebook.cells[1].outputs[-1].ename == "KeyboardInterrupt"
    assert notebook.cells[2].outputs[-1].data["text/plain"] == "9"
