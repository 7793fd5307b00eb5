"""Does `rebalance` finish a deck, and how long does it take?

Each deck is mended with no learned weights in the cache. `balance` then judges the result on a seed that the search
never saw. The new rules go to results/checks/.
"""

import argparse
import time
from typing import Any

from bench.in_process import no_weights_cached
from bigday_sim import balance, rebalance
from findings import EXPANSION, RESULTS, SEED

DATA = RESULTS.parent / "tests/data"
EVERY_SIZE = {"players": range(2, 6)}
HARBOUR = {"game": f"{DATA / 'games/harbour.py'}:harbour", "players": 2}
DECKS: dict[str, tuple[Any, dict[str, Any]]] = {
    "default": ((), EVERY_SIZE),
    "expansion": (EXPANSION, EVERY_SIZE),
    "twelve": (DATA / "verdicts/twelve.csv", EVERY_SIZE),
    "kraken": (DATA / "games/kraken.csv", HARBOUR),
}


def mend_and_check(name: str) -> None:
    new_cards, options = DECKS[name]
    with no_weights_cached():
        started = time.perf_counter()
        mended = rebalance(add=new_cards, **options)
        seconds = time.perf_counter() - started
        mended.rules.save(RESULTS / f"checks/{name}.toml")
        print(f"{mended}\n{name}: {seconds:.0f} seconds, met: {mended.met}, unmended: {mended.unmended}", flush=True)
        check = balance(rules=mended.rules, fixes=False, seed=SEED, **options)
    print(*check.verdict, f"{name}: sound on seed {SEED}: {check.sound}", sep="\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="*", metavar="DECK", help=f"by default, all of {', '.join(DECKS)}")
    for deck in parser.parse_args().decks or DECKS:
        mend_and_check(deck)
