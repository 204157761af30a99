"""gemm_peer.py LIBRARY SHAPE... prints the seconds and the checksum of each product.

The library is openblas, through NumPy's wheel, or mkl, through PyTorch. Each reads the instruction
set that it may use from the environment when it is loaded, hence a process of its own."""

import importlib
import sys
from functools import partial

import numpy as np
from measure import best_time
from numpy.typing import NDArray


def pattern(rows: int, columns: int, period: int) -> NDArray[np.float32]:
    return (np.arange(rows * columns) % period - 2).astype(np.float32).reshape(rows, columns)


def main(library: str, *shapes: str) -> None:
    for shape in shapes:
        rows, depth, columns = map(int, shape.split("x"))
        a, b = pattern(rows, depth, 5), pattern(depth, columns, 7)
        product = np.empty((rows, columns), np.float32)
        if library == "mkl":
            torch = importlib.import_module("torch")
            work = partial(torch.mm, *map(torch.from_numpy, (a, b)), out=torch.from_numpy(product))
        else:
            work = partial(np.matmul, a, b, out=product)
        seconds = best_time(work, 0.5).seconds
        print(seconds, (product.ravel().astype(np.int64) * (np.arange(product.size) % 11)).sum())


if __name__ == "__main__":
    main(*sys.argv[1:])
