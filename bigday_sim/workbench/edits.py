"""Edits as the browser sends them. Each names its card by its id, since rows may have moved since it was made."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from bigday_sim.base.errors import InputError
from bigday_sim.present.document import listed
from bigday_sim.workbench.deck import Row
from bigday_sim.workbench.draft import Draft
from bigday_sim.workbench.paste import Column, pasted
from bigday_sim.workbench.project import Project


class AtACard(BaseModel):
    card: str
    is_new: bool = False
    """Whether it was the grid's empty last row."""

    def place_in(self, draft: Draft) -> int:
        ids = [row.id for row in draft.rows]
        if self.card in ids:
            return ids.index(self.card)
        if not self.is_new:
            raise InputError("That card has been removed, perhaps in another tab, so nothing was changed.")
        return len(ids)


class CellEdit(AtACard):
    kind: Literal["cell"] = "cell"
    column: Column
    text: str

    def applied_to(self, row: Row) -> Row:
        cell = {self.column.key: self.text}
        return row.with_cells(own=cell) if self.column.is_own else row.with_cells(cell)

    def apply(self, project: Project) -> str:
        rows, place = [*project.draft.rows, Row(id=self.card)], self.place_in(project.draft)
        rows[place] = self.applied_to(rows[place])
        project.edit(project.draft.edited(rows))
        return ""


class PasteEdit(AtACard):
    kind: Literal["paste"] = "paste"
    columns: Annotated[list[Column], Field(min_length=1)]
    text: str | None
    """None if it was too long to send."""

    def apply(self, project: Project) -> str:
        if self.text is None:
            raise InputError("That is too much to paste; save it as a file, and import that.")
        draft = project.draft
        rows, skipped = pasted(draft.rows, draft.game, self.text, self.place_in(draft), self.columns)
        project.edit(draft.edited(rows))
        return f"The deck has no column for {listed(skipped)}, so those cells were skipped." if skipped else ""


class FieldEdit(BaseModel):
    kind: Literal["field"] = "field"
    key: str
    text: str

    def apply(self, project: Project) -> str:
        if self.key not in project.draft.fields:
            raise InputError(f"The rules no longer have {self.key}, so nothing was changed.")
        project.edit(project.draft.edited(typed={self.key: self.text}))
        return ""


EDIT: TypeAdapter[CellEdit | PasteEdit | FieldEdit] = TypeAdapter(
    Annotated[CellEdit | PasteEdit | FieldEdit, Field(discriminator="kind")]
)
"""Each one's `apply` gives anything that the user should be told."""
