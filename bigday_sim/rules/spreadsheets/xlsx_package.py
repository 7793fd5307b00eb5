"""An .xlsx file as what it is: a zip file of XML parts."""

import io
import posixpath
from collections.abc import Iterator
from copy import copy
from typing import Any, TypeAlias
from xml.dom import minidom
from zipfile import ZipFile

Element: TypeAlias = Any
"""minidom is used because it keeps each namespace's prefix, which Excel relies on."""
NEVER_EMPTY = ("mergeCells", "hyperlinks", "dataValidations", "ignoredErrors", "protectedRanges")
AFTER_CALC_PR = [
    "oleSize",
    "customWorkbookViews",
    "pivotCaches",
    "smartTagPr",
    "smartTagTypes",
    "webPublishing",
    "fileRecoveryPr",
    "webPublishObjects",
    "extLst",
]
"""The format fixes the order of a workbook's elements."""


class Package:
    """The parts of a workbook's zip file. One that is never parsed is copied byte for byte."""

    def __init__(self, content: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(content))
        self.names = self._zip.namelist()
        self._parsed: dict[str, Element] = {}
        self.workbook = next(name for name, link in self.links("") if link.getAttribute("Type").endswith("Document"))

    def xml(self, name: str) -> Element:
        if name not in self._parsed:
            self._parsed[name] = minidom.parseString(self._zip.read(name))
        return self._parsed[name]

    def mentions(self, name: str, text: str) -> bool:
        return text.encode() in self._zip.read(name)

    def links(self, name: str) -> Iterator[tuple[str, Element]]:
        """The parts that this one leads to, each with its link."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        for link in find_all(self.xml(listing), "Relationship") if listing in self.names else ():
            target = posixpath.normpath(posixpath.join("/", folder, link.getAttribute("Target"))).lstrip("/")
            if target in self.names:
                yield target, link

    def sheet_part(self, sheet: str) -> str:
        tab = next(each for each in find_all(self.xml(self.workbook), "sheet") if each.getAttribute("name") == sheet)
        wanted = next(value for (_, key), value in tab.attributes.itemsNS() if key == "id")
        return next(name for name, link in self.links(self.workbook) if link.getAttribute("Id") == wanted)

    def recalculate_on_opening(self) -> None:
        """The stored results of formulas may now be out of date, and so may the stored order of working them out."""
        root = self.xml(self.workbook).documentElement
        if not find_all(root, "calcPr"):
            following = next((each for each in root.childNodes if each.localName in AFTER_CALC_PR), None)
            root.insertBefore(new_element(root, "calcPr"), following)
        find_all(root, "calcPr")[0].setAttribute("fullCalcOnLoad", "1")
        for name, link in list(self.links(self.workbook)):
            if link.getAttribute("Type").endswith("/calcChain"):
                self.names.remove(name)
                remove(link)
                for entry in find_all(self.xml("[Content_Types].xml"), "Override"):
                    if entry.getAttribute("PartName") == f"/{name}":
                        remove(entry)

    def saved(self) -> bytes:
        with ZipFile(saved := io.BytesIO(), "w") as archive:
            for name in self.names:
                content = self._parsed[name].toxml("UTF-8") if name in self._parsed else self._zip.read(name)
                archive.writestr(copy(self._zip.getinfo(name)), content)
        return saved.getvalue()


def find_all(parent: Element, name: str) -> list[Element]:
    return list(parent.getElementsByTagNameNS("*", name))


def new_element(beside: Element, name: str, **attributes: str) -> Element:
    element = beside.ownerDocument.createElementNS(
        beside.namespaceURI, f"{beside.prefix}:{name}" if beside.prefix else name
    )
    for key, value in attributes.items():
        element.setAttribute(key, value)
    return element


def text_of(element: Element) -> str:
    return "".join(node.data for node in element.childNodes if node.nodeType == node.TEXT_NODE)


def set_text(element: Element, text: str) -> None:
    for node in list(element.childNodes):
        remove(node)
    element.appendChild(element.ownerDocument.createTextNode(text))


def remove(element: Element) -> None:
    element.parentNode.removeChild(element)


def remove_entry(element: Element) -> None:
    """From a list such as that of merged cells, which may state its length, and must not be left empty."""
    entries = element.parentNode
    remove(element)
    left = sum(node.nodeType == node.ELEMENT_NODE for node in entries.childNodes)
    if entries.hasAttribute("count"):
        entries.setAttribute("count", str(left))
    if not left and entries.localName in NEVER_EMPTY:
        remove(entries)
