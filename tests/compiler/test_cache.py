"""The cache of compiled code, across real processes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import finish, write

SCRIPT = """
    from bigday_sim.compiler.layout import Struct, allocate
    from bigday_sim.compiler.native import native
    from helper import answer

    class Box(Struct):
        value: int

    def kernel(box: Box):
        box.value = answer()

    box = allocate(Box)
    native(kernel)(box)
    print(box["value"][0])
"""


@pytest.fixture(autouse=True)
def script():
    write("script.py", SCRIPT)
    write("helper.py", "SIX = 6\ndef answer():\n    return 7 * SIX\n")


def launch(**changes):
    env = os.environ | {"BIGDAY_SIM_CACHE": "cache", "PYTHONDONTWRITEBYTECODE": "1"} | changes
    env = {name: value for name, value in env.items() if value is not None}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "script.py"], env=env, **pipes)


def answer_and_whether_it_compiled(**changes):
    out, err = finish(launch(**changes))
    return int(out), "Compiling" in err


def test_first_runs_may_compile_at_once_and_a_damaged_cache_is_rebuilt():
    assert [int(finish(process)[0]) for process in [launch() for _ in range(3)]] == [42] * 3
    assert answer_and_whether_it_compiled() == (42, False)
    (file,) = Path("cache").iterdir()
    whole = file.read_bytes()
    for damaged in b"", whole[:-200] + bytes(200):
        file.write_bytes(damaged)
        assert answer_and_whether_it_compiled() == (42, True)
    assert answer_and_whether_it_compiled() == (42, False)


def test_editing_a_callee_or_a_constant_in_another_file_recompiles():
    assert answer_and_whether_it_compiled() == (42, True)
    write("helper.py", "SIX = 6\ndef answer():\n    return 7 + SIX\n")
    assert answer_and_whether_it_compiled() == (13, True)
    write("helper.py", "SIX = 5\ndef answer():\n    return 7 + SIX\n")
    assert answer_and_whether_it_compiled() == (12, True)


@pytest.mark.skipif(sys.platform == "win32", reason="HOME means nothing there")
def test_with_no_usable_home_it_still_runs():
    homeless = dict.fromkeys(["BIGDAY_SIM_CACHE", "XDG_CACHE_HOME"])
    homeless |= {"HOME": os.devnull}
    assert answer_and_whether_it_compiled(**homeless) == (42, True)


def test_kernels_are_compiled_though_numba_is_switched_off():
    assert answer_and_whether_it_compiled(NUMBA_DISABLE_JIT="1") == (42, True)


def test_numbas_own_pipeline_is_used_if_a_private_hook_is_missing():
    renamed = "from bigday_sim.compiler.backend import unoptimised\nunoptimised.HOOKS.append('_renamed')\n"
    write("helper.py", renamed + "del unoptimised.IrOnlyLibrary\ndef answer():\n    return 42\n")
    assert answer_and_whether_it_compiled() == (42, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Numba is always imported there, so that tells nothing")
@pytest.mark.parametrize(
    ("mishap", "compiles_itself"),
    [("", False), ("sys.executable = 'missing'", True), ("batch_kernels.nth_legal = lambda turn, index: index", True)],
    ids=["none", "no interpreter", "other code"],
)
def test_a_spare_core_compiles_ahead_or_else_the_caller_does(mishap, compiles_itself):
    script = f"""
        import sys, joblib
        from bigday_sim.compiler.native import compile_ahead, native
        from bigday_sim.engine import batch_kernels
        joblib.cpu_count = lambda: 2
        {mishap}
        compile_ahead(batch_kernels.find_nth_legal)
        assert native(batch_kernels.find_nth_legal).address
        print(int("numba" in sys.modules))
    """
    write("script.py", script)
    assert answer_and_whether_it_compiled() == (compiles_itself, True)
    assert len(list(Path("cache").iterdir())) == 1
