"""Results as the screen shows them. They are stored in that form, so that they outlast a restart."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Annotated, Any, NoReturn, TypeVar

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, TypeAdapter

from bigday_sim.base.files import write_atomically, writing
from bigday_sim.present.document import Document, Plot
from bigday_sim.present.page import as_page
from bigday_sim.present.style import as_png
from bigday_sim.rules.document import Rules
from bigday_sim.runs.identity import code_of_game
from bigday_sim.studies.common.result import Result

Stored = TypeVar("Stored", bound=BaseModel)
_DOCUMENT = TypeAdapter(Document)
_drawing = Lock()
"""Matplotlib is not safe on two threads at once."""


def digest_of_rules(rules: Rules) -> str:
    """It covers the code of a user's game too."""
    return sha256(json.dumps([rules.to_dict(), code_of_game(rules.game)], sort_keys=True).encode()).hexdigest()[:24]


def _plain(value: Any) -> Any:
    if isinstance(value, Plot):
        return {"name": value.name, "caption": value.caption}
    return list(value) if isinstance(value, range) else vars(value)


def _already_drawn() -> NoReturn:
    raise LookupError("A stored plot has only its picture.")


def _read_document(stored: Any) -> Any:
    def with_drawing(values: dict[str, Any]) -> dict[str, Any]:
        return values | {"draw": _already_drawn} if values.keys() == {"name", "caption"} else values

    return (
        _DOCUMENT.validate_python(json.loads(stored, object_hook=with_drawing)) if isinstance(stored, str) else stored
    )


StoredDocument = Annotated[
    Document, PlainValidator(_read_document), PlainSerializer(lambda document: json.dumps(document, default=_plain))
]


class Shown(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")

    rules: str
    """The digest of those that it is about."""
    document: StoredDocument
    pictures: dict[str, bytes] = {}


@dataclass(frozen=True, eq=False)
class Answer:
    shown: Shown
    result: Result | None = field(default=None, repr=False)
    """None after a restart."""

    def report(self) -> bytes:
        """After a restart, it has no games to step through."""
        return report_of(self.result) if self.result else as_page(self.shown.document, self.shown.pictures).encode()


def answer(rules: Rules, study: Callable[[], Result]) -> Answer:
    result = study()
    document = result.document()
    with _drawing:
        pictures = {plot.name: as_png(plot.draw()) for plot in document.plots}
    return Answer(Shown(rules=digest_of_rules(rules), document=document, pictures=pictures), result)


def report_of(result: Result) -> bytes:
    with _drawing, TemporaryDirectory() as folder:
        return result.save_report(folder).read_bytes()


class Results:
    """A folder of results. Each can be worked out again, so one that cannot be read is as good as absent."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, name: str, kind: type[Stored]) -> Stored | None:
        with suppress(OSError, ValueError):
            return kind.model_validate_json(self._file(name).read_bytes())
        return None

    def write(self, name: str, result: BaseModel) -> None:
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            write_atomically(self._file(name), result.model_dump_json().encode())

    def remove(self, name: str) -> None:
        with writing(self.folder):
            self._file(name).unlink(missing_ok=True)

    def keep_newest(self, start: str, count: int) -> None:
        """Of those whose names have this start."""
        for file in sorted(self.folder.glob(f"{start}*.json"), key=lambda file: file.stat().st_mtime)[:-count]:
            self.remove(file.stem)

    def _file(self, name: str) -> Path:
        return self.folder / f"{name}.json"
