"""The processor that kernels are built for. Numba's environment variables override the host's."""

import os

import llvmlite.binding as llvm


def _host_features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot list them on every system
        return ""


NAME: str = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
FEATURES = os.environ.get("NUMBA_CPU_FEATURES", "" if "NUMBA_CPU_NAME" in os.environ else _host_features())
HAS_AVX2, HAS_AVX512 = (feature in FEATURES.split(",") for feature in ("+avx2", "+avx512bw"))
HAS_NEON = llvm.get_process_triple().startswith(("arm64", "aarch64"))

WIDTH = 32 if HAS_AVX512 else 16
"""Games in a block. No result depends on it."""


def target_machine() -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(
        cpu=NAME, features=FEATURES, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )
