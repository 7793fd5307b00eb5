"""How far a training has come, so that the same command can go on from there."""

import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import write_atomically, writing
from bigday_sim.compiler.layout import Memory
from bigday_sim.store.chunk_store import DAMAGE

CHECKPOINT_FORMAT = 1


class Checkpoint:
    def __init__(self, path: Path, about: Mapping[str, Any], overwrite: bool) -> None:
        """`about` is all that decides the outcome. Another training's checkpoint is refused, unless `overwrite`."""
        self._path, self._about = path, {"format": CHECKPOINT_FORMAT, **about}
        self.arrays: dict[str, Memory] = {}
        """As last saved. A damaged file counts as none."""
        try:
            with np.load(io.BytesIO(path.read_bytes()), allow_pickle=False) as file:
                arrays = dict(file)
            stored = dict(json.loads(str(arrays.pop("about"))))
        except (*DAMAGE, TypeError):
            return
        differing = [key for key, value in self._about.items() if stored.get(key) != value]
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
