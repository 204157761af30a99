"""Errors to plant, one at a time, each with a claim whose verdict it must change."""

import re
from typing import NamedTuple


class Mutant(NamedTuple):
    name: str
    claim: str
    path: str
    right: str
    wrong: str

    def apply(self, source):
        """Spaces match line breaks too, so that reformatting leaves a patch working."""
        pattern = r"\s+".join(map(re.escape, self.right.split()))
        patched, count = re.subn(pattern, lambda _: self.wrong, source)
        if count != 1:
            raise ValueError(f"{self.name}: {self.path} has {self.right!r} {count} times, not once")
        return patched


PSI = "bounds/psi/"
CLAIMS = "analysis/claims/"

# fmt: off
MUTANTS = [Mutant(*row) for row in [
    # In the library.
    ("index-set-too-large", "tdd.definition3", PSI + "polynomial.c",
     "w < l && w < b", "w <= l && w < b"),
    ("multinomial-off-by-one", "tdd.lemma-s6", PSI + "polynomial.c",
     "coefficient, v + 1)", "coefficient, u + v)"),
    ("term-without-s", "tdd.property3", PSI + "polynomial.c",
     "u + w < b", "u + w <= b"),
    ("one-term-too-few", "ours.closed-form", PSI + "case.h",
     "l < b ? l : b - 1", "l + 1 < b ? l : b - 2"),
    ("exact-psi-flipped-sign", "tdd.theorem1", PSI + "exact.c",
     "shares->r, alone[i]); fmpz_sub(", "shares->r, alone[i]); fmpz_add("),
    ("exact-slope-dropped-factor", "ours.evaluation", PSI + "exact.c",
     "fmpz_mul_ui(value, value, b);", ""),
    ("ball-slope-wrong-binomial", "ours.evaluation", PSI + "ball.c",
     "tc_binomial_coefficient(part, b - 1,", "tc_binomial_coefficient(part, b,"),
    ("mass-stays-strictly", "ours.critical", PSI + "mass.c",
     "sign <= 0 ? TC_MASS_STAYS", "sign < 0 ? TC_MASS_STAYS"),
    ("mass-always-grows-at-c-1", "tdd.definition-s3", PSI + "mass.c",
     "if (least_p && at->b > 1", "if (at->b > 1"),
    ("critical-mass-exists-strictly", "ours.critical", PSI + "critical.c",
     "compare_with_least_level(b, c) >= 0", "compare_with_least_level(b, c) > 0"),
    ("chain-skips-a-link", "ours.chained.recurrence", PSI + "chained.c",
     "j <= tc_psi_terms(", "j < tc_psi_terms("),
    ("sharp-wrong-parity", "ours.sharp.chance", "bounds/sharp/shells.c",
     "first % 2 ||", "first % 3 ||"),
    ("sharp-unit-halved", "ours.sharp.measures", "bounds/sharp/shells.c",
     "shares.r, -TC_SPLIT_BITS)", "shares.r, -TC_SPLIT_BITS - 1)"),
    ("boundary-without-signs", "tae.eq11", "persistence/oracle/homology.c",
     "k % 2 ? modulus - 1 : 1", "1"),
    ("multiplicity-flipped-sign", "tae.eq13", "persistence/oracle/homology.c",
     "tc_persistent_betti(complex, dim, i, j, modulus)) -",
     "tc_persistent_betti(complex, dim, i, j, modulus)) +"),
    # In the statements.
    ("lemma1-dropped-factor", "tdd.lemma1", CLAIMS + "tdd/generalisation.c",
     "tc_whole(model->classes)", "tc_whole(1)"),
    ("indicator-ignores-overlap", "tdd.lemma-s1", CLAIMS + "tdd/generalisation.c",
     "labels == 1", "labels >= 1"),
    ("connected-at-beta", "tdd.theorem1", CLAIMS + "families/measures.h",
     "draws->beta) < 0", "draws->beta) <= 0"),
    ("g-off-by-one", "tdd.lemma-s5", CLAIMS + "tdd/index_set.h",
     "? b - x - l + 1 :", "? b - x - l + 2 :"),
    ("telescoping-flipped-sign", "tdd.lemma-s6.part1", CLAIMS + "tdd/telescoping.c",
     "fmpz_mpoly_sub(", "fmpz_mpoly_add("),
    ("derivative-off-by-one", "ours.derivative", CLAIMS + "ours/formulas.c",
     "w <= k - 2", "w <= k - 1"),
    ("log-concave-wrong-neighbour", "ours.log-concave-b", CLAIMS + "ours/sample_size.c",
     "b + 1, l, algebra->ring", "b + 1, l + 1, algebra->ring"),
    ("shells-too-narrow", "ours.sharp", CLAIMS + "ours/sharp.c",
     "int shell = 1 +", "int shell = 1 + 2 *"),
    ("stability-dropped-factor", "tae.eq17", CLAIMS + "tae/stability.c",
     "tc_whole(2), all->hausdorff[set]", "tc_whole(1), all->hausdorff[set]"),
    ("correction-too-small", "tae.theorem1.corrected", CLAIMS + "tae/stability.c",
     "corrected ? tc_over(1, 2)", "corrected ? tc_whole(1)"),
    ("theorem1-mended", "tae.theorem1", CLAIMS + "tae/stability.c",
     "tc_over(1, 2) : tc_whole(2)", "tc_over(1, 2) : tc_over(1, 2)"),
    ("eq30-exponent-off-by-one", "tae.theorem2.iid", CLAIMS + "tae/independent.c",
     "tail_integral(&at->pair, n - 1)", "tail_integral(&at->pair, n - 2)"),
    ("torus-not-glued", "tae.torus", CLAIMS + "tae/surfaces.c",
     "row %= rows;", "row %= rows + 1;"),
]]
# fmt: on
