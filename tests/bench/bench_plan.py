"""Matrix products against NumPy and the cores' peak, and `plan` on all of Fashion-MNIST."""

import csv
import io
import os
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
from measure import PROGRAM, best_time, duration, ours, require_agreement
from numpy.typing import NDArray

IMAGES = Path(
    os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"),
    "train-images-idx3-ubyte.gz",
)

# At these, m_sampled is about 256.
EPSILONS = {"hausdorff": 3690, "bottleneck": 959}
MOST_SECONDS, MOST_MEGABYTES = 300, 1000

# The first two have stated targets; the kernel was not tuned to the last two.
THIN, LARGE = (95, 784, 1000), (2048, 2048, 2048)
SHAPES = [THIN, LARGE, (784, 95, 1000), (128, 3072, 500), (5000, 300, 77)]


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def pattern(rows: int, columns: int, period: int) -> NDArray[np.float32]:
    return (np.arange(rows * columns) % period - 2).astype(np.float32).reshape(rows, columns)


def bench_product(shape: tuple[int, int, int]) -> None:
    rows, depth, columns = shape
    work, billions = "×".join(map(str, shape)), 2e-9 * rows * depth * columns
    command = [str(Path(PROGRAM).with_name("bench-gemm")), *map(str, shape)]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    product = np.empty((rows, columns), np.float32)
    operands = pattern(rows, depth, 5), pattern(depth, columns, 7)
    theirs = billions / best_time(partial(np.matmul, *operands, out=product)).seconds
    expected = int((product.ravel().astype(np.int64) * (np.arange(product.size) % 11)).sum())
    for rank, line in enumerate(lines.splitlines()):
        isa, peak, packed_seconds, seconds, checksum = line.split()
        require_agreement(int(checksum) == expected, work)
        plain, packed = billions / float(seconds), billions / float(packed_seconds)
        share = packed / (float(peak) / 1e9)
        text = (
            f"{work:<15} {isa:<8} GFLOP/s {plain:4.0f}, packed {packed:4.0f} = {share:.0%} of peak"
        )
        if rank == 0:  # NumPy runs only on the best instruction set
            text += f"   NumPy {theirs:4.0f}   {plain / theirs:.2f}x"
        if shape == THIN:
            text += f"   target 80% of peak {verdict(share >= 0.8)}"
        if shape == LARGE and rank == 0:
            text += f"   target 0.9x {verdict(plain >= 0.9 * theirs)}"
        print(text, flush=True)


def bench_plan(target: str, epsilon: int) -> None:
    """One run, through GNU time, which writes the last line of standard error."""
    question = ["--epsilon", epsilon, "--confidence", 0.95, "--target", target, "--format", "csv"]
    command = ["time", "--format", "%e %U %M", *ours("plan", IMAGES, *question)]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds, busy, kibibytes = map(float, result.stderr.splitlines()[-1].split())
    megabytes = kibibytes * 1024 / 1e6
    [row] = csv.DictReader(io.StringIO(result.stdout))
    print(
        f"plan, Fashion-MNIST, {target:<10} m_sampled {row['m_sampled']:>4}"
        f"   m_certified {row['m_certified']:>5}   {duration(seconds)} ({duration(busy)} of CPU)"
        f"   {megabytes:.0f} MB   target {MOST_SECONDS} s and {MOST_MEGABYTES} MB",
        verdict(seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES),
        flush=True,
    )


def main() -> None:
    for shape in SHAPES:
        bench_product(shape)
    if not IMAGES.exists():
        print(f"skipped: no {IMAGES}; install dataset-fashion-mnist, or set FASHION_MNIST")
        return
    for target, epsilon in EPSILONS.items():
        bench_plan(target, epsilon)
