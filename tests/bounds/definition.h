/* Definition 3 to the letter, in exact rationals, and random cases to try it on. */
#ifndef TC_TESTS_BOUNDS_DEFINITION_H
#define TC_TESTS_BOUNDS_DEFINITION_H

#include "bounds/psi/case.h"
#include "tests/harness.h"

#include "core/numbers/enclosure.h"

/* The triple sum, with slopes taken term by term. */
void defined_psi(fmpq_t value, tc_psi_form form, const tc_case *at);

/* The sign of Ψ(p, q) - (1 - c). */
int defined_sign(const tc_case *at, const fmpq_t p, const fmpq_t q);

/* A case that owns its rationals. */
typedef struct {
    fmpq_t p, q, c;
    tc_case at;
} owned_case;

/* Short decimals, fractions, values within 1e-40 of 0 or 1, and the ends themselves. */
void random_case_init(owned_case *drawn, tc_random *random, ulong largest_b);
void written_case_init(owned_case *written, const char *p, const char *q, ulong b, ulong l,
                       const char *c);
void owned_case_clear(owned_case *owned);
void describe_case(const tc_case *at);

/* Whether the ends are the two nearest decimals of digits + 1 figures around the value. */
bool is_narrowest(const tc_enclosure *enclosure, const fmpq_t value, slong digits);

/* Whether the ends are equal or neighbouring decimals of digits + 1 figures; sets them. */
bool is_narrow(fmpq_t lower, fmpq_t upper, const tc_enclosure *enclosure, slong digits);

#endif
