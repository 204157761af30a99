"""IDX, CIFAR-10 and SVHN as tables. Their use as images is tested in tests/trainer/data."""

import gzip
import pickle
from functools import partial

import numpy as np
import pytest
from barcodes import bars, text
from image_files import cifar, cifar_pickle, idx, mat, svhn
from program import public_data, refusal, rows, run

IMAGES = np.random.default_rng(0).integers(0, 256, (9, 3, 32, 32))
LABELS = [9, 0, 9, 4, 0, 9, 4, 9, 0]
BATCH = cifar(IMAGES, LABELS)
DIGITS = svhn(IMAGES, LABELS)


@pytest.fixture
def file(tmp_path):
    def holding(content):
        (tmp_path / "images").write_bytes(content)
        return tmp_path / "images"

    return holding


@pytest.mark.parametrize(
    "write",
    [
        cifar,
        cifar_pickle,
        lambda *both: gzip.compress(cifar(*both)),
        svhn,
        partial(svhn, compressed=True),
        partial(svhn, compressed=True, dtype="f8"),
    ],
)
def test_images_are_rows_by_channel_row_and_column_with_their_labels(file, tmp_path, write):
    path = file(write(IMAGES, LABELS))
    table = IMAGES.reshape(len(IMAGES), -1)
    assert bars("--columns 2,35,1030,3072", path) == bars(
        "-", input=text(table[:, [1, 34, 1029, 3071]])
    )
    np.save(tmp_path / "x.npy", table)
    np.save(tmp_path / "y.npy", LABELS)
    audit = "audit --b 2 --beta 5800"
    expected = rows(audit, tmp_path / "x.npy", "--labels", tmp_path / "y.npy")
    assert rows(audit, path) == expected
    assert rows(audit, tmp_path / "x.npy", "--labels", path) == expected


def test_the_pickle_of_these_tests_is_one_that_python_reads():
    batch = pickle.loads(cifar_pickle(IMAGES, LABELS), encoding="latin1")
    assert batch["labels"] == LABELS and (batch["data"].ravel() == IMAGES.ravel()).all()


def test_a_mat_file_may_have_other_sizes_and_more_than_ten_classes(file):
    images = IMAGES[:4, :2, :3, :5]
    path = file(mat(X=images.transpose(2, 3, 1, 0), y=[10, 10, 11, 11]))
    assert bars("--columns 2,7", path) == bars("-", input=text(images.reshape(4, -1)[:, [1, 6]]))
    assert {"10", "11"} <= {row["class"] for row in rows("audit --b 2 --beta 1", path)}


def test_ten_is_zero_only_in_images_of_svhns_size(file):
    for images, name in (IMAGES[:4], "0"), (IMAGES[:4, :1], "10"), (IMAGES[:4, :, :8], "10"):
        path = file(mat(X=images.transpose(2, 3, 1, 0), y=[9, 9, 10, 10]))
        assert {row["class"] for row in rows("audit --b 2 --beta 1", path)} == {"9", name}


@pytest.mark.parametrize(
    ("code", "dtype"), [(9, "i1"), (11, ">i2"), (12, ">i4"), (13, ">f4"), (14, ">f8")]
)
def test_every_type_of_idx(file, code, dtype):
    table = IMAGES[:, 0, 0, :2] - 128
    assert bars("", file(idx(table, code, dtype))) == bars("-", input=text(table))


def test_what_only_resembles_another_format(file):
    dark_aeroplane = bytes([0, 0, 8, 1]) + BATCH[4:]
    assert len(bars("--dim 0", file(dark_aeroplane))) == 9
    assert len(bars("--dim 0", file(idx(np.zeros(3065))))) == 1
    assert len(bars("", file(b"\tx\n0\t1\n1\t5".ljust(3073, b"\n")))) == 2
    assert len(bars("", file(b"MATLAB results\n1\n5\n"))) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (BATCH[:-1], "cut off within image 9"),
        (cifar_pickle(IMAGES, LABELS)[:-40], "not one whole CIFAR-10 batch"),
        (cifar_pickle(IMAGES, LABELS[1:]), "not one whole CIFAR-10 batch"),
        (cifar_pickle(IMAGES, LABELS) * 2, "not one whole CIFAR-10 batch"),
        (pickle.dumps([1.5]), "numpy.save"),
        (DIGITS[:-9], "cut off"),
        (svhn(IMAGES, LABELS, compressed=True)[:-9], "cut off"),
        (svhn(IMAGES, LABELS[1:]), "9 images in X, but 8 labels"),
        (DIGITS[:124] + b"\0\2" + DIGITS[126:], "-v7"),
        (mat(points=np.eye(3)), "no variable X"),
        (mat(X=IMAGES * 1j), "no array of real numbers"),
        (idx(IMAGES)[:-1], "cut off"),
        (idx(IMAGES)[:9], "header is cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_refused_with_file_and_cause(file, content, cause):
    path = file(content)
    message = refusal("rips", path)
    assert f"{path}: " in message and cause in message


def test_a_public_batch():
    path = public_data("cifar10/test_batch.bin")
    pixels = np.fromfile(path, "u1").reshape(-1, 3073)[:, [1, 3072]]
    assert bars("--dim 0 --columns 1,3072", path) == bars("- --dim 0", input=text(pixels))


def test_svhn_trains_from_its_folder_and_is_scaled_by_channel(tmp_path):
    (tmp_path / "train_32x32.mat").write_bytes(svhn(IMAGES, LABELS, compressed=True))
    train = "train svhn-250 --network dense --hidden 4 --method vanilla --batch 3 --steps 1"
    options = ["--training-rows", 9, "--validation-share", 0, "--threads", 1, "--data", tmp_path]
    assert "ufldl.stanford.edu" in refusal(train, *options, "--out", tmp_path / "run")
    (tmp_path / "test_32x32.mat").write_bytes(DIGITS)
    run(train, *options, "--out", tmp_path / "run")
    scaled = tmp_path / "scaled.npy"
    run("embed --table scaled --output", scaled, tmp_path / "run", tmp_path / "test_32x32.mat")
    pixels = IMAGES.transpose(0, 2, 3, 1).reshape(-1, 3)
    expected = (pixels - pixels.mean(0)) / pixels.std(0)
    assert np.load(scaled).reshape(-1, 3) == pytest.approx(expected, abs=1e-6)
