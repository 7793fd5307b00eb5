"""Where an export goes: only over an earlier export, and whole or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice, takewhile
from pathlib import Path

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import numbered_names, replacing, writing
from bigday_sim.store.outputs import is_ours, note_as_ours, refuse_an_input, refuse_to_replace

SPREADSHEET_ROWS = 1_048_575
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
SEQUEL = "rows after those of "


def check_export(path: Path, inputs: Iterable[Path] = ()) -> None:
    suffix = path.suffix.casefold()
    if suffix in WORKBOOKS or (suffix != ".csv" and path.exists()):
        raise InputError(f"--export {path} must be a file name that ends in .csv, since an export is CSV.")
    if path.is_dir():
        raise InputError(f"--export {path} is a folder; name a file.")
    refuse_an_input("--export", path, inputs)
    refuse_to_replace("--export", path)


@contextmanager
def exporting(path: Path, files: int = 1) -> Iterator[dict[Path, Path]]:
    """Gives `rows.csv`, `rows-2.csv` and so on, each with the file to write in its stead. Once all are written,
    they replace the earlier export to this name, with all its parts."""
    with writing(path):
        names, role = list(islice(numbered_names(path), files)), SEQUEL + path.name
        earlier_parts = list(takewhile(lambda name: is_ours(name, role), islice(numbered_names(path), 1, None)))
        for name in names[1:]:
            if name.exists() and name not in earlier_parts:
                raise InputError(
                    f"--export {path} needs {files} files, and would overwrite {name}; move that, or use another name."
                )
        path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            # The named file is the first to be replaced, as it is the likeliest to be open in a spreadsheet.
            unfinished = {name: stack.enter_context(replacing(name)) for name in reversed(names)}
            yield {name: unfinished[name] for name in names}
        for name in names:
            note_as_ours(name, "" if name == path else role)
        for name in earlier_parts[files - 1 :]:
            name.unlink()
