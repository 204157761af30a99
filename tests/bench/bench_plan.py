"""`plan` on all of Fashion-MNIST."""

import csv
import io
import os
import subprocess
from pathlib import Path

from measure import duration, ours, verdict

IMAGES = Path(
    os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"),
    "train-images-idx3-ubyte.gz",
)

# At these, m_sampled is about 256.
EPSILONS = {"hausdorff": 3690, "bottleneck": 959}
MOST_SECONDS, MOST_MEGABYTES = 300, 1000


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
    if not IMAGES.exists():
        print(f"skipped: no {IMAGES}; install dataset-fashion-mnist, or set FASHION_MNIST")
        return
    for target, epsilon in EPSILONS.items():
        bench_plan(target, epsilon)
