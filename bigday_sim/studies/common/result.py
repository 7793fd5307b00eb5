"""What every study's result can do: print itself, display itself in a notebook, and be saved."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bigday_sim.base.errors import InputError, suggest
from bigday_sim.base.files import user_path, write_atomically, writing
from bigday_sim.present.document import Document
from bigday_sim.stats.intervals import Estimate
from bigday_sim.stats.paired import Change
from bigday_sim.store.csv_text import as_csv
from bigday_sim.store.export import check_export, exporting
from bigday_sim.store.manifest import MANIFEST, Manifest
from bigday_sim.store.outputs import note_as_ours, refuse_to_replace

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

REPORT = "report.html"


class Result(ABC):
    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self.inputs: Sequence[Path] = ()
        """The files that the study read."""

    @abstractmethod
    def _facts(self) -> dict[str, Any]:
        """The study's own part of `to_dict`."""

    @abstractmethod
    def document(self) -> Document: ...

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. A number that is not known is None."""
        run = self._manifest
        head = {"game": run.game.name, "players": run.players, "games": run.games, "seed": run.seed}
        return _finite(
            head | self._facts() | {"notice": run.game.notice, "caveats": run.caveats, "command": run.command}
        )

    @property
    def caveats(self) -> list[str]:
        return self._manifest.caveats

    @property
    def plot_names(self) -> list[str]:
        return [plot.name for plot in self.document().plots]

    def plot(self, name: str | None = None) -> "Figure":
        """One of `plot_names`, by default the first, as a Matplotlib figure."""
        for plot in self.document().plots:
            if name in (None, plot.name):
                return plot.draw()
        raise InputError(f"There is no plot {name!r}; {suggest(name or '', self.plot_names)}")

    def save_report(self, folder: str | PathLike[str]) -> Path:
        """Write `report.html`, which needs no other file, with each plot as a PNG and `summary.json`."""
        from bigday_sim.present.page import as_page
        from bigday_sim.present.style import as_png

        folder, document = user_path(folder), self.document()
        self._add_to_page(document)
        pictures = {plot.name: as_png(plot.draw()) for plot in document.plots}
        files = {folder / f"{name}.png": png for name, png in pictures.items()}
        files[folder / "summary.json"] = json.dumps(self.to_dict(), indent=1).encode()
        files[folder / REPORT] = as_page(document, pictures).encode(errors="replace")
        is_a_run = (folder / MANIFEST).exists()  # these names in a run's folder are the run's own
        with writing(folder):
            for path in () if is_a_run else files:
                refuse_to_replace("The report", path)
            folder.mkdir(parents=True, exist_ok=True)
            for path, content in files.items():
                write_atomically(path, content)
                if not is_a_run:
                    note_as_ours(path)
        return folder / REPORT

    def _add_to_page(self, document: Document) -> None:  # noqa: B027 - most results have nothing to add
        """What is too slow or too large to show anywhere else."""

    def export(self, path: str | PathLike[str]) -> list[Path]:
        """Write the main table as CSV that a spreadsheet opens. A tournament's stored rows may need several files."""
        check_export(file := user_path(path), self.inputs)
        return self._export(file)

    def _export(self, path: Path) -> list[Path]:
        with exporting(path) as files:
            files[path].write_bytes(as_csv(flat(self._main_entries())))
        return [path]

    def _main_entries(self) -> list[dict[str, Any]]:
        return [self._facts()]

    def __repr__(self) -> str:
        from bigday_sim.present.terminal import as_text

        return as_text(self.document())

    def _repr_html_(self) -> str:
        from bigday_sim.present.page import as_fragment

        return as_fragment(self.document())


def new_document(run: Manifest, heading: str, sample: str, verdict: list[str]) -> Document:
    title, subtitle = f"{run.game.title}: {heading}", f"{sample}, seed {run.seed}. Intervals are 95%."
    notes = list(filter(None, [run.game.notice, *run.caveats]))
    return Document(
        title, subtitle, verdict, notes=notes, command=run.command, rules_text=run.rules_text, meanings=run.meanings
    )


def footnote_for(run: Manifest, sample: str) -> str:
    """For a plot, which may be seen without its report."""
    return f"{sample}, seed {run.seed}.\n{run.game.notice}".strip()


def entry(**values: Any) -> dict[str, Any]:
    """A row for JSON: each estimate becomes `name` and `name_ci`."""
    row: dict[str, Any] = {}
    for name, value in values.items():
        row |= {name: value.value, f"{name}_ci": value.interval} if isinstance(value, Estimate) else {name: value}
    return row


def change_entry(change: Change) -> dict[str, Any]:
    """From the other rules to these."""
    figures = entry(these=change.after, other=change.before, change=change.change, games=change.after.games)
    return {"measure": change.name, "is_rate": change.is_rate, **figures, "clear": change.is_clear}


def frame(
    entries: Iterable[Mapping[str, Any]], index: str | list[str] | None = None, if_empty: str = ""
) -> "DataFrame":
    """Entries as a DataFrame, with each `name_ci` as `name_low` and `name_high`. `if_empty` names columns."""
    import pandas as pd

    rows = flat(entries)
    if not rows:
        return pd.DataFrame(columns=if_empty.split())
    return pd.DataFrame(rows).set_index(index) if index else pd.DataFrame(rows)


def flat(entries: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    rows = []
    for each in entries:
        row: dict[str, Any] = {}
        for name, value in each.items():
            stem = name.removesuffix("_ci")
            if stem == name:
                row[name] = value
            else:
                row[f"{stem}_low"], row[f"{stem}_high"] = value
        rows.append(row)
    return rows


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value
