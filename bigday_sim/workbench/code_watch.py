"""Noticing that a user's game has been edited."""

from contextlib import suppress

from bigday_sim.base.errors import InputError
from bigday_sim.core.game import Game
from bigday_sim.workbench.user_files import UserFiles


class CodeWatch:
    """It watches the game's file, and the modules beside it."""

    def __init__(self, files: UserFiles) -> None:
        self._files, self._seen = files, self._times(files)
        self.error = ""
        """Why the file as it now stands cannot be loaded. The game stays as it last loaded."""

    def changed_game(self) -> Game | None:
        before, self._seen = self._seen, self._times(self._files)
        if self._seen == before:
            return None
        try:
            game, self.error = self._files.find_game(), ""
        except InputError as error:
            self.error = str(error)
            return None
        return game

    @staticmethod
    def _times(files: UserFiles) -> dict[str, int]:
        times = {}
        for file in files.code.parent.glob("*.py") if files.code else ():
            with suppress(OSError):  # An editor may be replacing it.
                times[file.name] = file.stat().st_mtime_ns
        return times
