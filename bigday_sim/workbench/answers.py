"""Results that the user asks for, each with the rules that it is about."""

from collections.abc import Callable
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from threading import Lock

from bigday_sim.present.document import Document
from bigday_sim.present.style import as_png
from bigday_sim.rules.document import Rules
from bigday_sim.studies.common.result import Result

_drawing = Lock()
"""Matplotlib is not safe on two threads at once."""


@dataclass(frozen=True, eq=False)
class Answer:
    rules: Rules
    result: Result
    document: Document
    pictures: dict[str, bytes]


def answer(rules: Rules, study: Callable[[], Result]) -> Answer:
    result = study()
    with _drawing:
        pictures = {name: as_png(result.plot(name)) for name in result.plot_names}
    return Answer(rules, result, result.document(), pictures)


def report_of(result: Result) -> bytes:
    with _drawing, TemporaryDirectory() as folder:
        return result.save_report(folder).read_bytes()
