"""Teaching a learning bot other rules."""

import json
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile
from typing import Unpack

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import read_bytes, user_path, write_atomically, writing
from bigday_sim.loading.registry import BotLike, find_bot, installed_bots
from bigday_sim.runs.identity import code_of_game
from bigday_sim.store.checkpoint import LARGEST_FILE, Checkpoint
from bigday_sim.store.outputs import refuse_an_input
from bigday_sim.studies.common.arguments import Count, PlayerCounts, game_count, player_counts
from bigday_sim.studies.common.study import Options, Study

FIRST_LEARNER = "expert"


def train(
    out: str | PathLike[str] | None = None,
    *,
    bot: BotLike | None = None,
    games: Count | None = None,
    players: PlayerCounts | None = None,
    overwrite: bool = False,
    **options: Unpack[Options],
) -> str:
    """Learn the rules from `games` of self-play at each number of `players`, and write the weights to the
    file `out`. The `bot` is by default `expert`, and the file is named for it. Returns the name of the bot that
    plays with them. A training that was stopped goes on."""
    study = Study("train", options)
    learners = [each.name for each in installed_bots(study.game) if each.trainer]
    if not learners:
        raise InputError(f"{study.game.title} has no bot that can be trained; use mcts, which needs no training.")
    learner = find_bot(bot or (FIRST_LEARNER if FIRST_LEARNER in learners else learners[0]), study.game)
    if not learner.trainer:
        raise InputError(f"--bot {learner.name} cannot be trained; name {' or '.join(learners)}.")
    counts = player_counts(study.game.usual_players if players is None else players, study.game)
    setups, count = (
        [study.rules.for_players(each) for each in counts],
        game_count(learner.trainer.usual_games if games is None else games),
    )
    path = user_path("." if out is None else out)
    path = path if path.suffix else path / f"{learner.name}-weights.json"
    if path.is_dir():
        raise InputError(f"--out {path} is a folder; name a file in it, as in {path / 'weights.json'}.")
    study.note_inputs(learner.values.get("weights") or None)
    refuse_an_input("--out", path, study.inputs)
    if path.exists() and not _holds_weights(path):
        raise InputError(f"--out {path} would overwrite a file that holds no weights; name another file.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists already; name another file with --out, or add --overwrite.")
    if "," in str(path):
        raise InputError(f"--out {path} must have no comma, since it becomes part of a bot's name.")
    with writing(path):  # find out now, not after minutes of training
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()
    about = {
        "bot": learner.label,
        "rules": study.rules.stored_values(),
        "players": counts,
        "games": count,
        "seed": study.seed,
    }
    if code := code_of_game(study.game):
        about["game's code"] = code
    checkpoint = Checkpoint(user_path(f"{path}.checkpoint"), about, overwrite)
    with study.lab.bar("Training", count * len(setups)) as advance:
        weights = learner.trainer.train(learner, setups, count, study.seed, study.jobs, advance, checkpoint)
    with writing(path):
        write_atomically(path, weights)
        checkpoint.remove()
    return learner.using(weights=str(path)).label


def _holds_weights(path: Path) -> bool:
    try:
        keys = json.loads(read_bytes(path, LARGEST_FILE)).keys()
    except (ValueError, AttributeError, RecursionError):
        return False
    return "format" in keys and ("bot" in keys or "networks" in keys)  # expert's weights do not name their bot
