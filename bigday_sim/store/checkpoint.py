"""How far a training has come, so that the same command can go on from there."""

import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import read_bytes, write_atomically, writing
from bigday_sim.compiler.layout import Memory
from bigday_sim.store.sums import DAMAGE

CHECKPOINT_FORMAT = 1
LARGEST_FILE = 1_000_000_000
OPENING_TEXT = '{"format": '
"""Every checkpoint's `about` starts with this."""
OPENING = OPENING_TEXT.encode("utf-32-le")
"""The same, as NumPy stores text."""


class Checkpoint:
    def __init__(self, path: Path, about: Mapping[str, Any], overwrite: bool) -> None:
        """`about` is all that decides the outcome. Another training's checkpoint is refused, unless `overwrite`."""
        self._path, self._about = path, {"format": CHECKPOINT_FORMAT, **about}
        self.arrays: dict[str, Memory] = {}
        """As last saved."""
        if not path.exists():
            return
        content = read_bytes(path, LARGEST_FILE)
        try:
            with np.load(io.BytesIO(content), allow_pickle=False) as file:
                arrays = dict(file)
        except (*DAMAGE, TypeError):
            if content.startswith(b"PK") and OPENING in content:  # a damaged checkpoint is of no use to anyone
                return
            arrays = {}
        if not (about_text := str(arrays.pop("about", ""))).startswith(OPENING_TEXT):
            raise InputError(
                f"{path} is not a checkpoint, and training would overwrite it; move it, or name another --out."
            )
        stored = json.loads(about_text)
        differing = [key for key, value in self._about.items() if stored.get(key, value) != value]
        if differing and not overwrite:
            raise InputError(
                f"{path} holds an unfinished training that differs in its {' and '.join(differing)}; run that command "
                "again to finish it, name another file with --out, or add --overwrite."
            )
        self.arrays = {} if differing else arrays

    def section(self, prefix: str) -> dict[str, Memory]:
        return {key.removeprefix(prefix): each for key, each in self.arrays.items() if key.startswith(prefix)}

    def save(self, arrays: Mapping[str, Any]) -> None:
        self.arrays |= {name: np.array(values) for name, values in arrays.items()}
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, about=json.dumps(self._about), **self.arrays)
        with writing(self._path):
            write_atomically(self._path, content.getvalue())

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)
