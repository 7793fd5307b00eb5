import json
import os
import subprocess
import sys
import sysconfig
import venv
import warnings
from pathlib import Path

import pytest

from bigday_sim import tournament
from bigday_sim.compiler import cpu
from findings import expanded
from support import ROOT, findings, finish, start


def test_help_imports_nothing_heavy():
    _, imports = finish(start("tournament --help", env={"PYTHONPROFILEIMPORTTIME": "1"}))
    imported = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in imported and not imported & {"numba", "llvmlite", "numpy", "pandas", "matplotlib"}


def test_the_wheel_runs_outside_the_checkout_read_only_and_with_no_home(tmp_path):
    def python(*words, program=sys.executable, **more):
        return subprocess.run([program, *words], check=True, capture_output=True, text=True, **more).stdout

    python("-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", ROOT)
    venv.create("fresh")
    places = {"base": tmp_path / "fresh", "platbase": tmp_path / "fresh"}
    site, scripts = (Path(sysconfig.get_path(name, "venv", places)) for name in ("purelib", "scripts"))
    python("-m", "pip", "--python", scripts / "python", "install", "--no-deps", "--no-index", *Path("dist").iterdir())
    # The libraries are borrowed as plain folders, which does not bring the editable checkout along.
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    where = python("-c", "import bigday_agents; print(bigday_agents.__file__)", program=scripts / "python")
    assert where.startswith(str(site))

    installed = sorted(site.rglob("*"))
    homeless = os.environ | {"HOME": os.devnull, "PYTHONDONTWRITEBYTECODE": "1", "TMPDIR": str(tmp_path)}
    line = ["tournament", "expert", "adept", "--games", "100", "--out", "run", "--json"]
    facts = json.loads(python(*line, program=scripts / "bigday-sim", env=homeless))
    assert findings(facts) == findings(tournament("expert", "adept", games=100))
    assert Path("run/report.html").exists() and sorted(site.rglob("*")) == installed


@pytest.fixture(scope="module")
def plain_build(tmp_path_factory):
    """Every kernel, built once for a processor with no AVX: the settings that find it, and what the build printed."""
    env = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "BIGDAY_SIM_CACHE": str(tmp_path_factory.mktemp("plain")),
    }
    build = subprocess.run([sys.executable, ROOT / "tests/cross_build.py"], env=os.environ | env, capture_output=True)
    assert build.returncode == 0, build.stderr
    return env, json.loads(build.stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="there, the other tests build and run them")
def test_every_kernel_becomes_machine_code_for_arm64_macos_and_x64_windows(plain_build):
    env, starts = plain_build
    kernels = len(list(Path(env["BIGDAY_SIM_CACHE"]).iterdir()))
    modules = len(starts["arm64-apple-darwin"])  # traced formulas and goals are not among the files
    assert modules > kernels >= 30 and starts["arm64-apple-darwin"] == ["cffaedfe0c000001"] * modules  # Mach-O, arm64
    assert [start[:4] for start in starts["x86_64-pc-windows-msvc"]] == ["6486"] * modules  # COFF for x64


@pytest.mark.skipif("x86" not in sysconfig.get_platform(), reason="it names x86 processors")
@pytest.mark.parametrize("features", ["", "+avx2"], ids=["no AVX", "AVX2"])
def test_results_are_identical_when_built_for_an_older_processor(features, request):
    if features and not cpu.HAS_AVX512:
        pytest.skip("AVX2 is no older than this processor")
    bots = ["balanced", "random", "adept:learn=0"] + ["mcts:sims=40", "expert"] * (not features)
    env = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
    env |= {} if features else request.getfixturevalue("plain_build")[0]
    rules = expanded().changed({"cards.Cake.copies": 40, "options.first_player": "last_place"})
    rules.save("rules.toml")
    games = 6000 if features else 300  # enough for blocks to be merged, unless a bot is slow
    line = f"tournament {' '.join(bots)} --games {games} --rules rules.toml --json"
    with warnings.catch_warnings(action="ignore"):
        here = tournament(bots, games=games, rules="rules.toml")
    assert findings(json.loads(finish(start(line, env=env))[0])) == findings(here)
