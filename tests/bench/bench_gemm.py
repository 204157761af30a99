"""Matrix products beside MKL, OpenBLAS and the cores' peak, under AVX2 and AVX-512."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from measure import PROGRAM, TORCH_PYTHON, require_agreement, verdict

# Rows, depth and columns. The thin ones are training's.
THIN = ["95x784x1000", "95x1000x500", "95x500x250", "95x1000x784", "784x95x1000", "82x3072x1000"]
LARGE = ["2048x2048x2048", "3000x1500x2500"]
UNTUNED = ["33x700x1300", "5000x300x77", "200x200x200"]
SHAPES = THIN + LARGE + UNTUNED

PYTHONS = {"openblas": sys.executable, "mkl": TORCH_PYTHON}
ONLY_AVX2 = {"OPENBLAS_CORETYPE": "Haswell", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}


def lines_of(command: list[str], settings: dict[str, str]) -> list[list[str]]:
    output = subprocess.check_output(command, text=True, env=os.environ | settings)
    return [line.split() for line in output.splitlines()]


@cache
def peer_results(library: str, isa: str) -> dict[str, list[str]]:
    script = str(Path(__file__).with_name("gemm_peer.py"))
    command = [PYTHONS[library], "-B", script, library, *SHAPES]
    return dict(zip(SHAPES, lines_of(command, ONLY_AVX2 if isa == "avx2" else {}), strict=True))


def bench_product(shape: str, libraries: list[str]) -> None:
    rows, depth, columns = shape.split("x")
    billions = 2e-9 * int(rows) * int(depth) * int(columns)
    command = [str(Path(PROGRAM).with_name("bench-gemm")), rows, depth, columns]
    for isa, peak, packed_seconds, seconds, checksum in lines_of(command, {}):
        plain, packed = billions / float(seconds), billions / float(packed_seconds)
        share, best = packed / (float(peak) / 1e9), 0.0
        text = f"{shape:<15} {isa:<8} GFLOP/s {plain:4.0f}, packed {packed:4.0f}"
        text += f" = {share:.0%} of {float(peak) / 1e9:.0f}"
        for library in libraries:
            their_seconds, their_checksum = peer_results(library, isa)[shape]
            require_agreement(int(checksum) == int(their_checksum), shape)
            best = max(best, billions / float(their_seconds))
            text += f"   {library} {billions / float(their_seconds):4.0f}"
        text += f"   {plain / best:.2f}x"
        if shape in THIN:
            text += f"   target 80% of the peak {verdict(share >= 0.8)}"
        if shape in LARGE:
            text += f"   target 0.9x {verdict(plain >= 0.9 * best)}"
        print(text, flush=True)


def main() -> None:
    libraries = [library for library, python in PYTHONS.items() if shutil.which(python)]
    if "mkl" not in libraries:
        print("peer not found: MKL; install micromamba, or set TORCH_PYTHON")
    for shape in SHAPES:
        bench_product(shape, libraries)
