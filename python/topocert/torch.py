"""The two topological losses for PyTorch. Needs `pip install 'topocert[torch]'`.

The C library chooses the edges, on the processor. Their lengths are measured by PyTorch, on the
tensors' own device, so the losses have gradients of any order. Each sample is flattened, and half
precision is widened to single. A batch that is not finite gives a loss that is not either.
"""

import math

import numpy as np
import torch
from torch import Tensor

from ._errors import InputError, error_for
from ._library import Call, decode, library

__all__ = ["connectivity_loss", "signature_loss", "spanning_tree"]


def _rows(samples: Tensor) -> Tensor:
    if samples.ndim == 0 or samples.is_complex():
        raise InputError("a batch is a real tensor whose first axis runs over the samples")
    rows = samples.reshape(len(samples), math.prod(samples.shape[1:]))
    return rows if rows.dtype == torch.float64 else rows.float()


def _edges(rows: Tensor, count: int, with_farthest: bool = False) -> Tensor:
    """The trees of the runs of `count` rows, then perhaps the farthest pair of each run."""
    points = rows.detach().cpu().contiguous()
    batches = len(rows) // max(count, 1)
    in_trees = batches * (count - 1)
    edges = np.empty((in_trees + batches * with_farthest, 2), np.int64)
    call = Call()
    status = library.tc_python_trees(
        edges.ctypes.data,
        edges[in_trees:].ctypes.data if with_farthest else None,
        points.data_ptr(),
        points.dtype == torch.float32,
        batches,
        count,
        points.shape[1],
        call,
    )
    if status != b"ok":
        raise error_for(decode(status), call.message)
    return torch.from_numpy(edges).to(rows.device)


def _lengths(rows: Tensor, edges: Tensor) -> Tensor:
    differences = rows.index_select(0, edges[:, 0]) - rows.index_select(0, edges[:, 1])
    lengths: Tensor = torch.linalg.vector_norm(differences, dim=1)
    return lengths


def spanning_tree(points: Tensor) -> Tensor:
    """The n - 1 edges of the Euclidean minimum spanning tree of n samples, as pairs of indices.
    They are the persistence pairs of dimension 0."""
    rows = _rows(points)
    return _edges(rows, len(rows))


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
    if len(inputs) != count:
        raise InputError(f"there are {len(inputs)} inputs, but {count} codes")
    edges = torch.cat([_edges(codes, count), _edges(inputs, count, input_scale is None)])
    wanted = _lengths(inputs, edges)
    if input_scale is None:
        edges, wanted, greatest = edges[:-1], wanted[:-1], wanted[-1]
        input_scale = greatest + (greatest == 0)
    return (_lengths(codes, edges) / code_scale - wanted / input_scale).square().sum() / count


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
    lengths = _lengths(features, _edges(features, sub_batch))
    return (lengths - beta).abs().sum() / (len(features) // sub_batch)
