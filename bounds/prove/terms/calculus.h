/* Walks over terms: their parts, substitution and derivatives. */
#ifndef TC_BOUNDS_PROVE_TERMS_CALCULUS_H
#define TC_BOUNDS_PROVE_TERMS_CALCULUS_H

#include "bounds/prove/terms/term.h"

/* Starts as {0}; release `items` with free(). */
typedef struct {
    tc_term **items;
    size_t count, capacity;
} tc_term_list;

void tc_term_list_push(tc_term_list *list, tc_terms *terms, tc_term *item);

/* Appends each part of `a` whose kind is in `wanted` once, inner ones first, looking inside the
 * kinds in `opened` only. Until the next walk, a part's `position` is its place in the list. */
void tc_term_parts(tc_term_list *list, tc_terms *terms, tc_term *a, unsigned wanted,
                   unsigned opened);

/* An innermost part of one of these kinds, or NULL. */
tc_term *tc_term_innermost(tc_term *a, unsigned kinds);

/* `a` with `to` wherever `from` occurs. */
tc_term *tc_term_replace(tc_terms *terms, tc_term *a, tc_term *from, tc_term *to);
tc_term *tc_term_substitute(tc_terms *terms, tc_term *a, int variable, tc_term *value);

/* Right wherever `a` is defined and no base of a real power or root is 0. Unknown for mass and
 * critical. */
tc_term *tc_term_derivative(tc_terms *terms, tc_term *a, int variable);

/* The polynomial that defines a term of kind PSI. */
tc_term *tc_term_psi_formula(tc_terms *terms, const tc_term *psi);

/* p^b + (1 - p)^b: the chance that b draws all fall on one side. */
tc_term *tc_term_one_sided(tc_terms *terms, tc_term *p, slong b);

#endif
