"""What the tests of the workbench that need no browser share."""

from pathlib import Path

from bigday_sim.workbench.project import Project
from bigday_sim.workbench.user_files import UserFiles

HOUSE = """
    # Our house rules.
    [options]
    start_money = 2  # agreed in May

    [[cards]]
    name = "Cake"  # the first card we made
    measure = "cake"
    points = 1

    [[cards]]
    name = "Pair"
    measure = ["dj", "best_men"]
"""


def opened(rules=None, cards=None, game=None):
    with Project.opened(UserFiles(rules and Path(rules), cards and Path(cards), game)) as project:
        return project


def with_cell(draft, place, **cells):
    return draft.edited([row.with_cells(cells) if index == place else row for index, row in enumerate(draft.rows)])
