"""A document as HTML: a page that needs no other file, or a fragment for a notebook."""

from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from jinja2 import Environment, Template

from bigday_sim._version import __version__
from bigday_sim.present.document import Document
from bigday_sim.records.viewer import POLICY


@cache
def _template() -> Template:
    text = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    return Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(text)


def as_page(document: Document, pictures: Mapping[str, bytes]) -> str:
    encoded = {name: b64encode(png).decode() for name, png in pictures.items()}
    return _template().render(document=document, pictures=encoded, version=__version__, policy=POLICY, whole_page=True)


def as_fragment(document: Document) -> str:
    return _template().render(document=document, whole_page=False)
