"""The claims about subsamples: their false-alarm probabilities, and witnesses worked out again."""

import re
from fractions import Fraction
from xml.etree import ElementTree

from program import rows, run


def test_sampled_claims_hold_at_another_seed_and_state_their_false_alarm():
    report = ElementTree.fromstring(run("verify *.sampled --seed 5 --format junit").stdout)
    alarms = {}
    for case in report.iter("testcase"):
        text = " ".join(case.find("system-out").text.split())
        alarms[case.get("name")] = float(
            re.search(r"seed 5, false alarm probability (\S+)", text)[1]
        )
    assert len(alarms) == 8 and max(alarms.values()) < 1e-7
    assert alarms["tae.eq17.sampled"] == 0 < alarms["tae.theorem2.iid.sampled"]


def test_the_witnesses_against_the_factor_two():
    rounding, cosine = (row["witness"] for row in rows("verify ours.rounding ours.cosine"))
    assert "X = {0, 2, 7, 9}" in rounding and "Y = {0, 9}" in rounding
    hausdorff = max(0.3 - 0.1, 1 - 0.8)
    assert f"d_B = {(1 - 0.1) - (0.8 - 0.3)} > {2 * hausdorff} = 2 d_H" in rounding
    # Y = {a, c}: its one bar outlives every bar of X, and is cheapest sent to the diagonal.
    ac, cd = 1 - Fraction(20, 25), 1 - Fraction(20 * 15 + 15 * 20, 625)
    assert f"Y = {{a, c}}: d_B = {float(625 * ac / 2)} > {625 * 2 * cd} = 2 d_H" in cosine
