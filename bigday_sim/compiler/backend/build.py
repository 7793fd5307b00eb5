"""From a Python function to an object file with one C entry point."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_type_hints

import llvmlite.binding as llvm
from llvmlite import ir
from numba import config, njit, types
from numba.core import errors
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import overload

from bigday_sim.base.errors import InputError
from bigday_sim.compiler import cpu
from bigday_sim.compiler.backend import addresses, operators  # noqa: F401 - importing them teaches Numba
from bigday_sim.compiler.backend.records import type_of
from bigday_sim.compiler.backend.unoptimised import pipeline
from bigday_sim.compiler.fingerprint import Fingerprint
from bigday_sim.compiler.instructions import ENTRY_POINT, I32, I64
from bigday_sim.compiler.layout import layout_of

OPTIONS = {
    "_nrt": False,  # kernels never allocate
    "error_model": "numpy",
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": pipeline(),
}
HARNESS = Path(__file__).resolve().parents[2]
ALWAYS_PRESENT = ("llvm.", "memset", "memcpy", "memmove")
_registered: dict[Callable[..., Any], str] = {}
"""Each function that Numba has been told of. A user's own has the hash that it had when it was last compiled."""


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is for debugging other programs. A kernel works on raw memory, so it has to be compiled."""
    before, config.DISABLE_JIT = config.DISABLE_JIT, False
    try:
        yield
    finally:
        config.DISABLE_JIT = before


@global_compiler_lock
@_jit_enabled()
def build(function: Callable[..., None], symbol: str) -> tuple[bytes, bool]:
    """The machine code, and whether it calls Numba's run-time helpers."""
    for helper in Fingerprint(function).functions:
        _register(helper)
    hints = [hint for name, hint in get_type_hints(function).items() if name != "return"]
    arguments = tuple(types.int64 if hint is int else type_of(layout_of(hint)) for hint in hints)
    try:
        compiled = njit(arguments, **OPTIONS)(function).overloads[arguments]
    except (errors.NumbaError, errors.UnsupportedBytecodeError) as error:
        raise InputError(_explain(error)) from error

    module = llvm.parse_assembly(str(_wrapper(compiled, symbol)))
    module.link_in(llvm.parse_assembly(compiled.library.get_llvm_str()))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != symbol:
            value.linkage = "internal"
    machine = cpu.target_machine()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    outside = [value.name for value in (*module.functions, *module.global_variables) if value.is_declaration]
    return machine.emit_object(module), not all(name.startswith(ALWAYS_PRESENT) for name in outside)


def load_runtime_helpers() -> None:
    cpu_target.target_context.refresh()


def _register(helper: Callable[..., Any]) -> None:
    digest = "" if (helper.__module__ or "").startswith("bigday_") else Fingerprint(helper).digest
    if helper not in _registered:
        options = OPTIONS | {"forceinline": not hasattr(helper, "out_of_line")}
        overload(helper, jit_options=options, strict=False)(_implemented_by(helper))
    elif _registered[helper] != digest:
        # A notebook has changed something that the helper reads, and Numba would use what it compiled before.
        cpu_target.typing_context.refresh()
        for template in cpu_target.typing_context.resolve_value_type(helper).templates:
            template._impl_cache.clear()  # noqa: SLF001
    _registered[helper] = digest


def _implemented_by(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments, **keywords: function


def _wrapper(compiled: Any, symbol: str) -> ir.Module:
    context, described = compiled.target_context, compiled.fndesc
    module = context.create_module(symbol)
    entry = ir.Function(module, ENTRY_POINT, symbol)
    builder = ir.IRBuilder(entry.append_basic_block())
    values = [
        builder.ptrtoint(value, I64) if kind == types.int64 else value
        for value, kind in zip(entry.args, described.argtypes, strict=False)
    ]
    inner = context.declare_function(module, described)
    status, _ = context.call_conv.call_function(builder, inner, described.restype, described.argtypes, values)
    builder.ret(builder.zext(status.is_error, I32))
    return module


def _explain(error: Exception) -> str:
    """Numba nests one report inside another. The innermost reason and place are the useful ones."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    places = list(re.finditer(r'File "(.+?)", line (\d+):', text))
    place = next(iter(places), None)
    reasons = re.split(r"Failed in nopython mode pipeline.*\n|\w+Error: ", text[: place.start() if place else None])
    lines = [line.strip() for line in reasons[-1].splitlines() if line.strip()]
    reason = " ".join(lines[:2] if lines and lines[0].endswith(":") else lines[:1]).rstrip(".")
    reason = re.sub(r"#[0-9a-f]{12}", "", reason)
    if not reason.endswith("?"):
        reason += "."
    if not place:
        return f"Cannot compile: {reason}"
    own = next((each for each in places if not Path(each[1]).resolve().is_relative_to(HARNESS)), place)
    if own is not place:
        reason += " Check what this line passes to the function that it calls."
    return f"{own[1]}, line {own[2]}, does not compile: {reason}"
