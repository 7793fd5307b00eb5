"""`session.json`: what is typed into the screens' boxes, and the game in progress."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, JsonValue

from bigday_sim.base.errors import warn
from bigday_sim.base.files import read_bytes, write_atomically, writing

SESSION_FILE, MAX_SESSION = "session.json", 10_000_000


class Seating(BaseModel):
    rivals: list[str]
    seat: int
    seed: int


class GameSoFar(BaseModel):
    """The seed decides the dice and the bots' moves, so the person's own moves give the whole game again."""

    rules: str
    seating: Seating
    moves: list[str] = []


class Session(BaseModel):
    format: Literal[1] = 1
    inputs: dict[str, JsonValue] = {}
    game: GameSoFar | None = None

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / SESSION_FILE
        try:
            return cls.model_validate_json(read_bytes(path, MAX_SESSION)) if path.exists() else cls()
        except ValueError:
            warn(f"{path} cannot be read, so the screens' boxes and any game in progress start afresh.")
            return cls()

    def write(self, folder: Path) -> None:
        with writing(folder / SESSION_FILE):
            write_atomically(folder / SESSION_FILE, self.model_dump_json(indent=1).encode())
