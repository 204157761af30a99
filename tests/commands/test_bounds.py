"""psi, mass, critical and solve against exact rationals computed here."""

import csv
from decimal import Decimal, getcontext
from fractions import Fraction as F
from math import comb
from pathlib import Path

import pytest
from program import refusal, rows, run

getcontext().Emin = -(10**15)


def expected(name):
    """From the defining sum, in exact rationals or by 120-digit bisection, rounded to 40 digits."""
    with open(Path(__file__).parent / "expected" / name) as file:
        return list(csv.DictReader(file))


def psi(p, q, b, steps):
    r, s = q - p, 1 - q
    return sum(
        comb(b, w) * r**w * ((p + s) ** (b - w) - p ** (b - w) - s ** (b - w))
        for w in range(min(steps, b - 1))
    )


def ends(row, digits=15, prefix=""):
    lower, upper = F(row[prefix + "lower"]), F(row[prefix + "upper"])
    assert 0 <= upper - lower <= min(abs(lower), abs(upper)) / 10 ** (digits - 1)
    return lower, upper


def assert_is_mass(row, digits=15):
    p, c, b, steps = F(row["p"]), F(row["c"]), int(row["b"]), int(row["l"])
    lower, upper = ends(row, digits)
    assert lower <= p or lower == upper or psi(p, lower, b, steps) > 1 - c
    assert p <= upper <= 1 and psi(p, upper, b, steps) <= 1 - c


@pytest.mark.parametrize("digits", [1, 15, 20, 38])
@pytest.mark.parametrize("name", ["psi", "mass"])
def test_reference_values_are_enclosed(name, digits):
    for case in expected(f"{name}.csv"):
        value = F(case.pop(name))
        (row,) = rows(name, "--digits", digits, *(f"--{key}={text}" for key, text in case.items()))
        lower, upper = ends(row, digits)
        assert lower <= value <= upper, case


def test_slopes_are_right_when_both_sides_are_nearly_empty():
    tiny = [F(1, 7 * 10**power) for power in (60, 75, 78, 110, 140, 149)]
    for row in rows(
        "psi --b 4,5 --l 1,2 --exact --derivatives --digits 20",
        "--p=" + ",".join(map(str, tiny)),
        "--q=" + ",".join(str(1 - s) for s in tiny),
    ):
        for prefix in ["", "dp_", "dq_"]:
            lower, upper = ends(row, 20, prefix)
            assert lower <= F(row[prefix + "exact"]) <= upper


def test_exact_values_and_derivatives():
    table = rows("psi --p 0,1/3,0.5 --q 0.5:1:0.25 --b 1,2,7 --l 1,3,9 --exact --derivatives")
    assert len(table) == 81
    step = F(1, 10**40)
    for row in table:
        p, q, shape = F(row["p"]), F(row["q"]), (int(row["b"]), int(row["l"]))
        assert F(row["exact"]) == psi(p, q, *shape)
        for prefix, moved in [("dp_", (p + step, q)), ("dq_", (p, q + step))]:
            slope = (psi(*moved, *shape) - psi(p, q, *shape)) / step
            assert abs(F(row[prefix + "exact"]) - slope) < 1e-35
        for prefix in ["", "dp_", "dq_"]:
            lower, upper = ends(row, prefix=prefix)
            assert lower <= F(row[prefix + "exact"]) <= upper


def test_a_grid_is_every_combination_in_the_domain_in_order():
    table = rows("psi --p 0:1:1/3000 --q 0.5,0.25 --b 3 --l 2")
    wanted = [(F(i, 3000), q) for i in range(3001) for q in (F(1, 2), F(1, 4)) if i <= 3000 * q]
    assert [(F(row["p"]), F(row["q"])) for row in table] == wanted
    for row in table:
        lower, upper = ends(row)
        assert lower <= psi(F(row["p"]), F(row["q"]), 3, 2) <= upper


def test_a_long_inner_axis_wraps_round_within_a_block():
    table = rows("psi --p 0,0.001,0.002 --q 0.01:1:0.0001 --b 2 --l 1")
    assert len(table) == 3 * 9901
    for index, row in list(enumerate(table))[::7]:
        p, q = F(index // 9901, 1000), F(100 + index % 9901, 10000)
        assert (F(row["q"]), F(row["lower"])) == (q, 2 * p * (1 - q))


def test_results_depend_on_neither_threads_nor_instruction_set():
    words = "mass --p 0:1:0.004 --l 1,3,20 --b 2,16,300 --c 0.5,0.9 --bound paper,chained"
    assert rows(words, "--threads", 1, "--isa", "baseline") == rows(words, "--threads", 5)


def test_edges_of_the_domain():
    for row in rows("mass --p 0,1e-400,0.3,0.5,1 --l 1,2,40 --b 1,2,3,16 --c 0,1e-400,0.5,0.75,1"):
        assert_is_mass(row)


def test_a_rational_mass_is_found_exactly():
    (row,) = rows("mass --p 0.5 --l 1 --b 2 --c 0.75 --digits 3")
    assert (row["lower"], row["upper"]) == ("0.7500", "0.7500")
    (row,) = rows("mass --p 0.5 --l 2 --b 2 --c 0.75 --digits 3 --bound chained")
    assert (row["lower"], row["upper"]) == ("0.8333", "0.8334")


def test_either_side_of_the_critical_mass():
    (critical,) = rows("critical --b 16 --c 0.9 --digits 200")
    lower, upper = ends(critical, 200)
    assert lower**16 + (1 - lower) ** 16 > F("0.9") > upper**16 + (1 - upper) ** 16
    points = f"{critical['lower']},{critical['upper']}"
    table = rows(f"mass --p {points} --l 1,3 --b 16 --c 0.9 --digits 250")
    for row in table:
        assert_is_mass(row, 250)
    assert [F(row["lower"]) > F(row["p"]) for row in table] == [False, False, True, True]


def test_ten_thousand_digits():
    (row,) = rows("mass --p 0.1 --l 2 --b 6 --c 0.9 --digits 10000")
    assert_is_mass(row, 10000)


def test_a_value_far_below_the_smallest_double():
    (row,) = rows("psi --p 0.1 --q 0.9 --b 1000000 --l 1")
    assert Decimal(row["lower"]) <= Decimal("0.2") ** 1000000 <= Decimal(row["upper"])
    assert Decimal(row["upper"]) / Decimal(row["lower"]) < 1 + Decimal("1e-14")


def test_the_largest_b():
    # With l = 1 and both sides sure to be hit, Ψ = (1 - r)^b to within 0.9^b.
    (row,) = rows("mass --p 0.1 --l 1 --b 1000000 --c 0.9")
    root = Decimal("1.1") - Decimal("0.1") ** Decimal("1e-6")
    assert Decimal(row["lower"]) <= root <= Decimal(row["upper"])


def test_chained_is_the_best_of_all_splits():
    def mass(p, steps, side):
        return rows(f"mass --p {p} --l {steps} --b 16 --c 0.1 --digits 30")[0][side]

    (row,) = rows("mass --p 0.5 --l 3 --b 16 --c 0.1 --bound chained")
    candidates = []
    for split in [(3,), (1, 2), (2, 1), (1, 1, 1)]:
        reached = "0.5"
        for steps in split:
            reached = mass(reached, steps, "lower")
        candidates.append(F(reached))
    lower, upper = ends(row)
    assert lower <= max(candidates) <= upper


def test_a_long_chain_ends_where_growth_stops():
    (critical,) = rows("critical --b 16 --c 0.9 --digits 50")
    for digits in (15, 40):
        (row,) = rows("mass --p 0.1 --l 1000 --b 16 --c 0.9 --bound chained --digits", digits)
        lower, upper = ends(row, digits)
        assert lower <= 1 - F(critical["lower"]) <= upper


def test_solve_for_p_and_c():
    (row,) = rows("solve p --q 0.5 --l 3 --b 16 --c 0.9")
    lower, upper = ends(row)
    assert psi(lower, F(1, 2), 16, 3) < F(1, 10) <= psi(upper, F(1, 2), 16, 3)
    table = rows("solve c --q 0.05,0.5,1 --p 0.1 --l 3 --b 16")
    for row, least in zip(table, [0, 1 - psi(F(1, 10), F(1, 2), 16, 3), 1], strict=True):
        lower, upper = ends(row)
        assert lower <= least <= upper


def test_solve_for_l_and_b():
    def reaches(b, steps):
        return psi(F(1, 10), F(7, 10), b, steps) >= F(1, 10)

    (row,) = rows("solve l --q 0.7 --p 0.1 --b 16 --c 0.9")
    assert int(row["lower"]) == int(row["upper"]) == min(n for n in range(1, 17) if reaches(16, n))
    (row,) = rows("solve b --q 0.7 --p 0.1 --l 2 --c 0.9")
    wanted = [b for b in range(1, 60) if reaches(b, 2)]
    assert list(range(int(row["lower"]), int(row["upper"]) + 1)) == wanted == [3, 4]
    assert rows("solve b --q 0.1 --p 0.1 --l 2 --c 0.9")[0]["upper"] == "inf"
    assert rows("solve b --q 2e-6 --p 1e-6 --l 3 --c 0.9")[0]["at_limit"] == "yes"


@pytest.mark.parametrize(
    "words, reason",
    [
        ("l --q 0.999 --p 0.1 --b 16 --c 0.9", "levels off"),
        ("l --q 0.5 --p 0.001 --b 16 --c 0.9", "R = p for every l"),
        ("b --q 0.9 --p 0.1 --l 2 --c 0.9", "peaks below"),
        ("b --q 2e-9 --p 1e-9 --l 2 --c 0.9", "a larger one might"),
        ("c --q 0.5 --p 0 --l 2 --b 16", "p = 0"),
        ("c --q 0.5 --p 0.1 --l 2 --b 1", "b = 1"),
        ("p --q 0.5 --l 2 --b 16 --c 1", "every p > 0"),
    ],
)
def test_no_solution_gives_no_row_and_the_reason(words, reason):
    result = run(f"solve {words} --format csv")
    assert len(result.stdout.splitlines()) == 1
    assert reason in result.stderr


@pytest.mark.parametrize(
    "words, code, cause",
    [
        ("psi --p 0.5 --q 0.2 --b 4 --l 1", 2, "p ≤ q"),
        ("psi --p 0.5,0.6 --q 0.2 --b 4 --l 1", 2, "no combination is left"),
        ("psi --p 1e-50 --q 0.2 --b 1e6 --l 1 --exact", 3, "--exact"),
        ("critical --b 3 --c 0.2", 2, "no critical mass"),
        ("solve p --p 0.1 --q 0.5 --l 1 --b 4 --c 0.9", 2, "leave out --p"),
        ("solve p --q 0.5 --l 1 --b 4", 2, "needs --c"),
        ("solve q --q 0.5", 2, "p, l, b, c"),
        ("mass --p 0.1 --l 1001 --b 4 --c 0.9 --bound chained", 3, "limit"),
        ("mass --p 0:1:1e-5 --l 1:1000 --b 1:1000 --c 0.9", 3, "limit of 1000000000 cells"),
    ],
)
def test_refusals(words, code, cause):
    assert cause in refusal(words, code=code)


@pytest.mark.parametrize(
    "option, value, code, cause",
    [
        ("p", "1.5", 2, "1.5 is not between 0 and 1"),
        ("c", "0.5,-0.1", 2, "-0.1 is not between"),
        ("p", "0.1x", 2, "not a number"),
        ("p", "", 2, "not a number"),
        ("p", "0.1,", 2, "not a number"),
        ("p", "nan", 2, "not a number"),
        ("p", "1/0", 2, "divides by zero"),
        ("p", "0.1:0.9", 2, "needs a step"),
        ("p", "0:1:0", 2, "cannot be 0"),
        ("p", "1:0:0.1", 2, "empty"),
        ("p", "0:1:1:1", 2, "from:to:step"),
        ("p", "0:1:1e-30", 3, "limit"),
        ("p", "1e-99999999999999999999", 3, "limit"),
        ("b", "2.5", 2, "whole numbers"),
        ("b", "0", 2, "less than 1"),
        ("b", "1000001", 3, "limit"),
        ("l", "1e30", 3, "limit"),
        ("digits", "0", 2, "at least 1"),
        ("digits", "10001", 3, "limit of 10000"),
        ("bound", "chaind", 2, "did you mean chained"),
    ],
)
def test_a_bad_value_is_named_with_its_option(option, value, code, cause):
    settings = {"p": "0.1", "l": "2", "b": "16", "c": "0.9", option: value}
    message = refusal("mass", *(f"--{key}={text}" for key, text in settings.items()), code=code)
    assert f"--{option}" in message and cause in message


def test_numbers_lists_and_ranges_are_read_exactly():
    table = rows("mass --l 1 --b 1 --c 0 --p", ".5, 1/3,+1E-18,0.3:0.1:-0.1,0:1:0.4,1.5/3")
    wanted = ["0.5", "1/3", "1e-18", "0.3", "0.2", "0.1", "0", "0.4", "0.8", "0.5"]
    assert [row["p"] for row in table] == wanted


def test_the_sharp_bound_for_two_draws_is_a_known_surd():
    (row,) = rows("mass --p 0.5 --l 2 --b 2 --c 0.75 --bound sharp --digits 20")
    lower, upper = ends(row, 20)
    assert (4 * lower - 2) ** 2 < 2 < (4 * upper - 2) ** 2


@pytest.mark.parametrize(
    "p, c, steps, searched",
    [("0.1", "0.9", 2, "0.43259"), ("0.1", "0.9", 3, "0.66550"), ("0.5", "0.1", 2, "0.54819")],
)
def test_the_sharp_bound_matches_a_numerical_search(p, c, steps, searched):
    (row,) = rows(f"mass --p {p} --c {c} --l {steps} --b 16 --bound sharp")
    lower, upper = ends(row, 4)
    assert lower <= F(searched) <= upper and len(row["lower"]) == len(searched)


def test_the_three_bounds_are_in_order():
    words = "mass --p 0,0.001,0.1,0.6,1 --l 1:4 --b 1,2,16 --c 0,0.5,1 --bound paper,chained,sharp"
    for row in rows(words, "--across", "bound"):
        assert F(row["lower_paper"]) <= F(row["lower_chained"]) <= F(row["lower_sharp"])
        assert row["l"] != "1" or row["lower_paper"] == row["lower_sharp"]


def test_at_its_time_limit_the_sharp_bound_gives_what_it_has():
    words = "mass --p 0.1 --l 3 --b 16 --c 0.9 --bound sharp"
    for digits in [4, 20]:
        (row,) = rows(words, "--time-limit", 0, "--digits", digits, code=3)
        assert F("0.39") < F(row["lower"]) < F("0.6655") < F(row["upper"])
    assert "limit" in refusal(words, "--digits", 21, code=3)
    assert "limit" in refusal(words.replace("--l 3", "--l 5"), code=3)
