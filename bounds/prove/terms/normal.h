/* Normal forms: terms that are equal by the laws of fractions, exponentials, logarithms and roots
 * mostly get the same one. Results are remembered in the pool. */
#ifndef TC_BOUNDS_PROVE_TERMS_NORMAL_H
#define TC_BOUNDS_PROVE_TERMS_NORMAL_H

#include "bounds/prove/terms/fraction.h"

/* A term too large to expand is its own normal form. */
tc_term *tc_term_normal(tc_terms *terms, tc_term *a);

typedef struct {
    tc_term *base;
    slong exponent;
} tc_factor;

/* Wherever the term is defined, so is each base, and the term is scale times the powers. */
typedef struct {
    tc_term *scale; /* a number */
    slong count;
    tc_factor items[]; /* the shortest first */
} tc_factors;

/* Into irreducible polynomials in the generators, as far as is affordable. NULL if the pool is
 * spoilt. */
const tc_factors *tc_term_factors(tc_terms *terms, tc_term *a);

#endif
