/* Evaluates statements at rational points, sharing no code with the prover or with bounds/psi. It
 * reads only the narrow form that the soundness test writes: each operation in parentheses, and
 * one-letter variables x, y, z and n. */
#ifndef TC_TESTS_BOUNDS_PROVE_REFEREE_H
#define TC_TESTS_BOUNDS_PROVE_REFEREE_H

#include "core/numbers/flint.h"

#define REFEREE_VARIABLES "xyzn"

typedef enum { RULED_TRUE, RULED_FALSE, RULED_UNDEFINED, RULED_UNSURE } ruling;

/* One comparison, at the point with these four coordinates. */
ruling referee_rule(const char *comparison, const fmpq *point);

/* NaN where it is undefined. */
double referee_estimate(const char *expression, const fmpq *point);

#endif
