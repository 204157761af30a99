"""Writes a sound file of each format, for each reader, into the folder given."""

import gzip
import io
import struct
import sys
from pathlib import Path

import numpy as np

from tests.commands.image_files import cifar, cifar_pickle, idx, svhn

image, small = np.ones((1, 3, 32, 32)), np.arange(24).reshape(2, 2, 2, 3)
header = b'{"__metadata__":{"note":"a"},"w":{"dtype":"F32","shape":[3],"data_offsets":[0,12]}}'
square = 1 - np.eye(3)
npy, npz = io.BytesIO(), io.BytesIO()
np.save(npy, np.asfortranarray(np.ones((2, 1, 3), ">f2")))
np.savez_compressed(npz, x=square)
files = [
    b"Title\n\n,x,y,label\n0,1.5,-2e3,a # note\n1,3,4,b\n",
    b'"x";"y"\r\n"1";1,5;NA\r\n"2";Inf;"a""\nb"\r\n',
    b"# x y z\n0 1 1\n1 0 2\n1 2 0\n",
    b"1,\n2,3\n",
    b"dim\tbirth\tdeath\n0\t0\tinf\n",
    b'[{"dim":0,"birth":0.5,"death":"inf"}]',
    b"persistence intervals in dim 0:\n [0,1)\n [0, )\n",
    "1\t2\n".encode("utf-16"),
    gzip.compress(b"0,1,2\n"),
    npy.getvalue(),
    npz.getvalue(),
    struct.pack("<3f", 1, 2, 3),
    struct.pack("<3q", 8067171840, 7, 3) + square.astype("<f8").tobytes(),
    idx(small),
    cifar(image, [1]),
    cifar_pickle(image, [1]),
    svhn(small, [0, 1], dtype="f4"),
    svhn(small, [0, 1], compressed=True),
    struct.pack("<Q", len(header)) + header + bytes(12),
]
for number, content in enumerate(files):
    for reader in range(10):
        Path(sys.argv[1], f"seed-{number}-{reader}").write_bytes(bytes([reader]) + content)
