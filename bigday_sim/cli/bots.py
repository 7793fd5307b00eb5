"""`bigday-sim bots`."""

import textwrap
from typing import Any

from bigday_sim.cli.flags import Json, print_json, rules_of, with_options


@with_options("game", "rules")
def bots(options: Any, as_json: Json = False) -> None:
    """List the bots for a game, and their parameters."""
    from bigday_sim.loading.registry import installed_bots

    found = installed_bots(rules_of(options).game)
    if as_json:
        print_json([{"name": bot.name, "help": bot.help, "parameters": bot.values} for bot in found])
        return
    for bot in found:
        parameters = [
            f"{name}={each.default}" + (f" ({each.range.low:,}..{each.range.high:,})" if each.range else "")
            for name, each in bot.parameters.items()
        ]
        print(bot.name)
        for paragraph in filter(None, [*bot.help.split("\n\n"), ", ".join(parameters).replace(" (", "\xa0(")]):
            wrapped = textwrap.fill(
                " ".join(paragraph.split("\n")), 80, initial_indent="    ", subsequent_indent="    "
            )
            print(wrapped.replace("\xa0", " "))
        print()
    print("Set parameters after the name, as in mcts:sims=1000,margin=0.")
