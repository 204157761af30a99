import itertools
import math
import random
from math import inf

import pytest
from program import public_data, refusal, rows, run


@pytest.fixture
def save(tmp_path):
    names = itertools.count()

    def write(table, name=None):
        path = tmp_path / (name or f"{next(names)}.txt")
        path.write_text("".join(" ".join(map(repr, row)) + "\n" for row in table))
        return path

    return write


def distance(words, *files, **options):
    (row,) = rows(f"distance {words}", *files, **options)
    return float(row["distance"])


@pytest.mark.parametrize(
    ("words", "first", "second", "expected"),
    [
        ("bottleneck", [], [(6, 8)], 1),
        ("wasserstein", [], [], 0),
        ("wasserstein --ground 1", [], [(6, 8), (3, 0)], 5),
        ("bottleneck", [(2, 6)] * 3, [(2, 6)], 2),
        ("wasserstein", [(2, 6)] * 3, [(2, 6)], 4),
        ("wasserstein", [(2, 6)] * 3 + [(3, 9)], [(2, 6), (3, 9)], 4),
        ("bottleneck", [(0, 6), (0, 1)], [(0, 9)] * 3 + [(0, 11)], 5),
        ("wasserstein --order inf", [(0, 6), (1, 2)], [(0, 9)] * 3 + [(0, 11)], 5),
        ("bottleneck", [(0, 8)], [(4, 4)], 4),
        ("bottleneck", [(8, 0)], [(9, 1), (inf, inf), (-inf, -inf)], 1),
        ("bottleneck", [(0, inf)], [(0, 4)], inf),
        ("bottleneck", [(-inf, 2)], [(-inf, 5)], 3),
        ("wasserstein", [(2, inf)], [(2, -inf)], inf),
        ("wasserstein", [(-inf, 2)], [(2, inf)], inf),
        ("wasserstein", [(-inf, inf)], [(inf, -inf)], inf),
        (
            "wasserstein --order 2",
            [(0, inf), (9, inf), (-inf, inf)],
            [(5, inf), (3, inf), (-inf, inf)],
            5,
        ),
        ("wasserstein --order 2", [(0, 2), (0, 1e16)], [(10, 14), (1, 1e16)], 6**0.5),
        ("wasserstein", [(0, 2e-200), (1, 1e200)], [(0, 3e-200), (1, 1e200)], 1e-200),
        ("wasserstein --order 5", [(0, 2)] * 50, [(0, 3)] * 50, 50**0.2),
        ("wasserstein --order 5", [(0, 2)] * 50, [(1, 3)] * 50, 50**0.2),
        ("wasserstein --order 1e6", [(0, 20)] * 2, [(1, 23)] * 2, 3 * 2**1e-6),
        ("wasserstein", [(0, 10), (0, 1)], [(0, 1)], 5),
        ("bottleneck --ground 2", [(0, 1e202)], [(3e200, 1.04e202)], 5e200),
        ("hausdorff", [(0,), (1,), (3,), (4,)], [(0,), (4,)], 1),
        ("hausdorff", [(0, 0)], [(3e-200, 4e-200)], 5e-200),
        ("hausdorff", [(0, 0)], [(3e200, 4e200)], 5e200),
        ("hausdorff --metric manhattan", [(0, 0)], [(3, 4)], 7),
        ("hausdorff --metric chebyshev", [(0, 0)], [(3, 4)], 4),
        ("hausdorff --metric cosine", [(5, 0)], [(3, 4)], 0.4),
        ("hausdorff --metric angular", [(5, 0)], [(0, 4)], math.pi / 2),
    ],
)
def test_hard_cases_in_both_orders(save, words, first, second, expected):
    files = save(first), save(second)
    assert distance(words, *files) == pytest.approx(expected, rel=1e-14, abs=0)
    assert distance(words, *reversed(files)) == pytest.approx(expected, rel=1e-14, abs=0)


# For orders 1, 2, 3 as far as they go. Those of hera_100 are from SciPy's exact assignment solver.
REFERENCE = [
    ("5", "inf", [4.320655, 1.7323016335246, 1.396199948]),
    ("5", "1", [6.603006, 2.73426775794691, 2.13072755216204]),
    ("5", "2", [5.1888795679967, 2.26649677575857, 1.86434961396614]),
    ("100", "inf", [27.5569009, 3.38004972483238, 1.9045814702967]),
    ("100", "1", [40.4375855, 4.75230949482338, 2.556594741819]),
    ("100", "2", [31.7186648798849, 3.81106601700167, 2.09695346034248]),
    ("diag3", "inf", [0]),
    ("inf_1", "inf", [3]),
    ("inf_2", "inf", [inf]),
    ("5000", "inf", [305.9207362]),
]


def hera(name):
    return [public_data(f"diagrams/hera_{name}_{side}.txt") for side in "AB"]


@pytest.mark.parametrize(("name", "ground", "values"), REFERENCE)
def test_reference_values(name, ground, values):
    for order, expected in enumerate(values, 1):
        found = distance(f"wasserstein --order {order} --ground {ground}", *hera(name))
        assert found == pytest.approx(expected, rel=1e-9)


def test_reference_bottleneck():
    assert distance("bottleneck", *hera("5000")) == pytest.approx(0.56679, rel=1e-14)


def scattered(seed, count):
    stream = random.Random(seed)
    return [(b := stream.randrange(200), b + stream.randrange(1, 60)) for _ in range(count)]


@pytest.mark.parametrize("kind", ["bottleneck", "wasserstein", "hausdorff"])
def test_matching_depends_on_neither_threads_nor_instructions(save, kind):
    files = save(scattered(1, 1500)), save(scattered(2, 1300))
    words = f"distance {kind} --table matching"
    assert rows(f"{words} --threads 3", *files) == rows(
        f"{words} --threads 1 --isa baseline", *files
    )


def test_equal_births_agree_with_the_general_method(save):
    """A far point in both diagrams adds nothing, but makes the births unequal."""
    stream = random.Random(0)
    sides = [[(0, stream.expovariate(rate)) for _ in range(n)] for rate, n in [(1, 700), (2, 900)]]
    for words in ["bottleneck", "wasserstein", "wasserstein --order 3 --ground 2"]:
        general = distance(words, *(save([*side, (1e3, 1e3 + 1)]) for side in sides))
        assert distance(words, *map(save, sides)) == pytest.approx(general, rel=1e-12)


def test_a_row_for_each_dimension(save):
    first = save([(0, 0, 3), (0, 0, inf), (2, 4, 5)])
    second = save([(0, 0, 4), (0, 0, inf)])
    found = rows("distance bottleneck", first, second)
    assert [(int(row["dim"]), float(row["distance"])) for row in found] == [
        (0, 1),
        (1, 0),
        (2, 0.5),
    ]
    assert distance("bottleneck --dim 2", first, second) == 0.5

    plain = save([(4, 5.25)])
    assert "--dim" in refusal("distance bottleneck", first, plain)
    assert distance("bottleneck --dim 2", first, plain) == 0.25
    assert distance("bottleneck", save([(2, 4, 5)]), "-", input="4 5.25\n") == 0.25


def test_matching_table(save):
    files = save([(0, 1), (0, 10), (5, 5), (1, inf)]), save([(1, 12), (20, 26)])
    printed = run("distance wasserstein --table matching --dim 1 --format csv", *files).stdout
    assert printed.splitlines()[1:] == [
        "1,3,1,inf,,,,inf",
        "1,,,,1,20,26,3",
        "1,1,0,10,0,1,12,2",
        "1,0,0,1,,,,0.5",
    ]


def test_hausdorff_in_each_direction(save):
    files = save([(0,), (1,), (9,)]), save([(-2,), (4,)])
    assert rows("distance hausdorff", *files) == [
        {"distance": "5", "first_to_second": "5", "second_to_first": "3"}
    ]
    found = rows("distance hausdorff --table matching", *files)
    assert [(row["first_point"], row["second_point"]) for row in found] == [("2", "1"), ("1", "1")]


@pytest.mark.parametrize("kind", ["bottleneck", "wasserstein", "hausdorff"])
def test_all_pairs(save, kind):
    files = [str(save([(0, 1000 + k * k)])) for k in range(25)]
    found = rows(f"distance {kind} --threads 2", *files)
    assert [(row["first"], row["second"], float(row["distance"])) for row in found] == [
        (files[i], files[j], j * j - i * i) for i, j in itertools.combinations(range(25), 2)
    ]


@pytest.mark.parametrize(
    ("words", "second", "code", "cause"),
    [
        ("wasserstein --order 0.5", [(1, 2)], 2, "--order"),
        ("wasserstein --order 1e7", [(1, 2)], 2, "order must be"),
        ("wasserstein --ground 3", [(1, 2)], 2, "--ground"),
        ("bottleneck --order 2", [(1, 2)], 2, "--order is for wasserstein"),
        ("bottleneck --metric cosine", [(1, 2)], 2, "--metric is for hausdorff"),
        ("bottleneck", [(1, math.nan)], 2, "second.txt"),
        ("bottleneck", [(1, 1.7e308)], 3, "write inf"),
        ("botleneck", [(1, 2)], 2, "bottleneck"),
        ("hausdorff --dim 1", [(1, 2)], 2, "--dim is for diagrams"),
        ("hausdorff", [(1, 2, 3)], 2, "second.txt has 3 coordinates"),
        ("hausdorff", [], 2, "second.txt"),
        ("hausdorff --metric angular", [(1, 1), (0, 0)], 2, "second.txt: point 2 of 2 is the zero"),
        ("hausdorff --input sparse", [(0, 1, 2)], 2, "first.txt"),
    ],
)
def test_refusals(save, words, second, code, cause):
    files = save([(1, 3)], "first.txt"), save(second, "second.txt")
    assert cause in refusal(f"distance {words}", *files, code=code)


def test_needs_two_files(save):
    assert "two files" in refusal("distance bottleneck", save([(0, 1)]))
    assert "standard input" in refusal("distance bottleneck - -", input="0 1\n")


@pytest.mark.parametrize(
    ("kind", "tables", "shown"),
    [
        ("wasserstein", [[(0, 0, inf), (1, 1, 2)], [(1, 1, 3)]], "a_`0`, dimension 1"),
        ("bottleneck", [[], []], "a_`1`"),
        ("hausdorff", [[(0, 0), (1, 2)], [(1, 3)]], "a_`1`"),
        ("bottleneck", [[(0, 1)], [(0, 2)], [(0, inf)]], "Blank cells are infinite"),
    ],
)
def test_plots(save, tmp_path, kind, tables, shown):
    files = [save(table, f"a_`{k}`").name for k, table in enumerate(tables)]
    run(f"distance {kind} --plot plot.svg", *files, cwd=tmp_path)
    assert shown in (tmp_path / "plot.svg").read_text()


def test_the_colours_of_equal_files_start_at_zero(save, tmp_path):
    run("distance bottleneck --plot", tmp_path / "plot.gp", *[save([(0, 1)])] * 3)
    assert "set cbrange [0:1]" in (tmp_path / "plot.gp").read_text()
