/* Ψ as an exact polynomial, term by term from Definition 3. */
#ifndef TC_BOUNDS_PSI_POLYNOMIAL_H
#define TC_BOUNDS_PSI_POLYNOMIAL_H

#include "bounds/psi/case.h"

#include <flint/fmpz_mpoly.h>

enum { TC_VARIABLE_P, TC_VARIABLE_R, TC_VARIABLE_S, TC_PSI_VARIABLES };

/* Homogeneous of degree b in p, r = q - p and s = 1 - q, with about b min(l, b) terms. The ring has
 * TC_PSI_VARIABLES variables. */
void tc_psi_polynomial(fmpz_mpoly_t psi, ulong b, ulong l, const fmpz_mpoly_ctx_t ring);

#endif
