"""Makes Numba stop at LLVM's IR.

Left alone, it optimises every helper and makes machine code for it, again at each level of calls. `build`
needs only the IR, and optimises the whole kernel once, in half the time or less.
"""

from types import SimpleNamespace
from typing import Any

from numba.core import codegen
from numba.core.compiler import Compiler

StockLibrary: Any = getattr(codegen, "JITCodeLibrary", object)
HOOKS = ["_optimize_final_module", "_finalize_final_module", "_finalize_dynamic_globals", "_ensure_finalized"]
HOOKS += ["_optimize_functions"]


class IrOnlyLibrary(StockLibrary):
    codegen = SimpleNamespace(set_env=lambda name, env: None)  # there is no machine code to tell of its globals

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._final_module.data_layout

    def _optimize_final_module(self) -> None:
        """`build` does it."""

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()  # Numba relies on this call to link the helpers in
        return 0


class IrOnlyCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = IrOnlyLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def pipeline() -> Any:
    """The hooks are private to Numba. Without them its own pipeline gives the same results, more slowly."""
    return IrOnlyCompiler if all(hasattr(StockLibrary, hook) for hook in HOOKS) else Compiler
