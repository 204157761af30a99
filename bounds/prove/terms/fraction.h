/* A term as a quotient of polynomials in its generators: the parts that are not sums, products or
 * whole powers. Related parts share a generator, so exp(x) is the square of exp(x/2) if both
 * occur. Wherever the term is defined, the denominator is not 0 and the quotient is its value. */
#ifndef TC_BOUNDS_PROVE_TERMS_FRACTION_H
#define TC_BOUNDS_PROVE_TERMS_FRACTION_H

#include "bounds/prove/terms/calculus.h"

#include <flint/fmpq_mpoly.h>

enum { TC_MOST_GENERATORS = 128 };

typedef struct {
    tc_terms *terms;
    tc_term *generators[TC_MOST_GENERATORS];
    slong count;
    fmpq_mpoly_ctx_t ring;
    fmpq_mpoly_t numerator, denominator; /* coprime; the denominator is monic */
} tc_fraction;

/* False, with nothing to clear, if the polynomials would be too large. */
bool tc_fraction_init(tc_fraction *fraction, tc_terms *terms, tc_term *a);
void tc_fraction_clear(tc_fraction *fraction);

/* A polynomial of the fraction's ring, as a term: a number times a primitive polynomial whose
 * leading coefficient is positive. */
tc_term *tc_fraction_term(const tc_fraction *fraction, const fmpq_mpoly_t polynomial);

/* One of its summands: a number times a monomial. */
tc_term *tc_fraction_summand(const tc_fraction *fraction, const fmpq_mpoly_t polynomial,
                             slong index);

/* The numerator as leading g^degree + middle g^(degree/2) + constant, for one generator g. */
typedef struct {
    tc_term *leading, *middle, *constant; /* `middle` is NULL if there is no such summand */
    slong degree;
} tc_trinomial;

/* False if the numerator is free of the generator, or has another form in it. */
bool tc_fraction_trinomial(tc_trinomial *form, const tc_fraction *fraction, slong generator);

/* middle^2 - 4 leading constant */
tc_term *tc_trinomial_discriminant(tc_terms *terms, const tc_trinomial *form);

bool tc_fraction_is_polynomial(const tc_fraction *fraction);

#endif
