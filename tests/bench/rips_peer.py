"""Runs one Python peer on one input, in a process of its own so that it can be capped.

Usage: rips_peer.py PEER FILE DIM THRESHOLD. Prints the call's time and the bars as JSON.
"""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from measure import best_time
from rips_inputs import Case
from scipy.spatial.distance import pdist

Call = Callable[[], Any]


def gudhi(case: Case, values: Any) -> Call:
    engine = import_module("gudhi.sklearn.rips_persistence").RipsPersistence(
        homology_dimensions=list(range(case.dim + 1)),
        threshold=case.threshold,
        input_type="full distance matrix" if case.is_matrix else "point cloud",
        homology_coeff_field=2,
    )
    return lambda: engine.fit_transform([values])[0]


def giotto(case: Case, values: Any, collapse: bool) -> Call:
    ripser_parallel = import_module("gph").ripser_parallel
    return lambda: ripser_parallel(
        values,
        maxdim=case.dim,
        thresh=case.threshold,
        metric="precomputed" if case.is_matrix else "euclidean",
        collapse_edges=collapse,
        n_threads=len(os.sched_getaffinity(0)),
    )["dgms"]


def redzed(case: Case, values: Any) -> Call:
    rips = import_module("redzed_tda").rips
    return lambda: rips(
        values if case.is_matrix else pdist(values), maxdim=case.dim, threshold=case.threshold
    )


# For each peer, the module that it needs and how to call it.
PEERS: dict[str, tuple[str, Callable[[Case, Any], Call]]] = {
    "GUDHI": ("gudhi", gudhi),
    "giotto-ph collapse": ("gph", partial(giotto, collapse=True)),
    "giotto-ph": ("gph", partial(giotto, collapse=False)),
    "RedZeD": ("redzed_tda", redzed),
}


def main(name: str, path: str, dim: str, threshold: str) -> None:
    case = Case(Path(path), int(dim), float(threshold))
    timed = best_time(PEERS[name][1](case, np.loadtxt(path)), budget=0.5)
    bars = [[dim, *map(float, bar)] for dim, bars in enumerate(timed.value) for bar in bars]
    json.dump({"seconds": timed.seconds, "bars": bars}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
