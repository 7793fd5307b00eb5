"""What programs written against the release rely on. The files that these tests read were made by that release."""

import inspect
import json
from hashlib import sha256
from importlib import import_module

import pytest
from typer.main import get_command

from bigday_sim import Batch, load_rules
from bigday_sim.cli.main import app
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import find_bot
from bigday_sim.runs.plan import Plan
from support import DATA


def released(name):
    return json.loads((DATA / "format-1" / f"{name}.json").read_text())


@pytest.mark.parametrize(("name", "was"), released("surface")["names"].items(), ids=lambda each: str(each)[:40])
def test_a_public_name_keeps_its_value_or_its_arguments(name, was):
    module, _, attribute = name.partition(":")
    assert attribute in import_module(module).__all__
    value = getattr(import_module(module), attribute)
    if callable(value) and was:
        assert [argument for argument in inspect.signature(value).parameters if argument in was] == was
    elif not callable(value) and attribute != "__version__":
        assert (list(value[: len(was)]) if isinstance(was, list) else value) == was  # a list may grow at its end


def test_every_command_keeps_its_flags():
    commands = get_command(app).commands
    for name, flags in released("surface")["flags"].items():
        assert set(flags) <= {flag for parameter in commands[name].params for flag in parameter.opts}


@pytest.mark.parametrize("case", released("moves"), ids=lambda case: f"{case['bots'][0]}, {case['rules']}")
def test_the_released_bots_make_the_same_moves(case):
    rules = load_rules(case["rules"] and DATA / case["rules"], case["game"])
    plan = Plan(rules, tuple(find_bot(bot, rules.game) for bot in case["bots"]), case["players"], seed=1)
    traces = plan.play(range(case["games"]), Watch()).traces
    assert sha256(traces.astype("<i2").tobytes()).hexdigest()[:16] == case["checksum"]


def test_a_users_network_gets_the_same_features_in_the_same_order():
    batch = Batch(8, seed=1)
    for _ in range(40):
        batch.step(batch.legal.argmax(axis=1))
    arrays = {name: values.astype(int).tolist() for name, values in batch.observe().arrays.items()}
    assert list(arrays.items()) == list(released("features").items())
