"""Where an export goes: only over the file that was named, and whole or not at all."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import numbered_names, replacing, writing
from bigday_sim.core.turn import MAX_PLAYERS
from bigday_sim.loading.load_rules import refuse_to_overwrite_a_deck

SPREADSHEET_ROWS = 1_048_575
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
FIRST_ROW = re.compile(rb'\xef\xbb\xbfgame,seat,bot,score,win,rounds(?:,entry)?\n(\d+),0,"')


def check_export(path: Path) -> None:
    suffix = path.suffix.casefold()
    if suffix in WORKBOOKS or (suffix != ".csv" and path.exists()):
        raise InputError(f"--export {path} must be a file name that ends in .csv, since an export is CSV.")
    if path.is_dir():
        raise InputError(f"--export {path} is a folder; name a file.")
    refuse_to_overwrite_a_deck(path)


@contextmanager
def exporting(path: Path, files: int = 1) -> Iterator[dict[Path, Path]]:
    """Gives `rows.csv`, `rows-2.csv` and so on, each with the file to write in its stead. Once all are written,
    they replace the earlier export to this name."""
    with writing(path):
        names, earlier = list(islice(numbered_names(path), files)), _later_parts(path)
        for name in names[1:]:
            if name.exists() and name not in earlier:
                raise InputError(
                    f"--export {path} needs {files} files, and would overwrite {name}; move that, or use another name."
                )
        path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            # The named file is the first to be replaced, as it is the likeliest to be open in a spreadsheet.
            unfinished = {name: stack.enter_context(replacing(name)) for name in reversed(names)}
            yield {name: unfinished[name] for name in names}
        for name in earlier.difference(names):
            name.unlink()


def _later_parts(path: Path) -> set[Path]:
    """Known by their first rows. A copy that a spreadsheet saved, or a whole export, starts otherwise."""
    found = set()
    for other in path.parent.iterdir() if path.parent.is_dir() else ():
        if name := re.fullmatch(rf"{re.escape(path.stem)}-([2-9]|[1-9]\d+){re.escape(path.suffix)}", other.name):
            starts = [(int(name[1]) - 1) * (SPREADSHEET_ROWS // players) for players in range(2, MAX_PLAYERS + 1)]
            with suppress(OSError), other.open("rb") as file:
                if (row := FIRST_ROW.match(file.read(100))) and int(row[1]) in starts:
                    found.add(other)
    return found
