"""Training steps and evaluation beside PyTorch, on made-up images of the presets' sizes.

TORCH_PYTHON names a Python with torch, numpy and safetensors. TRAIN_ROWS picks rows by name."""

import csv
import json
import math
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from measure import (
    PROGRAM,
    TORCH_PYTHON,
    ours,
    peak_megabytes,
    require_agreement,
    show_ratio,
    time_process,
)
from numpy.typing import NDArray

# Otherwise glibc gives each large tensor fresh pages, which costs PyTorch much of its time.
REUSED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 40)}
# No more than this share of the multiply-add peak is asked of a dense network.
PEAK_SHARE = 0.75
TRAINING_SAMPLES, TEST_SAMPLES = 2000, 40


@dataclass
class Row:
    name: str
    arguments: str  # of `train`
    shape: tuple[int, ...]  # of a sample
    steps: int  # our mean includes the first, which touches fresh memory; the peer is warmed up
    target: float = 2
    embedded: int = 0  # unless 0, `embed` is timed on so many samples, in place of a step


DIGITS, COLOURS = (28, 28), (32, 32, 3)
FEW = "--training-rows 130 --validation-rows 10"
ROWS = [
    Row("spheres", "spheres", (101,), 10000, 25),
    Row("fashion-mnist", "fashion-mnist", DIGITS, 400, 2.5),
    Row("mnist-250", "mnist-250", DIGITS, 93, 2.5),
    Row("cnn-13", f"cifar10-500 {FEW}", COLOURS, 2),
    Row("embed-fashion-mnist", "fashion-mnist", DIGITS, 20, embedded=20000),
    Row("embed-mnist-250", "mnist-250", DIGITS, 20, embedded=10000),
    Row("embed-cnn-13", f"cifar10-500 {FEW} --batch 16", COLOURS, 1, embedded=200),
    Row("cifar10", "cifar10", COLOURS, 200),
    Row("wide-batch", "spheres --batch 300 --hidden 200,90 --latent 12", (101,), 300),
    Row("narrow-batch", "mnist --batch 17 --hidden 333,77", (23, 19), 1000),
    Row("topovae", "mnist --method topovae --batch 50 --hidden 400", DIGITS, 150),
    Row("vanilla", "mnist-250 --method vanilla", DIGITS, 200),
    Row("cw-cr-45x37", "mnist-250 --method cw-cr --batch 50", (45, 37), 60),
    Row("jacobian", "mnist-250 --method jacobian", DIGITS, 70),
    Row("cnn-13-22x22", f"mnist-250 {FEW} --network cnn-13 --method decov --batch 20", (22, 22), 8),
]


def make_samples(count: int, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """Sample i is the pattern of class i % 10, with noise."""
    random = np.random.default_rng(0)
    patterns = random.integers(128, size=(10, *shape), dtype=np.uint8)
    noise = random.integers(128, size=(count, *shape), dtype=np.uint8)
    return patterns[np.arange(count) % 10] + noise


def write_idx(path: Path, array: NDArray[np.uint8]) -> None:
    sizes = np.array(array.shape, ">u4").tobytes()
    path.write_bytes(bytes([0, 0, 8, array.ndim]) + sizes + array.tobytes())


def write_data(folder: Path, shape: tuple[int, ...]) -> None:
    """In the layout of SPHERES, MNIST or CIFAR-10, by the number of axes."""
    samples = make_samples(TRAINING_SAMPLES, shape)
    for count, names in [
        (TRAINING_SAMPLES, ("train", "train", "data_batch_1")),
        (TEST_SAMPLES, ("test", "t10k", "test_batch")),
    ]:
        part, labels = samples[:count], (np.arange(count) % 10).astype(np.uint8)
        name = names[len(shape) - 1]
        if len(shape) == 1:
            np.save(folder / name, part.astype(np.float32))
            np.save(folder / f"{name}_labels", labels)
        elif len(shape) == 2:
            write_idx(folder / f"{name}-images-idx3-ubyte", part)
            write_idx(folder / f"{name}-labels-idx1-ubyte", labels)
        else:
            planes = part.transpose(0, 3, 1, 2).reshape(count, -1)
            np.column_stack([labels, planes]).tofile(folder / f"{name}.bin")


def output_of(command: list[str]) -> str:
    """What it says on standard error is shown only if it fails."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def step_seconds(train: list[str]) -> float:
    (summary,) = csv.DictReader(output_of(train).splitlines())
    return float(summary["seconds_per_step"])


def start_peer(settings: dict[str, str]) -> subprocess.Popen[str]:
    """One serves many rows, since importing PyTorch takes seconds."""
    command = [TORCH_PYTHON, "-B", str(Path(__file__).with_name("torch_peer.py"))]
    pipe = subprocess.PIPE
    peer = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | settings)
    # Nothing of ours is timed while it starts.
    if not (peer.stdout and peer.stdout.readline()):
        raise SystemExit(f"{TORCH_PYTHON} cannot import torch, numpy and safetensors")
    return peer


def ask(peer: subprocess.Popen[str], task: str, folder: Path) -> dict[str, float]:
    assert peer.stdin and peer.stdout
    print(task, folder, file=peer.stdin, flush=True)
    figures: dict[str, float] = json.loads(peer.stdout.readline())
    return figures


def dense_operations(row: Row, folder: Path) -> float | None:
    """In the products of what is timed, if the model is a plain dense autoencoder."""
    recipe = json.loads((folder / "run/run.json").read_text())["recipe"]
    if recipe["method"] != "topoae":
        return None
    widths = [math.prod(row.shape), *recipe["hidden"], recipe["latent"]]
    weights = [a * b for a, b in zip(widths, widths[1:], strict=False)]
    if row.embedded:
        return float(2 * row.embedded * sum(weights))
    # Three products for each layer of both networks, but none for the inputs' gradient.
    return float(2 * recipe["batch"] * (6 * sum(weights) - weights[0]))


@cache
def peak() -> float:
    gemm = Path(PROGRAM).with_name("bench-gemm")
    return float(output_of([str(gemm), "1", "1", "1"]).split()[1])


def compare(row: Row, folder: Path, peer: subprocess.Popen[str]) -> None:
    write_data(folder, row.shape)
    samples = make_samples(row.embedded or 250, row.shape)
    np.save(folder / "samples.npy", samples)
    train = ours("train", *row.arguments.split(), "--data", folder, "--out", folder / "run")
    train += ["--overwrite", "--steps", str(row.steps), "--format", "csv"]
    embed = ours("embed", folder / "run", folder / "samples.npy", "--output", folder / "ours.npy")
    seconds = step_seconds(train)
    if row.embedded:
        seconds = time_process(embed, 1).seconds
    else:
        seconds = min(seconds, step_seconds(train))
        output_of(embed)

    timing = ask(peer, "embed" if row.embedded else "step", folder)
    theirs = np.load(folder / "theirs.npy")
    gap = np.load(folder / "ours.npy")[: len(theirs)] - theirs
    require_agreement(bool(np.linalg.norm(gap) <= 1e-4 * np.linalg.norm(theirs)), row.name)

    target, operations = row.target, dense_operations(row, folder)
    if operations:
        target = min(target, round(timing["seconds"] * PEAK_SHARE * peak() / operations, 2))
    work = f"{row.name}, {row.embedded} samples" if row.embedded else f"{row.name}, one step"
    name = f"PyTorch, {timing['threads']} thread{'s' * (timing['threads'] > 1)}"
    show_ratio(work, seconds, name, timing["seconds"], target)
    if operations:
        print(f"    {operations / seconds / peak():.0%} of the peak of {peak() / 1e9:.0f} GFLOP/s")
    if row.name == "cnn-13":
        with start_peer({}) as fresh:
            used, allowed = peak_megabytes(train), ask(fresh, "memory", folder)["megabytes"]
        verdict = "met" if used < allowed else "MISSED"
        print(f"    memory {used:.0f} MB   PyTorch, past its imports, {allowed:.0f} MB   {verdict}")


def main() -> None:
    if not shutil.which(TORCH_PYTHON):
        print("peer not found: PyTorch; install micromamba, or set TORCH_PYTHON to a Python with")
        print("torch, numpy and safetensors")
        return
    names = [row.name for row in ROWS]
    wanted = os.environ.get("TRAIN_ROWS", "").split() or names
    if unknown := set(wanted) - set(names):
        raise SystemExit(f"no row {', '.join(unknown)}; the rows are {', '.join(names)}")
    with start_peer(REUSED_MEMORY) as peer:
        for row in ROWS:
            if row.name in wanted:
                with tempfile.TemporaryDirectory() as folder:
                    compare(row, Path(folder), peer)
