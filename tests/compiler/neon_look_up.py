"""Prints the assembly of two look-ups for Apple silicon. Run it with NUMBA_CPU_NAME=generic."""

import llvmlite.binding as llvm

from bigday_sim.compiler import cpu
from bigday_sim.compiler.layout import Ints, Short, Struct, array


class Tables(Struct):
    indices: Ints
    found: list[Ints] = array(2)
    short: list[Short] = array(32)
    long: list[Short] = array(128)


def kernel(tables: Tables) -> None:
    tables.found[0], tables.found[1] = tables.short[tables.indices], tables.long[tables.indices]


def assembly_for_apple(_, module):
    machine = llvm.Target.from_triple("arm64-apple-darwin").create_target_machine("apple-m1", opt=3)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    return machine.emit_assembly(module)


if __name__ == "__main__":
    cpu.HAS_NEON = True
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.TargetMachine.emit_object = assembly_for_apple
    from bigday_sim.compiler.backend.build import build

    print(build(kernel, "kernel")[0])
