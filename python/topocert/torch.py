"""The two topological losses for PyTorch. Needs `pip install 'topocert[torch]'`.

The C library chooses the edges, on the processor. The lengths that need a gradient are measured by
PyTorch, on the tensors' own device, to any order. Each sample is flattened, and half
precision is widened to single. A batch that is not finite gives a loss that is not either.
"""

import math
from ctypes import byref
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ._errors import InputError, error_for
from ._library import Call, CBatches, decode, library

__all__ = ["connectivity_loss", "signature_loss", "spanning_tree"]


def _rows(samples: Tensor) -> Tensor:
    if samples.ndim == 0 or samples.is_complex():
        raise InputError("a batch is a real tensor whose first axis runs over the samples")
    if samples.ndim != 2:
        samples = samples.reshape(len(samples), math.prod(samples.shape[1:]))
    return samples if samples.dtype == torch.float64 else samples.float()


def _fill(function: Any, outputs: list[NDArray[Any]], tensors: list[Tensor], runs: int = 1) -> None:
    """Calls the library on tensors that each hold so many batches."""
    held = [rows.detach().cpu().contiguous() for rows in tensors]
    batches = [
        CBatches(t.data_ptr(), t.dtype == torch.float32, runs, t.shape[0] // runs, t.shape[1])
        for t in held
    ]
    call = Call()
    status = function(*(each.ctypes.data for each in outputs), *map(byref, batches), call)
    if status != b"ok":
        raise error_for(decode(status), call.message)


def _trees(rows: Tensor, runs: int) -> Tensor:
    edges = np.empty((max(len(rows) - runs, 0), 2), np.int64)
    _fill(library.tc_python_trees, [edges], [rows], runs)
    return torch.from_numpy(edges).to(rows.device)


def _lengths(rows: Tensor, edges: Tensor) -> Tensor:
    firsts, seconds = edges.unbind(1)
    differences = rows.index_select(0, firsts) - rows.index_select(0, seconds)
    lengths: Tensor = torch.linalg.vector_norm(differences, dim=1)
    return lengths


def spanning_tree(points: Tensor) -> Tensor:
    """The n - 1 edges of the Euclidean minimum spanning tree of n samples, as pairs of indices.
    They are the persistence pairs of dimension 0."""
    return _trees(_rows(points), 1)


def signature_loss(
    inputs: Tensor,
    codes: Tensor,
    code_scale: Tensor | float = 1.0,
    input_scale: Tensor | float | None = None,
) -> Tensor:
    """The loss of Topological Autoencoders (Moor et al.): the squared differences between the two
    spaces' distances, summed over the edges of both spanning trees and divided by the batch size.

    Distances between codes are divided by `code_scale`, which is usually a learned parameter.
    Those between inputs are divided by `input_scale`, or else by their greatest in the batch.
    """
    inputs, codes = _rows(inputs), _rows(codes)
    count = len(codes)
    pairs = np.empty((max(2 * count - 1, 0), 2), np.int64)
    lengths = np.empty(len(pairs))
    _fill(library.tc_python_signature_edges, [pairs, lengths], [inputs, codes])
    edges = torch.from_numpy(pairs[:-1]).to(codes.device)
    # The last pair is the farthest. Gathering wide inputs would cost more than all the rest.
    if inputs.requires_grad:
        measured = _lengths(inputs, torch.from_numpy(pairs).to(inputs.device))
        wanted, greatest = measured[:-1], measured[-1]
    else:
        wanted, greatest = torch.from_numpy(lengths[:-1]).to(codes), lengths.item(-1)
    if input_scale is None:
        input_scale = greatest + (greatest == 0)
    gaps = _lengths(codes, edges) / code_scale - wanted / input_scale
    return gaps.square().sum() / count


def connectivity_loss(features: Tensor, sub_batch: int, beta: Tensor | float) -> Tensor:
    """The loss of Topologically Densified Distributions (Hofer et al.): how far the edges of a
    sub-batch's spanning tree are from the length `beta` in all, as a mean over the sub-batches.

    Each run of `sub_batch` rows of `features` is one sub-batch, drawn from one class.
    """
    features = _rows(features)
    if sub_batch < 2 or len(features) % sub_batch or len(features) == 0:
        raise InputError(
            f"a batch of {len(features)} is not made of sub-batches of {sub_batch}, at least 2"
        )
    runs = len(features) // sub_batch
    return (_lengths(features, _trees(features, runs)) - beta).abs().sum() / runs
