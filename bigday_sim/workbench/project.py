"""The work that is kept: the draft, its history and its named versions, stored after every change."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import write_atomically, write_durably, writing
from bigday_sim.core.game import Game
from bigday_sim.present.document import listed
from bigday_sim.rules.document import Rules
from bigday_sim.rules.faults import RulesError
from bigday_sim.workbench import deck
from bigday_sim.workbench.draft import Draft
from bigday_sim.workbench.merge import merged
from bigday_sim.workbench.state import State, StoredDraft, read_state
from bigday_sim.workbench.user_files import Saving, UserFiles

STATE_FILE, FIRST_VERSION = "state.json", "Start"
MAX_UNDO, MAX_NAME, MOST_NAMED = 50, 60, 4


class Project:
    draft: Draft
    pinned: Draft

    def __init__(self, files: UserFiles, game: Game, state: State) -> None:
        self.files, self.folder, self.game, self.state = files, files.folder, game, state
        self.on_change: Callable[[], object] = lambda: None
        self.clashes: list[str] = []
        """What has been changed both here and in the user's files. Nothing is saved until the user chooses."""
        self.trouble = ""
        """Why the user's files cannot be read, if they cannot."""
        self._open_drafts()

    @classmethod
    @contextmanager
    def opened(cls, files: UserFiles) -> Iterator["Project"]:
        """The folder is held, so that two workbenches cannot overwrite each other's work."""
        game, folder = files.find_game(), files.folder
        digests, first = files.digests(), None
        if not (folder / STATE_FILE).exists():
            first = files.load(game).stored  # A bad file is refused before anything is written.
        lock = FileLock(folder / "lock")
        try:
            with writing(folder):
                folder.mkdir(exist_ok=True)
                try:
                    lock.acquire(blocking=False)
                except Timeout:
                    raise InputError(f"Another workbench is using {folder}; use that one, or stop it.") from None
            state = read_state(folder / STATE_FILE, game, partial(_on_disk, files, game))
            state = state or _first_state(first or files.load(game).stored, digests)
            project = cls(files, game, state)
            if not first:
                project.follow_files()
            project._update()
            yield project
        finally:
            lock.release()

    @property
    def loaded(self) -> Draft:
        return Draft.opened(self.state.loaded, self.game)

    @property
    def has_unsaved_edits(self) -> bool:
        draft, saved = self.draft, Draft.opened(self.state.saved, self.game)
        return bool(draft.faults) or draft.rules != saved.rules or _own_cells(draft) != _own_cells(saved)

    def sound_draft(self) -> Draft:
        if self.draft.faults:
            raise InputError(f"Correct this first. {self.draft.faults[0]}")
        return self.draft

    def sound_rules(self) -> Rules:
        return self.sound_draft().rules

    def edit(self, draft: Draft) -> None:
        if draft.stored != self.draft.stored:
            self._update(draft=draft.stored, undo=[*self.state.undo, self.state.draft][-MAX_UNDO:], redo=[])

    def undo(self) -> None:
        if earlier := self.state.undo:
            self._update(draft=earlier[-1], undo=earlier[:-1], redo=[*self.state.redo, self.state.draft])

    def redo(self) -> None:
        if later := self.state.redo:
            self._update(draft=later[-1], redo=later[:-1], undo=[*self.state.undo, self.state.draft])

    def version(self, name: str) -> Draft:
        if name not in self.state.versions:
            raise InputError(f"There is no longer a version called “{name}”.")
        return Draft.opened(self.state.versions[name], self.game)

    def keep_version(self, name: str) -> None:
        self._update(versions=self.state.versions | {self._free_name(name): self.sound_draft().stored})

    def rename_version(self, name: str, new_name: str) -> None:
        self.version(name)
        if new_name != name:
            new_name, state = self._free_name(new_name), self.state
            versions = {new_name if each == name else each: version for each, version in state.versions.items()}
            self._update(versions=versions, pinned=new_name if state.pinned == name else state.pinned)

    def delete_version(self, name: str) -> None:
        if name == self.state.pinned:
            raise InputError(f"The verdict is set against “{name}”; pin another version first.")
        self._update(versions={each: version for each, version in self.state.versions.items() if each != name})

    def restore(self, name: str) -> None:
        """The designer's own columns are no part of the rules, so they stay as they are now."""
        version = self.version(name)
        rows = [row.with_cells(own=now.own) if (now := self.draft.row(row.id)) else row for row in version.rows]
        self.edit(replace(version, rows=rows))

    def pin(self, name: str) -> None:
        self.version(name)
        self._update(pinned=name)

    def _free_name(self, name: str) -> str:
        name = " ".join(name.split())
        if not 0 < len(name) <= MAX_NAME:
            raise InputError(f"Give the version a name of 1 to {MAX_NAME} characters.")
        if name in self.state.versions:
            raise InputError(f"There is already a version called “{name}”; choose another name.")
        return name

    def change_game(self, game: Game) -> None:
        """The user's code has changed, and with it perhaps the default options and cards."""
        self.game = game
        self._open_drafts()
        self.follow_files()
        self.on_change()

    def follow_files(self, keeps_mine: bool | None = None) -> None:
        """Take in what has changed in the user's files, as one step of Undo, and keep the edits made here.

        Where both have changed one thing, nothing is done until `keeps_mine` says which wins."""
        try:
            digests = self.files.digests()
            theirs = self._read_files(self.state.loaded.rows, self.draft.rows)
        except InputError as error:
            # Stored work opens even if its files hold a formula that has since been refused.
            is_as_stored = isinstance(error, RulesError) and not self.files.changed_since(self.state.digests)
            self.trouble = "" if is_as_stored else str(error)
            return
        base, self.trouble, self.clashes = self.loaded, "", []
        if (theirs.stored, digests) == (self.state.loaded, self.state.digests):
            return
        draft, clashes = merged(base, self.draft, theirs, bool(keeps_mine))
        if clashes and keeps_mine is None:
            self.clashes = clashes
            return
        saved = merged(base, Draft.opened(self.state.saved, self.game), theirs, keeps_mine=False).draft

        # A note that was edited in the file is no edit of ours, so no Undo may bring the old one back.
        notes = {row.id: _changed_own_cells(base.row(row.id), row) for row in theirs.rows}
        state = self.state.with_drafts(lambda each: each.with_own_cells(notes))
        is_a_step = (draft.rows, draft.fields) != (state.draft.rows, self.draft.fields)
        undo = [*state.undo, state.draft][-MAX_UNDO:] if is_a_step else state.undo
        changes = {"draft": draft.stored, "undo": undo, "saved": saved.stored, "loaded": theirs.stored}
        self._update(**dict(state) | changes | {"digests": digests})

    def _read_files(self, *known: list[deck.Row]) -> Draft:
        """Its cards get their ids from the first of the `known` decks that has their name."""
        found, first_by_id = self.files.load(self.game), dict[str, deck.Row]()
        for row in (row for rows in known for row in rows):
            first_by_id.setdefault(row.id, deck.Row(id=row.id, cells=row.cells))
        return replace(found, rows=deck.identified(found.rows, list(first_by_id.values())))

    def save(self) -> str:
        if self.files.changed_since(self.state.digests):
            self.follow_files()
        if self.trouble:
            raise InputError(f"Nothing was saved. {self.trouble}")
        if self.clashes and self.files.changed_since(self.state.digests):
            raise InputError(
                f"Nothing was saved. {self.clash_in_words()} Choose which to keep, at the top of the page."
            )
        draft, saving = self.sound_draft(), Saving(self.files, dict(self.state.copies))
        saving.run(draft, self.loaded)
        loaded = self._read_files(draft.rows if self.files.hold_the_deck else self.state.loaded.rows)
        self.clashes = []
        self._update(saved=draft.stored, loaded=loaded.stored, digests=self.files.digests(), copies=saving.copies)
        return " ".join(saving.said) or "There is no change to save."

    def clash_in_words(self) -> str:
        files = listed(list(map(str, self.files.changed_since(self.state.digests)))) or "The game's code"
        clashes = listed(self.clashes, MOST_NAMED)
        return f"{files} changed outside the workbench, and disagrees with your edits on {clashes}."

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
        with writing(self.folder):
            self.folder.mkdir(exist_ok=True)
        write_durably(self.folder / STATE_FILE, state.model_dump_json(indent=1).encode())
        before, self.state = self.state, state
        if state.draft is not before.draft:
            self.draft = Draft.opened(state.draft, self.game)
        self.pinned = self.version(state.pinned)
        self.on_change()

    def _open_drafts(self) -> None:
        self.draft = Draft.opened(self.state.draft, self.game)
        self.pinned = self.version(self.state.pinned)


def _on_disk(files: UserFiles, game: Game, digests: list[str]) -> StoredDraft | None:
    with suppress(InputError):
        return None if files.changed_since(digests) else files.load(game).stored
    return None


def _first_state(first: StoredDraft, digests: list[str]) -> State:
    versions = {FIRST_VERSION: first}
    return State(draft=first, versions=versions, pinned=FIRST_VERSION, saved=first, loaded=first, digests=digests)


def _own_cells(draft: Draft) -> list[dict[str, str]]:
    return [{heading: text for heading, text in row.own.items() if text} for row in draft.rows]


def _changed_own_cells(before: deck.Row | None, after: deck.Row) -> dict[str, str]:
    return {heading: text for heading, text in after.own.items() if not before or before.own.get(heading) != text}
