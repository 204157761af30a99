import numpy as np
import pytest
from program import refusal, rows, run


@pytest.fixture
def sample(tmp_path):
    def load(words):
        run("generate " + words, "--output", tmp_path / "sample.npy")
        return np.load(tmp_path / "sample.npy")

    return load


def is_uniform(values):
    """Kolmogorov's test on [0, 1], at a level of about 1e-5."""
    count = len(values)
    return np.abs(np.sort(values) - np.arange(count) / count).max() < 2.5 / count**0.5


def test_spheres_are_those_of_the_paper(sample):
    points, labels = sample("spheres"), sample("spheres --table labels")
    assert points.shape == (10000, 101)
    assert np.bincount(labels).tolist() == [500] * 10 + [5000]
    centres = []
    for label in range(11):
        own = points[labels == label][:500]
        centre = np.linalg.lstsq(np.c_[2 * own, np.ones(500)], (own**2).sum(1), rcond=None)[0][:-1]
        np.testing.assert_allclose(np.linalg.norm(own - centre, axis=1), 5 if label < 10 else 25)
        centres.append(centre)
    assert np.var(centres[:10]) == pytest.approx(10 / 101**0.5, rel=0.2)
    assert np.abs(centres[10]).max() < 1e-9


def test_the_sphere_and_the_circle_are_uniform(sample):
    sphere, circle = sample("sphere --n 5000 --radius 2"), sample("circle --n 5000 --dim 3")
    np.testing.assert_allclose(np.linalg.norm(sphere, axis=1), 2)
    np.testing.assert_allclose(np.hypot(circle[:, 0], circle[:, 1]), 1)
    assert all(is_uniform((height + 2) / 4) for height in sphere.T)
    assert is_uniform(np.arctan2(circle[:, 1], circle[:, 0]) / (2 * np.pi) + 0.5)
    assert not circle[:, 2].any()


def test_the_torus_is_uniform_by_area(sample):
    x, y, z = sample("torus --n 5000 --radius 3 --tube 2").T
    outwards = np.hypot(x, y) - 3
    np.testing.assert_allclose(np.hypot(outwards, z), 2)
    angle = np.arctan2(z, outwards)
    assert is_uniform((angle + 2 / 3 * np.sin(angle)) / (2 * np.pi) + 0.5)


def test_deviations_add(sample):
    points = sample("gaussian --n 20000 --radius 3 --noise 4")
    np.testing.assert_allclose(np.cov(points.T), 25 * np.eye(2), atol=1.25)


def test_only_the_seed_changes_a_sample(sample):
    one = sample("gaussian --dim 200 --threads 1")
    assert np.array_equal(one, sample("gaussian --dim 200 --threads 3"))
    assert (one != sample("gaussian --dim 200 --seed 1")).all()


def test_a_table_holds_the_same_doubles_and_reads_back(sample, tmp_path):
    words = "spheres --n 40 --dim 3"
    table = rows("generate " + words)
    assert list(table[0]) == ["x1", "x2", "x3", "label"]
    assert [[float(row[f"x{k}"]) for k in "123"] for row in table] == sample(words).tolist()
    as_text = run("generate " + words).stdout
    assert rows("rips -", input=as_text) == rows("rips", tmp_path / "sample.npy")


def test_plot(tmp_path):
    run("generate spheres --n 40 --plot", tmp_path / "plot.svg")
    assert "2 of 101 coordinates" in (tmp_path / "plot.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "cause", "code"),
    [
        ("tours", "did you mean torus", 2),
        ("torus --dim 2", "3 coordinates", 2),
        ("torus --tube 5", "tube", 2),
        ("spheres --n 5", "20 points", 2),
        ("circle --table labels", "labels", 2),
        ("gaussian --n 1e8 --dim 100", "limit", 3),
    ],
)
def test_refusals(words, cause, code):
    assert cause in refusal("generate " + words, code=code)
