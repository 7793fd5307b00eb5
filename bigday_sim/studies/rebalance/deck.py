"""From a pile of ideas to a sound deck."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import write_atomically, writing
from bigday_sim.compiler.native import cache_folder
from bigday_sim.present.progress import announce
from bigday_sim.store.manifest import Manifest
from bigday_sim.store.sums import Sums
from bigday_sim.studies.common.study import Options, Out, Study
from bigday_sim.studies.mending.draft import Draft
from bigday_sim.studies.mending.search import Outcome, Search
from bigday_sim.studies.mending.words import so_far
from bigday_sim.studies.rebalance.deck_result import MendedDeck
from bigday_sim.studies.verdict.arguments import Arguments, open_case
from bigday_sim.studies.verdict.panel import seat_panels

BEST_SO_FAR = "best-so-far.toml"


def mend_deck(given: Arguments, locks: list[str], out: Out, options: Options) -> MendedDeck:
    case = open_case("rebalance", given, options)
    study = case.study
    if not study.game.probes.remedies:
        raise InputError(f"Say what may change in {study.game.title}: give --vary and --aim.")
    start = Draft.of(case.request.whole(), locks)
    request = replace(case.request, rules=start.rules, new_cards=[])
    manifest = case.manifest(
        (word for lock in locks for word in ("--lock", lock)), lock=locks, thresholds=request.thresholds
    )

    def show(best: Outcome) -> None:
        announce(so_far(best.mending), study.progress)
        if study.folder:
            with writing(study.folder.path):
                write_atomically(study.folder.path / BEST_SO_FAR, best.rules.text.encode())

    with study.running(manifest, out), _resumable(study, manifest):
        search = Search(study.lab, request, start, show)
        panels = seat_panels(study.lab.teacher, request)
        before = search.first_verdict(panels)
        mended = search.run(panels, before)
        result = MendedDeck(manifest, before, mended, [options.get("cards"), *given.sources])
        if study.folder:
            result.save_files(study.folder.path)
            (study.folder.path / BEST_SO_FAR).unlink(missing_ok=True)
        return study.finish(result)


@contextmanager
def _resumable(study: Study, manifest: Manifest) -> Iterator[None]:
    """With no folder of its own, a search keeps its sums in the cache until it ends, so that it too can be resumed."""
    if study.folder:
        yield
        return
    name = sha256(json.dumps([manifest.command, manifest.request]).encode()).hexdigest()[:16]
    sums = study.lab.sums = Sums(cache_folder() / "unfinished" / f"{name}.sqlite", cache_folder())
    with writing(sums.file):
        sums.file.parent.mkdir(parents=True, exist_ok=True)
        sums.make_writable()
    yield
    sums.file.unlink(missing_ok=True)
