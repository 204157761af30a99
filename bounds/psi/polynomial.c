#include "bounds/psi/polynomial.h"

void tc_psi_polynomial(fmpz_mpoly_t psi, ulong b, ulong l, const fmpz_mpoly_ctx_t ring)
{
    fmpz_t coefficient;
    fmpz_init(coefficient);
    fmpz_mpoly_zero(psi, ring);
    for (ulong w = 0; w < l && w < b; w++) {
        fmpz_bin_uiui(coefficient, b, w);
        for (ulong u = 1; u + w < b; u++) {
            ulong v = b - w - u;
            fmpz_mul_ui(coefficient, coefficient, v + 1);
            fmpz_divexact_ui(coefficient, coefficient, u);
            ulong powers[] = {[TC_VARIABLE_P] = u, [TC_VARIABLE_R] = w, [TC_VARIABLE_S] = v};
            fmpz_mpoly_push_term_fmpz_ui(psi, coefficient, powers, ring);
        }
    }
    fmpz_mpoly_sort_terms(psi, ring);
    fmpz_clear(coefficient);
}
