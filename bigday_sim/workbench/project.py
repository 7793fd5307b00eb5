"""The work that is kept: the draft, its history and its named versions, stored after every change."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import read_bytes, write_atomically, writing
from bigday_sim.present.document import listed
from bigday_sim.rules.document import Rules
from bigday_sim.rules.faults import RulesError
from bigday_sim.workbench.draft import Draft, rules_in
from bigday_sim.workbench.user_files import UserFiles

STATE_FORMAT = 1
STATE_FILE, FIRST_VERSION = "state.json", "Start"
MAX_UNDO, MAX_NAME, MAX_STATE = 50, 60, 500_000_000


class State(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int = STATE_FORMAT
    draft: Draft
    undo: list[Draft] = []
    redo: list[Draft] = []
    versions: dict[str, str]
    """Each one's rules file, by its name."""
    pinned: str
    saved: str
    """The rules when the user's files were last loaded or saved."""
    digests: list[str]
    """Of those files, at that moment."""


class Project:
    def __init__(self, files: UserFiles, rules: Rules) -> None:
        self.files, self.folder = files, files.folder
        self.on_change: Callable[[], object] = lambda: None
        self.state = _read_state(self.folder / STATE_FILE) or State(
            draft=Draft.of(rules),
            versions={FIRST_VERSION: rules.text},
            pinned=FIRST_VERSION,
            saved=rules.text,
            digests=files.digests(),
        )
        if self.changed_elsewhere() and not self.has_unsaved_edits:
            self.load_files()
        self._update()

    @classmethod
    @contextmanager
    def opened(cls, files: UserFiles) -> Iterator["Project"]:
        """The folder is held, so that two workbenches cannot overwrite each other's work."""
        try:
            rules = files.load()
        except RulesError:  # Stored work opens even if its files hold a formula that has since been refused.
            if (state := _read_state(files.folder / STATE_FILE)) is None or files.changed_since(state.digests):
                raise
            rules = rules_in(state.saved)
        lock = FileLock(files.folder / "lock")
        try:
            with writing(files.folder):
                files.folder.mkdir(exist_ok=True)
                try:
                    lock.acquire(blocking=False)
                except Timeout:
                    raise InputError(f"Another workbench is using {files.folder}; use that one, or stop it.") from None
            yield cls(files, rules)
        finally:
            lock.release()

    @property
    def draft(self) -> Draft:
        return self.state.draft

    @property
    def pinned(self) -> Rules:
        return rules_in(self.state.versions[self.state.pinned])

    @property
    def has_unsaved_edits(self) -> bool:
        return bool(self.draft.faults) or self.draft.rules != rules_in(self.state.saved)

    def sound_rules(self) -> Rules:
        if self.draft.faults:
            raise InputError(f"Correct this first. {self.draft.faults[0]}")
        return self.draft.rules

    def edit(self, draft: Draft) -> None:
        if draft.model_dump() != self.draft.model_dump():
            self._update(draft=draft, undo=[*self.state.undo, self.draft][-MAX_UNDO:], redo=[])

    def undo(self) -> None:
        if earlier := self.state.undo:
            self._update(draft=earlier[-1], undo=earlier[:-1], redo=[*self.state.redo, self.draft])

    def redo(self) -> None:
        if later := self.state.redo:
            self._update(draft=later[-1], redo=later[:-1], undo=[*self.state.undo, self.draft])

    def keep_version(self, name: str) -> None:
        name = " ".join(name.split())
        if not 0 < len(name) <= MAX_NAME:
            raise InputError(f"Give the version a name of 1 to {MAX_NAME} characters.")
        if name in self.state.versions:
            raise InputError(f"There is already a version called “{name}”; choose another name.")
        self._update(versions=self.state.versions | {name: self.sound_rules().text})

    def restore(self, name: str) -> None:
        self.edit(Draft.of(rules_in(self.state.versions[name])))

    def pin(self, name: str) -> None:
        self._update(pinned=name)

    def changed_elsewhere(self) -> list[Path]:
        return self.files.changed_since(self.state.digests)

    def load_files(self) -> None:
        """It is an edit like any other, so it can be undone."""
        digests, rules = self.files.digests(), self.files.load()
        self.edit(Draft.of(rules))
        self._update(saved=rules.text, digests=digests)

    def save(self) -> str:
        rules = self.sound_rules()
        if changed := self.changed_elsewhere():
            raise InputError(
                f"Nothing was saved, because {listed(list(map(str, changed)))} changed outside the workbench. "
                "Download your rules or keep them as a version, and then load the files again."
            )
        said = self.files.save(rules)
        self._update(saved=rules.text, digests=self.files.digests())
        return " ".join(said) or "There is no change to save."

    def stored(self, kind: str, text: str, suffix: str) -> Path:
        """A file in the folder, named for its content. Studies read these, so their commands can be run again."""
        content = text.encode()
        path = self.folder / f"{kind}-{sha256(content).hexdigest()[:10]}{suffix}"
        with writing(path):
            self.folder.mkdir(exist_ok=True)
            write_atomically(path, content)
        return path

    def rules_file(self, rules: Rules) -> Path:
        return self.stored("rules", rules.text, ".toml")

    def _update(self, **changes: object) -> None:
        """Stored first, so that the screen never shows an edit that a restart would lose."""
        state = self.state.model_copy(update=changes)
        with writing(self.folder / STATE_FILE):
            self.folder.mkdir(exist_ok=True)
            write_atomically(self.folder / STATE_FILE, json.dumps(state.model_dump(), indent=1).encode())
        self.state = state
        self.on_change()


def _read_state(path: Path) -> State | None:
    if not path.exists():
        return None
    content = read_bytes(path, MAX_STATE)
    try:
        values = json.loads(content)
        if values["format"] == STATE_FORMAT:
            state = State.model_validate(values)
            for text in state.draft.text, state.saved, state.versions[state.pinned]:
                rules_in(text)
            return state
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged; move it elsewhere, and the workbench starts from your files.") from None
    raise InputError(f"{path} has format {values['format']!r}, and this bigday-sim reads {STATE_FORMAT}; upgrade it.")
