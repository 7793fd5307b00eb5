"""Compiles every built-in kernel into an empty cache, and prints the start of its object file for two other systems.

Run it with NUMBA_CPU_NAME=generic, so that the IR has no x86 instructions in it. The IR is made and optimised once, for
this system, and only LLVM's code generation is repeated. The other systems' code is never linked, loaded or run.
"""

import json
from pathlib import Path

import llvmlite.binding as llvm

from bigday_agents.big_day import planning, prices
from bigday_agents.big_day.adept import choice, goals, position, preparation
from bigday_sim import load_rules
from bigday_sim.compiler.native import native
from bigday_sim.core.bot import entry_point
from bigday_sim.engine import batch_kernels, loop
from bigday_sim.loading import registry

TARGETS = {"arm64-apple-darwin": ("apple-m1", "default"), "x86_64-pc-windows-msvc": ("x86-64", "static")}
starts = {triple: [] for triple in TARGETS}
emit = llvm.TargetMachine.emit_object


def emit_for_each_target(machine, module):
    for triple, (processor, relocation) in TARGETS.items():
        other = llvm.Target.from_triple(triple).create_target_machine(
            processor, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
        )
        copy = module.clone()
        copy.triple, copy.data_layout = triple, str(other.target_data)
        starts[triple].append(emit(other, copy)[:8].hex())
    return emit(machine, module)


llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()
llvm.TargetMachine.emit_object = emit_for_each_target
for game in map(registry.installed_game, registry.game_names()):
    assert load_rules(game=game).for_players(2).code["apply"]
    for bot in registry.installed_bots(game):
        native(entry_point(bot.function, game.mechanics if bot.game else None))
expansion = load_rules().with_more_cards(Path(__file__).parents[1] / "docs/examples/expansion.csv").for_players(2)
assert len(expansion.derived(prices.price_the_sheet, **preparation.TASTES)[1])  # its formulas and goals are traced
for kernel in position.describe, choice.appraise, choice.explore, goals.weigh_goals, planning.plan_move:
    native(kernel)
for kernel in loop.play_blocks, loop.record_standings:
    native(kernel)
for kernel in (
    batch_kernels.accept_moves,
    batch_kernels.describe,
    batch_kernels.find_nth_legal,
    batch_kernels.mark_legal,
):
    native(kernel)
print(json.dumps(starts))
