"""`bigday-sim report`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

import bigday_sim
from bigday_sim.base.errors import InputError, PlayError
from bigday_sim.base.files import user_path
from bigday_sim.cli.flags import Details, Export, Json, note, show


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that --out made.")],
    details: Details = False,
    export: Export = None,
    as_json: Json = False,
) -> None:
    """Show a stored run again, and rebuild its report.html."""
    folder = user_path(folder)

    def rebuild() -> Any:
        result = bigday_sim.load(folder)
        try:
            result.save_report(folder)
        except (InputError, PlayError) as error:
            note(f"Warning: the report was not rebuilt, as {error}")
        return result

    show(rebuild, as_json, folder, export, details)
