"""What the tests of rips and of its inputs share."""

from math import inf

import numpy as np
from program import rows

RECT = np.array([[0, 0], [3, 0], [3, 4], [0, 4]])
RECT_BARS = [(0, 0, 3), (0, 0, 3), (0, 0, 4), (0, 0, inf), (1, 4, 5)]


def text(table, separator=","):
    return "".join(separator.join(map(repr, row)) + "\n" for row in np.asarray(table).tolist())


def distances(points):
    return np.linalg.norm(points[:, None] - points[None], axis=2)


def bar_of(row):
    return int(row["dim"]), float(row["birth"]), float(row["death"])


def bars(words, *more, **options):
    return [bar_of(row) for row in rows("rips", *words.split(), *more, **options)]
