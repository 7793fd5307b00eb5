"""The hash that tells whether code has changed."""

import textwrap
from types import ModuleType

import cloudpickle
import pytest

from bigday_sim import load_rules
from bigday_sim.compiler.fingerprint import Fingerprint
from bigday_sim.core import turn
from bigday_sim.loading.registry import installed_bots

NODE = """
    class Node:
        def __init__(self, after):
            self.after = after
"""
WAYS_TO_HOLD_A_NUMBER = {
    "a cached helper": """
        import functools
        @functools.lru_cache
        def helper():
            return NUMBER
        def bot():
            return helper()
    """,
    "a class's constant": """
        class Prices:
            money = NUMBER
        def bot():
            return Prices.money
    """,
    "a module in a package": """
        package, inner = ModuleType("package"), ModuleType("package.inner")
        package.inner, inner.package, inner.VALUE = inner, package, NUMBER
        def bot():
            return package.inner.package.inner.VALUE
    """,
    "a long chain of objects": """
        chain = NUMBER
        for _ in range(5000):
            chain = Node(chain)
        def bot():
            return chain
    """,
    "a set with objects in it": """
        things = {Node(None), Node(None), frozenset({"a", NUMBER})}
        def bot():
            return things
    """,
    "a table": """
        import pandas
        table = pandas.DataFrame({"price": [NUMBER]})
        def bot():
            return table.price[0]
    """,
    "a closure with a name not yet assigned": """
        def make(value):
            def bot():
                return value or later
            return bot
            later = 0
        bot = make(NUMBER)
    """,
}


@pytest.mark.parametrize("way", WAYS_TO_HOLD_A_NUMBER)
def test_the_hash_changes_with_a_number_and_with_nothing_else(way):
    loaded = [{"__name__": "mine", "ModuleType": ModuleType} for _ in range(3)]
    for names, number in zip(loaded, "112", strict=True):
        exec(textwrap.dedent(NODE) + textwrap.dedent(WAYS_TO_HOLD_A_NUMBER[way]).replace("NUMBER", number), names)
    first, same, other = (Fingerprint(names["bot"]).digest for names in loaded)
    assert first == same != other


@pytest.mark.parametrize("game", ["big-day", "ship-captain-crew", "dice-duel"])
def test_a_bot_keeps_its_hash_on_the_way_to_a_worker_which_so_need_not_compile_it_again(game):
    for bot in installed_bots(load_rules(game=game).game):
        arrived = cloudpickle.loads(cloudpickle.dumps(bot))
        assert Fingerprint(arrived.function).digest == Fingerprint(bot.function).digest, bot.name


def test_an_upgrade_of_our_helpers_recompiles_a_users_bot_but_does_not_count_as_a_change_to_it(monkeypatch):
    names = {"__name__": "mine", "nth_legal": turn.nth_legal}
    exec("def bot(game, rules, mind):\n    return nth_legal(game, 0)", names)
    before = [Fingerprint(names["bot"], own_code).digest for own_code in (False, True)]
    monkeypatch.setattr(turn, "MOVES_PER_WORD", 32)
    assert Fingerprint(names["bot"]).digest != before[0] and Fingerprint(names["bot"], True).digest == before[1]
