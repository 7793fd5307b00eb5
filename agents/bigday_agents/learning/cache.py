"""Keeps what has been learned, so that the next run starts at once."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bigday_agents.learning.features import Features
from bigday_agents.learning.weights import BOT, Weights, decode, digest_of, encode
from bigday_sim.base.files import write_atomically
from bigday_sim.core.learning import Lesson
from bigday_sim.present.progress import progress_bar
from bigday_sim.runs.identity import installed_code

if TYPE_CHECKING:
    from bigday_agents.learning.training import Training


class Stage(NamedTuple):
    """One thing to learn."""

    label: str
    games: int
    learn: "Callable[[Training, Any], Weights]"
    """It is given the weights to start from."""
    head_start: Weights | None = None
    """Any other weights that it draws on."""


def learned_once(folder: Path, features: Features, lesson: Lesson, stage: Stage, start: Weights | None) -> Weights:
    """The weights are rounded as in their file, so that it makes no difference whether they were in the cache."""
    players, digests = lesson.setups[0].players, [digest_of(setup.rules) for setup in lesson.setups]
    about = [installed_code(), stage.label, stage.games, digests, players, lesson.attempt]
    used = (encode(features, {players: weights}) for weights in (start, stage.head_start) if weights)
    key = b"".join([repr(about).encode(), *used])
    path = folder / f"weights-{sha256(key).hexdigest()[:32]}.json"
    with suppress(OSError, ValueError, KeyError):
        return decode(features, path.read_bytes())[players]
    from bigday_agents.learning.training import Training

    with progress_bar(f"{BOT} is learning {stage.label} at {players} players", stage.games, lesson.progress) as advance:
        training = Training(features, lesson.setups, stage.games, lesson.attempt, lesson.jobs, advance)
        content = encode(features, {players: stage.learn(training, start)})
    with suppress(OSError):  # with nowhere to write, each run learns again
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    return decode(features, content)[players]
