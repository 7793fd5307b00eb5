"""Takes a course for a study or for `train`: it says how learning goes, and keeps what was learned."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from bigday_agents.any_game.course import MOST_SECONDS, Course
from bigday_agents.any_game.inputs import Inputs
from bigday_agents.any_game.matches import standings
from bigday_agents.any_game.player import UNTIL_IT_STOPS_GAINING, SeatedPlayer
from bigday_agents.any_game.weights import Weights, decode, encode
from bigday_agents.learning.weights import digest_of
from bigday_agents.random import random
from bigday_sim.base.files import write_atomically
from bigday_sim.compiler.fingerprint import Fingerprint
from bigday_sim.compiler.native import cache_folder
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Setup
from bigday_sim.core.learning import Lesson
from bigday_sim.present.progress import Advance, announce, progress_bar
from bigday_sim.runs.identity import code_of_bot
from bigday_sim.store.checkpoint import Checkpoint

SECONDS_FOR_A_LINE, SECONDS_FOR_A_CHECKPOINT = 15, 5
FOR_A_RIVAL = 0.02
"""The time spent on measuring it against each rival, as a share of that spent on learning."""


def learned_once(bot: Bot, lesson: Lesson, start: Weights | None) -> bytes:
    """The content of a file of weights, from the cache if it is there."""
    by_digest = {digest_of(setup.rules): setup for setup in lesson.setups}
    setups = [by_digest[digest] for digest in sorted(by_digest)]
    game, players = setups[0].game.name, setups[0].players
    path = cache_folder() / f"weights-{cache_key(bot, setups, lesson.attempt, start)}.json"
    with suppress(OSError, ValueError):
        content = path.read_bytes()
        decode(game, content)
        return content
    content = encode(game, {players: _learn(bot, lesson, setups, start)})
    with suppress(OSError):  # With nowhere to write, each run learns again.
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    return content


def trained(
    setup: Setup,
    games: int,
    seed: int,
    start: Weights | None,
    teacher: Bot | None,
    advance: Advance,
    checkpoint: Checkpoint,
) -> Weights:
    course, section = Course([setup], games, seed, start, teacher), f"{setup.players}.course."
    course.restore(checkpoint.section(section))
    told, saved = min(course.progress.games, games), course.progress.seconds
    advance(told, False)

    def after_a_round() -> None:
        nonlocal told
        done = min(course.progress.games, games)
        advance(done - told, True)
        told = done

    def may_be_saved() -> None:
        nonlocal saved
        if course.progress.seconds > saved + SECONDS_FOR_A_CHECKPOINT or course.progress.games >= games:
            checkpoint.save({section + name: each for name, each in course.state().items()})
            saved = course.progress.seconds

    return course.run(after_a_round, may_be_saved)


def _learn(bot: Bot, lesson: Lesson, setups: Sequence[Setup], start: Weights | None) -> Weights:
    games = None if bot.values["learn"] == UNTIL_IT_STOPS_GAINING else int(bot.values["learn"])
    players = setups[0].players
    label = f"adept is learning these rules at {players} {'player' if players == 1 else 'players'}"
    speaks = lesson.progress and not lesson.attempt  # The other attempts go on beside the first.
    if not games:
        announce(f"{label}. That takes up to {round(MOST_SECONDS / 60)} minutes, and is kept.", speaks)
    course, told, lines = Course(setups, games, lesson.attempt, start, bot.helper), 0, 0

    with progress_bar(label, 100, lesson.progress) as advance:

        def after_a_round() -> None:
            nonlocal told, lines
            done = min(int(100 * course.share_done), 100)
            advance(done - told, True)
            told = done
            if course.progress.seconds > (lines + 1) * SECONDS_FOR_A_LINE:
                lines += 1
                announce(f"{label}: {course.progress.games:,} games, {done}% of the most it will do.", speaks)

        weights = course.run(after_a_round)
    if speaks:
        _say_how_it_did(lesson, weights, course)
    return weights


def _say_how_it_did(lesson: Lesson, weights: Weights, course: Course) -> None:
    setup = lesson.setups[0]
    inputs = Inputs(weights.encoding, [setup])
    learned = SeatedPlayer(setup, inputs, weights.tables(inputs), weights.manner).as_bot()
    rivals = {rival.label: rival for rival in (random, *lesson.rivals)}
    sentences = standings(setup, learned, list(rivals.values()), FOR_A_RIVAL * course.progress.seconds)
    announce(" ".join([f"adept has learned from {course.progress.games:,} games.", *sentences]), True)


def cache_key(bot: Bot, setups: Sequence[Setup], attempt: int, start: Weights | None) -> str:
    game, players, teacher = setups[0].game, setups[0].players, bot.helper
    kernels = game.mechanics.start, game.mechanics.draw, game.mechanics.apply, game.mechanics.judge
    about = [
        _own_code(),
        [game.name, repr(game.definition[-1:]), [Fingerprint(kernel).digest for kernel in kernels]],
        [digest_of(setup.rules) for setup in setups],
        [players, bot.values["learn"], attempt],
        teacher and [teacher.label, code_of_bot(teacher), teacher.learned],
    ]
    return sha256(repr(about).encode() + encode(game.name, {players: start} if start else {})).hexdigest()[:32]


@cache
def _own_code() -> str:
    return sha256(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))).hexdigest()
