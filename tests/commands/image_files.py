"""Writes images of shape (count, channel, row, column) as the public data sets have them."""

import io
import struct

import numpy as np
from scipy.io import savemat


def idx(array, code=0x08, dtype="u1"):
    sizes = struct.pack(f">{array.ndim}I", *array.shape)
    return bytes([0, 0, code, array.ndim]) + sizes + array.astype(dtype).tobytes()


def cifar(images, labels):
    return np.c_[labels, images.reshape(len(images), -1)].astype("u1").tobytes()


def cifar_pickle(images, labels):
    """As Python 2 writes it, which Python 3 cannot."""
    return (
        b"\x80\x02}q\x01(U\x06labelsq\x02]q\x03("
        + b"".join(b"K" + bytes([label]) for label in labels)
        + b"eU\x04dataq\x04cnumpy.core.multiarray\n_reconstruct\nq\x05cnumpy\nndarray\nq\x06"
        + b"K\x00\x85U\x01b\x87Rq\x07(K\x01M"
        + struct.pack("<H", len(images))
        + b"M\x00\x0c\x86cnumpy\ndtype\nq\x08U\x02u1K\x00K\x01\x87Rq\t"
        + b"(K\x03U\x01|NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tb\x89T"
        + struct.pack("<I", images.size)
        + images.astype("u1").tobytes()
        + b"tbU\tfilenamesq\n]q\x0b(U\x05a.pngq\x0ceu."
    )


def mat(compressed=False, **variables):
    file = io.BytesIO()
    savemat(file, variables, do_compression=compressed)
    return file.getvalue()


def svhn(images, labels, compressed=False, dtype="u1"):
    y = np.array([[label or 10] for label in labels], dtype)
    return mat(compressed, note="digits", X=images.transpose(2, 3, 1, 0).astype(dtype), y=y)
