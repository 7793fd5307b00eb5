"""Writes the files that `new-bot` and `new-game` give a user to start from."""

import keyword
import sys
from collections.abc import Mapping
from importlib.metadata import packages_distributions
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from string import Template

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import write_atomically, writing

TEMPLATES = files("bigday_sim.cli") / "templates"


def name_in_python(path: Path, example: str) -> str:
    name = "_".join(path.stem.replace("-", " ").split())
    if not name.isidentifier() or keyword.iskeyword(name):
        raise InputError(f"{path.stem!r} cannot be a name in Python; use letters, digits and _, as in {example}.")
    if path.stem in sys.stdlib_module_names | packages_distributions().keys():
        raise InputError(f"{path} would hide the installed module {path.stem}; choose another name.")
    return name


def write_from(templates: Mapping[Path, Traversable], **values: str) -> None:
    """It writes nothing if any of the files exists."""
    for path in templates:
        if path.exists():
            raise InputError(f"{path} exists already; choose another name.")
    for path, template in templates.items():
        with writing(path):
            write_atomically(path, Template(template.read_text(encoding="utf-8")).substitute(values).encode())
