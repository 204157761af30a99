"""Every measure of quality beside scikit-learn's trustworthiness alone, and PCA beside its PCA."""

import gzip
import json
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from measure import (
    DATA,
    PROGRAM,
    best_time,
    ours,
    peak_megabytes,
    peer,
    require_agreement,
    show_ratio,
    time_process,
)

FASHION = Path("/usr/share/datasets/fashion-mnist")
CIFAR = DATA / "cifar10/data_batch_1.bin"
BUDGET = 1.0
MOST_MEGABYTES = 300
RANDOM = np.random.default_rng(0)


def falling(rows: int, columns: int) -> Any:
    return RANDOM.normal(size=(rows, columns)) / np.sqrt(np.arange(1, columns + 1))


def fashion(part: str, rows: int) -> tuple[str, Any]:
    path = FASHION / f"{part}-images-idx3-ubyte.gz"
    if not path.exists():
        print(f"{path} is not there, so random rows stand in")
        return "random", falling(rows, 784)
    images = np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=16)
    return "Fashion-MNIST", images.reshape(-1, 784)[:rows]


def embeddings() -> Iterator[tuple[str, Any, Any]]:
    name, images = fashion("t10k", 10000)
    data = images / 127.5 - 1
    yield name, data, data @ np.linalg.eigh(np.cov(data.T))[1][:, -2:]
    for rows, columns, kept in [(500, 10, 2), (3000, 3072, 2), (8000, 20, 2), (5000, 100, 50)]:
        data = falling(rows, columns)
        yield "random", data, data[:, :kept] + RANDOM.normal(0, 0.1, (rows, kept))


def compare_quality(manifold: Any, folder: Path) -> None:
    files = [folder / "data.npy", folder / "embedding.npy"]
    for name, data, embedding in embeddings():
        work = f"quality, {name} {len(data)} x {data.shape[1]} to {embedding.shape[1]}"
        np.save(files[0], data)
        np.save(files[1], embedding)
        command = ours("quality", *files, "--table", "k", "--format", "json")
        own = time_process(command, BUDGET)
        other = best_time(
            partial(manifold.trustworthiness, data, embedding, n_neighbors=10), BUDGET
        )
        # The peer orders tied and nearly tied neighbours as it likes.
        found = json.loads(own.value)[0]["trustworthiness"]
        require_agreement(abs(found - other.value) < 1e-6, work)
        show_ratio(work, own.seconds, "scikit-learn", other.seconds, 1)
        if data.shape == (10000, 784):
            megabytes = peak_megabytes(command)
            verdict = "met" if megabytes < MOST_MEGABYTES else "MISSED"
            print(f"{work:<44} {megabytes:6.0f} MB   target {MOST_MEGABYTES} MB {verdict}")


def tables() -> Iterator[tuple[str, Any]]:
    yield fashion("train", 51000)
    if CIFAR.exists():
        yield "CIFAR-10", np.fromfile(CIFAR, np.uint8).reshape(-1, 3073)[:850, 1:]
    else:
        print(f"skipped: {CIFAR} is not there")


def compare_pca(decomposition: Any, threads: Any, folder: Path) -> None:
    path = folder / "samples.npy"
    for name, samples in tables():
        work = f"PCA, {name} {len(samples)} x {samples.shape[1]}"
        np.save(path, samples)
        command = [str(Path(PROGRAM).with_name("bench-pca")), str(path), "2"]
        seconds, *components = subprocess.check_output(command, text=True).splitlines()
        fit = partial(decomposition.PCA(2, random_state=0).fit, samples.astype(np.float32))
        # NumPy's and SciPy's threads can get in each other's way.
        with threads.threadpool_limits(1):
            alone = best_time(fit, BUDGET)
        other = best_time(fit, BUDGET)
        require_agreement(abs(np.loadtxt(components) - other.value.components_).max() < 1e-4, work)
        show_ratio(work, float(seconds), "scikit-learn", min(alone.seconds, other.seconds), 2)


def main() -> None:
    manifold = peer("sklearn.manifold")
    if manifold:
        with tempfile.TemporaryDirectory() as folder:
            compare_quality(manifold, Path(folder))
            compare_pca(peer("sklearn.decomposition"), peer("threadpoolctl"), Path(folder))
