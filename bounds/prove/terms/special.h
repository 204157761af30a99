/* Values of Ψ, R and the critical mass. Each is monotone in its real arguments, so its range over a
 * box is found at two corners. */
#ifndef TC_BOUNDS_PROVE_TERMS_SPECIAL_H
#define TC_BOUNDS_PROVE_TERMS_SPECIAL_H

#include "bounds/prove/terms/term.h"

/* Sets `range` and `smooth` of a term of one of these kinds, whose operands have been enclosed. */
void tc_enclose_special(tc_terms *terms, tc_term *a);

/* A number, if the arguments of `psi` are short numbers in its domain; otherwise `psi`. */
tc_term *tc_term_psi_value(tc_terms *terms, tc_term *psi);

#endif
