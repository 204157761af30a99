"""Small data, and the files of a training run, read without the program's help."""

import csv
import json
import os
import struct

import numpy as np
from program import rows

# Without gnuplot a run writes scripts in place of its plots, which is much quicker.
QUICK = {"env": {**os.environ, "PATH": "", "OMP_NUM_THREADS": "1"}}

COLUMNS = ["height", "width", "depth"]
SPECIES = ["ant", "bee", "cricket"]


def animals(count=120):
    """Three classes in order, in columns of very different scales. No random numbers: the stored
    runs were trained on these."""
    index = np.arange(count)
    classes = index * 3 // count
    noise = np.stack([index * step % 41 / 32 for step in (7, 17, 29)], axis=1)
    return (noise + 2 * np.eye(3)[classes]) * [1, 100, 1 / 64] + [0, 5000, 0], classes


def write_table(path, values, classes=None, columns=COLUMNS):
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*columns, *(["label"] if classes is not None else [])])
        for i, row in enumerate(values.tolist()):
            writer.writerow([*row, *([SPECIES[classes[i]]] if classes is not None else [])])
    return path


def read_table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def numbers(table):
    return np.array([[float(v) for k, v in row.items() if k != "label"] for row in table])


def train(words, data, out, *more, **options):
    return rows(f"train {words} --data", data, "--out", out, *more, **QUICK, **options)[0]


def read_tensors(path):
    """The arrays, and what the file says of its model."""
    content = path.read_bytes()
    (length,) = struct.unpack("<Q", content[:8])
    header = json.loads(content[8 : 8 + length])
    description = json.loads(header.pop("__metadata__")["topocert"])
    types = {"F32": "<f4", "F64": "<f8", "I64": "<i8"}
    return {
        name: np.frombuffer(
            content[8 + length :][slice(*entry["data_offsets"])], types[entry["dtype"]]
        ).reshape(entry["shape"])
        for name, entry in header.items()
    }, description


def forward(tensors, network, values, slope=0.0):
    """A dense network in evaluation, as PyTorch's modules compute it."""
    positions = {int(name.split(".")[1]) for name in tensors if name.startswith(f"{network}.")}
    for position in sorted(positions):
        weight, bias, mean, variance = (
            tensors.get(f"{network}.{position}.{part}")
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        if mean is None:
            values = values @ weight.T + bias
        else:
            values = (values - mean) / np.sqrt(variance + 1e-5) * weight + bias
            values = np.where(values > 0, values, slope * values)
    return values


def scaled(description, values):
    return (values - description["offsets"]) * description["factors"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
