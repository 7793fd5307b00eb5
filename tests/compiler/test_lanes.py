"""Each operator of the compiled lanes against NumPy."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bigday_sim import InputError
from bigday_sim.compiler import lanes
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Floats, Ints, Mask, Short, Struct, Words, allocate, array
from bigday_sim.compiler.native import KernelError, native

ARITHMETIC = ["a + b", "a - b", "a * b", "-a", "min(a, b)", "max(a, b)", "a + 3", "7 - a", "where(m, a, b)", "a + m"]
ORDER = ["a < b", "a <= b", "a > b", "a >= b", "a == b", "a != b"]
INTEGER = ["a // b", "a % b", "a // 7", "a & b", "a | b", "a ^ b", "~a", "a << (b & 63)", "a >> (b & 63)"]
BITS = ["count_bits(a)", "lowest_bit(a | 64)"]
MASKS = ["m & (a > b)", "m | (a > b)", "m ^ (a > b)", "~m", "where(a > b, m, ~m)", "to_bits(m) & 0x7FFF"]
CASES = {
    "ints": [*ARITHMETIC, *ORDER, *INTEGER, *BITS, *MASKS, "abs(a)", "as_floats(a)", "lane_numbers()"],
    "words": [*ARITHMETIC, *ORDER, *INTEGER, *BITS, "as_ints(a)", "as_floats(a)", "in_lane(a, 5)"],
    "floats": [*ARITHMETIC, *ORDER, "a / b", "abs(a)", "as_ints(a)", "a * 0.5", "anywhere(a > 90)"],
}


class Bench(Struct):
    ints: list[Ints] = array(2)
    words: list[Words] = array(2)
    floats: list[Floats] = array(2)
    mask: Mask
    short_table: list[Short] = array(5)
    long_table: list[Short] = array(128)
    ints_out: list[Ints] = array(50)
    words_out: list[Words] = array(50)
    floats_out: list[Floats] = array(50)


def compiled(*lines):
    names = vars(lanes) | {"Bench": Bench, "__name__": "bench"}
    exec("def kernel(bench: Bench):\n    " + "\n    ".join(lines), names)
    return native(names["kernel"])


def fill(bench, rng):
    edges = [0, 1, -1, 2, 15, 16, 32767, -32768, 2**31, 2**32 - 1]
    for kind, dtype in ("ints", np.int16), ("words", np.uint32):
        plain = rng.integers(2**32, size=(2, WIDTH))
        bench[kind] = np.where(rng.random((2, WIDTH)) < 0.4, rng.choice(edges, (2, WIDTH)), plain).astype(dtype)
    bench["floats"], bench["mask"] = rng.normal(0, 50, (2, WIDTH)).round(1), rng.integers(2, size=WIDTH)


@pytest.mark.parametrize("kind", CASES)
def test_operators_agree_with_numpy(kind):
    outs = ["floats_out" if "floats" in kind + case else f"{kind}_out" for case in CASES[kind]]
    stores = (f"bench.{out}[{n}] = {case}" for n, (out, case) in enumerate(zip(outs, CASES[kind], strict=True)))
    kernel = compiled(f"a, b, m = bench.{kind}[0], bench.{kind}[1], bench.mask", *stores)
    bench, rng = allocate(Bench), np.random.default_rng(0)
    for _ in range(50):
        fill(bench, rng)
        kernel(bench)
        a, b = bench[kind][0]
        names = vars(lanes) | {"a": a, "b": b, "m": bench["mask"][0] != 0, "min": np.minimum, "max": np.maximum}
        for number, (out, case) in enumerate(zip(outs, CASES[kind], strict=True)):
            with np.errstate(all="ignore"):
                expected = np.broadcast_to(eval(case, names), WIDTH).astype(bench[out].dtype)
            np.testing.assert_array_equal(bench[out][0, number], expected, err_msg=case)


def test_a_look_up_gives_each_game_its_entry_and_the_last_for_an_index_outside():
    kernel = compiled(
        "bench.ints_out[0] = bench.short_table[bench.ints[0]]",
        "bench.ints_out[1] = bench.long_table[bench.ints[0]]",
        "bench.words_out[0] = as_words(bench.ints[0])",
    )
    bench, rng = allocate(Bench), np.random.default_rng(0)
    bench["short_table"], bench["long_table"] = np.arange(5) - 9, rng.integers(-999, 999, 128)
    for indices in rng.integers(-20, 150, (40, WIDTH)), rng.integers(0, 6, (5, WIDTH)):
        for index in indices:
            bench["ints"][0, 0] = index
            kernel(bench)
            for out, table in enumerate((bench["short_table"][0], bench["long_table"][0])):
                inside = (index >= 0) & (index < len(table))
                assert (bench["ints_out"][0, out] == table[np.where(inside, index, -1)]).all()
            assert (bench["words_out"][0, 0].astype(np.int32) == index).all()


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("bench.ints_out[0] = bench.ints[0] + 40000", "does not fit"),
        ("bench.ints_out[0] = bench.floats[0]", "convert them first"),
        ("bench.ints_out[0] = 1 if bench.ints[0] > 0 else 2", "use where"),
        ("bench.ints_out[0] = bench.words[bench.ints[0]]", "only an array of Short"),
        ("bench.ints_out[0] = bench.maks", "did you mean 'mask'"),
    ],
)
def test_what_would_go_wrong_silently_does_not_compile(line, reason):
    with pytest.raises(InputError, match=reason):
        compiled(line)


def test_an_index_outside_an_array_is_an_error():
    bench = allocate(Bench)
    bench["short_table"] = 50
    with pytest.raises(KernelError):
        compiled("bench.ints_out[bench.short_table[0]] = 1")(bench)


def test_apple_silicon_reads_tables_by_shuffles_and_not_lane_by_lane():
    command = [sys.executable, Path(__file__).with_name("neon_look_up.py")]
    env = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    instructions = re.findall(r"^\t(\w[\w.]*)", subprocess.check_output(command, env=env, text=True), re.MULTILINE)
    assert 4 <= sum(each.startswith("tbl") for each in instructions) <= 12  # two for each page of 32 entries
    assert not {"ldrh", "ld1.h", "umov.h"} & set(instructions)
