"""`bigday-sim report`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

import bigday_sim
from bigday_sim.cli.flags import Export, Json, show


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that --out made.")],
    export: Export = None,
    as_json: Json = False,
) -> None:
    """Show a stored run again, and rebuild its report.html. It plays nothing."""

    def rebuild() -> Any:
        result = bigday_sim.load(folder)
        result.save_report(folder)
        return result

    show(rebuild, as_json, folder, export)
