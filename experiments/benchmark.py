"""Speed, start-up and memory, beside the C yardstick, and beside OpenSpiel and Pgx where they are installed.

The machine's speed drifts, so each contender is timed right after its baseline, several times over, and
the ratio is the median of those pairs. A whole run takes about half an hour, and writes results/speed.png.
"""

import argparse
import re
import subprocess
import sys
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from joblib import cpu_count

from bench import from_shell as shell
from bench import in_process as ours
from bench.bots import first_move, random_in_numpy
from bench.in_process import games_a_second as games
from bench.in_process import moves_a_second as moves
from bench.peers import CARD_GAMES
from bigday_sim import analyse, load_rules
from bigday_sim.compiler import cpu
from bigday_sim.present.style import as_png, new_figure
from findings import expanded
from yardstick import run as yardstick

ROOT = Path(__file__).parents[1]
PLAIN_BOT = f"{ROOT / 'experiments/bench/bots.py'}:first_move"
HARBOUR, HARBOUR_LESSON = ROOT / "tests/data/games/harbour.py", 4000
WITH_EXPERT = ["expert", "greedy-money", "chapel-rusher", "service-hoarder"]
AVX2: dict[str, Any] = {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "+avx2"}
VARIANTS: list[tuple[str, Any]] = [
    ("options.draft", "snake"),
    ("options.first_player", "same"),
    ("options.first_player", "last_place"),
]
VARIANTS += [("options.ending", "end_of_round"), ("options.ending", "equal_turns"), ("options.start_rerolls", 1)]
VARIANTS += [("options.start_points", 2), ("dice.green", [2, 2, 3, 3, 4, 4])]
MEASURES = "cake", "dress", "photo", "food", "dj", "invite", "guests", "bridesmaids", "money", "total_money"
Meter = Callable[[], float]


class Case(NamedTuple):
    name: str
    unit: str
    measure: Meter
    against: str = ""
    baseline: Meter | None = None
    target: str = ""


def example(name: str) -> str:
    return f"{ROOT / 'docs/examples' / name}.py:{name}"


def c_rate(program: str, bots: list[str], rate: str) -> tuple[str, Meter]:
    rules = tomllib.loads(yardstick.DEFAULT_RULES.read_text())
    return "C", lambda: yardstick.play(program, rules, bots, 100_000)[f"{rate}_per_second"]


def against_c(program: str) -> list[Case]:
    in_c, four_random = partial(c_rate, program), ["random"] * 4
    c_games, c_moves = (in_c(list(yardstick.TASTES)[:4], rate) for rate in ("games", "decisions"))
    c_random_games, c_random_moves = (in_c(four_random, rate) for rate in ("games", "decisions"))
    return [
        Case("four heuristics", "games/s", partial(games, games="1M"), *c_games, "13"),
        Case("four heuristics", "moves/s", partial(moves, games="1M"), *c_moves),
        Case("four `random`", "games/s", partial(games, four_random, games="1M"), *c_random_games, "7.5"),
        Case("four `random`", "moves/s", partial(moves, four_random, games="1M"), *c_random_moves),
        Case("`mcts`", "playouts/s", partial(ours.playouts_a_second, 96), *c_games, "8"),
        Case("`expert` and three heuristics", "games/s", partial(games, WITH_EXPERT, games="20k"), *c_games, "0.1"),
        Case("four heuristics, all cores", "games/s", partial(games, games="2M", jobs=None), *c_games),
        Case(
            "four `random`, all cores", "games/s", partial(games, four_random, games="2M", jobs=None), *c_random_games
        ),
        Case("`mcts`, all cores", "playouts/s", partial(ours.playouts_a_second, 192, None), *c_games),
        *for_each_build("four heuristics", c_games, "--games", "600k", avx2_target="6.5"),
        *for_each_build("four `random`", c_random_games, *four_random, "--games", "600k", avx2_target="4.5"),
    ]


def for_each_build(name: str, against: tuple[str, Meter], *words: object, avx2_target: str = "") -> list[Case]:
    """From the shell, for the builds that this machine can run besides its own."""
    rate, cases = partial(shell.games_a_second, *words, "--jobs", 1), []
    if cpu.HAS_AVX512:
        cases.append(Case(f"{name}, built for AVX2", "games/s", partial(rate, **AVX2), *against, avx2_target))
    if cpu.HAS_AVX2:
        cases.append(Case(f"{name}, built for no AVX", "games/s", partial(rate, NUMBA_CPU_NAME="generic"), *against))
    return cases


def with_adept(program: str) -> list[Case]:
    in_c, adepts = c_rate(program, list(yardstick.TASTES)[:4], "games"), partial(games, "adept", players=4)
    words = "adept", "--players", 4, "--games"
    return [
        Case(
            "four `adept`, with the expansion",
            "games/s",
            partial(adepts, games="200k", rules=expanded()),
            *in_c,
            "see against_release.py",
        ),
        *for_each_build("four `adept`, with the expansion", in_c, *words, "80k", *expanded().flags()),
        Case("four `adept`", "games/s", partial(adepts, games="400k"), *in_c, "3"),
        *for_each_build("four `adept`", in_c, *words, "200k", avx2_target="1.5"),
        Case("four `expert`", "games/s", partial(games, "expert", players=4, games="5k"), *in_c),
        Case(
            "`adept` learning the expansion, all cores",
            "s",
            partial(ours.seconds_to_adapt, rules=expanded()),
            target="30",
        ),
    ]


def with_formulas(program: str) -> list[Case]:
    in_c, name = c_rate(program, list(yardstick.TASTES)[:4], "games"), "four heuristics, with the expansion"
    abilities = load_rules().with_more_cards(ROOT / "docs/examples/abilities.csv")
    return [
        Case(name, "games/s", partial(games, games="400k", rules=expanded()), *in_c, "1"),
        *for_each_build(name, in_c, *expanded().flags(), "--games", "200k", avx2_target="1"),
        Case(
            "four heuristics, with sixteen abilities", "games/s", partial(games, games="100k", rules=abilities), *in_c
        ),
    ]


def variants() -> list[Case]:
    usual = partial(games, games="600k")
    return [
        Case(f"variant `{key} = {value}`", "games/s", partial(usual, changes={key: value}), "the default", usual)
        for key, value in VARIANTS
    ]


def deck_builder() -> list[Case]:
    harbour: dict[str, Any] = {"game": f"{HARBOUR}:harbour", "players": 2}
    learner = f"adept:learn={HARBOUR_LESSON}"
    learning = partial(ours.seconds_to_adapt, learner, **harbour)
    return [
        Case("Harbour, two compiled bots", "games/s", partial(games, f"{HARBOUR}:money", games="20k", **harbour)),
        Case(f"Harbour, `adept` learning from {HARBOUR_LESSON:,} games, all cores", "s", learning),
        Case("Harbour, two `adept`", "games/s", partial(games, learner, games="2k", **harbour)),
    ]


def verdicts() -> list[Case]:
    def deck(size: int, check: bool) -> Meter:
        cards = [{"name": f"Card {n}", "measure": MEASURES[n % len(MEASURES)]} for n in range(size)]
        return partial(ours.seconds_for_verdict, cards=cards, check=check)

    jackpot = partial(ours.seconds_for_verdict, add={"name": "Jackpot", "measure": "guests", "points": 30})
    return [
        Case("verdict on a broken card, with its fixes, all cores", "s", jackpot, target="60"),
        Case("`analyse`, all cores", "s", partial(ours.seconds_for, lambda: analyse(progress=False)), target="60"),
        Case("verdict on 100 cards, `--no-check`", "s", deck(100, False), "10 cards", deck(10, False), "under 15"),
        Case("verdict on 100 cards, in full", "s", deck(100, True), "10 cards", deck(10, True), "under 15"),
    ]


def against_peers(python: str) -> list[Case]:
    def peer(name: str, module: str, label: str) -> tuple[str, Meter | None]:
        if subprocess.run([python, "-c", f"import {module}"], capture_output=True).returncode:
            return f"{label}: not installed", None
        return label, lambda: float(subprocess.check_output([python, ROOT / "experiments/bench/peers.py", name]))

    pgx, spiel = peer("pgx", "pgx", "Pgx's 2048"), peer("pig", "pyspiel", "OpenSpiel's Pig")
    return [
        Case("batch API, `nth_legal`", "moves/s", partial(ours.batch_moves_a_second, False), *pgx, "5"),
        Case("batch API, `legal` masks", "moves/s", partial(ours.batch_moves_a_second, True), *pgx),
        Case("Pig, two `random`", "moves/s", partial(moves, "random", game=example("pig"), games="100k"), *spiel, "3"),
        *(
            Case(
                f"{name}, two `random`",
                "games/s",
                partial(games, "random", game=example(name), games="8M"),
                *peer(name, "pyspiel", "OpenSpiel's"),
                "10",
            )
            for name in CARD_GAMES
        ),
    ]


def against_ourselves() -> list[Case]:
    cores = cpu_count()

    def scaling(name: str, count: int, *bots: str) -> Case:
        together = partial(shell.games_a_second, *bots, "--games", count * cores)
        apart = partial(shell.games_a_second, *bots, "--games", count, "--jobs", 1, copies=cores)
        return Case(f"{cores} cores, {name}", "games/s", together, f"{cores} one-core runs", apart, "0.9")

    def storing(name: str, jobs: int | None) -> Case:
        stored = partial(ours.stored_games_a_second, games="10M", jobs=jobs)
        return Case(name, "games/s", stored, "no `--out`", partial(games, games="3M", jobs=jobs), "0.7")

    three_million = partial(ours.seconds_for, partial(games, games="3M"))
    return [
        storing("10M games with `--out`", 1),
        storing("10M games with `--out`, all cores", None),
        scaling("four heuristics", 3_000_000),
        scaling("`mcts` at the table", 800, "mcts", *WITH_EXPERT[1:]),
        scaling("a Python bot at the table", 60_000, PLAIN_BOT, *WITH_EXPERT[1:]),
        Case("`balance --no-check`", "s", ours.seconds_for_balance, "3M games", three_million, "under 1"),
    ]


def alone() -> list[Case]:
    return [
        Case("NumPy bot in all seats", "moves/s", partial(moves, random_in_numpy, players=4, games="10k")),
        Case("Python bot in all seats", "moves/s", partial(moves, first_move, games=3000), target="100,000"),
        Case("Ship, Captain and Crew", "games/s", partial(games, game="ship-captain-crew", players=4, games="1M")),
        Case("Dice Duel", "games/s", partial(games, game="dice-duel", games="50k")),
        Case("Pig", "games/s", partial(games, "random", game=example("pig"), games="100k")),
        Case(
            "statistics and Python", "% of the time", lambda: 100 * ours.share_outside_kernels(2_000_000), target="10"
        ),
        Case("1,000 games from the shell", "s", shell.seconds_for_1000_games, target="1.5"),
        Case("the same, compiling first", "s", shell.seconds_for_the_first_run, target="8"),
        Case("answering Ctrl-C in a search", "s", shell.seconds_to_answer_ctrl_c, target="1"),
    ]


def short(value: float) -> str:
    return f"{value / 1e6:.3g}M" if value >= 999_500 else f"{value / 1e3:.3g}k" if value >= 999.5 else f"{value:.3g}"


def with_range(values: list[float]) -> str:
    return f"{short(median(values))} ({short(min(values))}–{short(max(values))})" if values else ""


def run(case: Case, repeats: int) -> list[float]:
    """Print the case's row, and return its ratios."""
    pairs = [(case.baseline and case.baseline(), case.measure()) for _ in range(repeats)]
    ratios = [measured / baseline for baseline, measured in pairs if baseline]
    cells = [case.name, f"{with_range([measured for _, measured in pairs])} {case.unit}"]
    print("|", " | ".join([*cells, case.against, with_range(ratios), case.target]), "|", flush=True)
    return ratios


def print_large_runs() -> None:
    print("\n| games, with `--out` | seconds | peak memory, MB | bytes a game |\n|---|---|---|---|")
    for count in 2_000_000, 20_000_000, 100_000_000:
        print("|", " | ".join(map(short, (count, *shell.large_run(count)))), "|", flush=True)


def plot(ratios: dict[str, list[float]], repeats: int) -> bytes:
    footnote = f"Median and range of {repeats} pairs, on one core of {cpu.NAME}. Pgx plays another game."
    figure, (axes,) = new_figure("How many times faster", footnote, (7.5, 1.3 + 0.42 * len(ratios)))
    for row, values in enumerate(ratios.values()):
        middle = median(values)
        axes.barh(row, middle, 0.65, xerr=[[middle - min(values)], [max(values) - middle]], color="#0072B2")
        axes.annotate(f"{middle:.1f}×", (max(values), row), (5, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(ratios)), list(ratios))
    axes.axvline(1, color="#222222", linestyle=":")
    axes.margins(x=0.12)
    axes.invert_yaxis()
    return as_png(figure)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="TEXT", help="just the rows whose name matches this pattern")
    parser.add_argument("--plot", action="store_true", help="write results/speed.png, even with --only")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--peers", default=sys.executable, metavar="PYTHON", help="one that has open_spiel and pgx")
    flags, plotted = parser.parse_args(), {}
    print(f"{cpu.NAME}, {cpu_count()} cores, {cpu.WIDTH} lanes; median and range of {flags.repeats}, seed 0\n")
    print("| what | measured | against | ratio | target |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        program = yardstick.build(yardstick.HERE / "yardstick.c", folder)
        rivals = with_adept(program) + with_formulas(program) + against_c(program) + against_peers(flags.peers)
        for case in (*rivals, *variants(), *deck_builder(), *verdicts(), *against_ourselves(), *alone()):
            ratios = run(case, flags.repeats) if re.search(flags.only, case.name) else []
            if ratios and case in rivals and case.against and case.target and case.baseline and "AVX2" not in case.name:
                plotted[f"{case.name.replace('`', '')}\n{case.unit} against {case.against}"] = ratios
    if re.search(flags.only, "memory"):
        print_large_runs()
    if flags.plot or not flags.only:
        (ROOT / "results/speed.png").write_bytes(plot(plotted, flags.repeats))


if __name__ == "__main__":
    main()
