#include "analysis/audit/error.h"

#include <math.h>

static double guaranteed_mass(const tc_audit *audit, size_t owner, size_t index)
{
    if (index != TC_BEST_CASE)
        return tc_audit_finding(audit, owner, index)->mass_lower;
    double best = 0;
    for (size_t i = 0; i < audit->cases; i++)
        best = fmax(best, tc_audit_finding(audit, owner, i)->mass_lower);
    return best;
}

/* whole - part, rounded up. Overwrites the part. */
static double shortfall(size_t whole, fmpq_t part)
{
    fmpq_sub_ui(part, part, whole);
    return -tc_rational_below(part);
}

tc_error_bound tc_audit_error(const tc_audit *audit, size_t index)
{
    size_t rows = audit->classes.space->count, wrong = rows;
    double least = 1;
    fmpq *mass = _fmpq_vec_init(4), *share = mass + 1, *sum = mass + 2, *mean = mass + 3;
    for (size_t k = 0; k < audit->classes.count; k++) {
        double guaranteed = guaranteed_mass(audit, k, index);
        least = fmin(least, guaranteed);
        tc_rational_set_double(mass, guaranteed);
        fmpq_set_ui(share, audit->classes.spans[k].count, rows);
        fmpq_add(sum, sum, mass);
        fmpq_addmul(mean, share, mass);
        wrong -= tc_audit_finding(audit, k, 0)->grown;
    }
    tc_rational_set_double(mass, least);
    tc_error_bound bound = {shortfall(1, mass), shortfall(1, mean),
                            shortfall(audit->classes.count, sum), (double)wrong / (double)rows};
    _fmpq_vec_clear(mass, 4);
    return bound;
}
