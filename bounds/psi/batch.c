#include "bounds/psi/batch.h"

#include "bounds/psi/critical.h"
#include "bounds/psi/fast/stage.h"
#include "bounds/psi/mass.h"
#include "bounds/psi/value.h"

/* What the kernel's odds are usually good to. Too hopeful a figure costs a Newton step, no more. */
enum { SEED_BITS = 96 };

tc_status tc_psi_batch(tc_enclosure *results, tc_psi_form form, const tc_case *cases, size_t count,
                       slong digits, tc_certifier *certifier, tc_context *context)
{
    bool settled[TC_FAST_CASES];
    for (size_t i = 0; i < count; i++) {
        if (i % TC_FAST_CASES == 0) {
            TC_TRY(tc_check_cancelled(context));
            tc_fast_psi(results + i, settled, form, cases + i, FLINT_MIN(count - i, TC_FAST_CASES),
                        digits, &certifier->tables, context->isa);
        }
        if (settled[i % TC_FAST_CASES])
            continue;
        certifier->slow_cases++;
        TC_TRY(tc_psi_enclose(&results[i], form, &cases[i], digits, context));
    }
    return TC_OK;
}

static tc_status finish_root(tc_enclosure *root, const tc_case *at, bool least_p, tc_pair seed,
                             slong digits, tc_context *context)
{
    if (seed.high > 0) {
        arb_t odds;
        arb_init(odds);
        tc_pair_get_arb(odds, seed);
        tc_status status = tc_mass_from_seed(root, at, least_p, odds, SEED_BITS, digits, context);
        arb_clear(odds);
        if (status != TC_UNDECIDED)
            return status;
    }
    return (least_p ? tc_least_p : tc_mass)(root, at, digits, context);
}

static tc_status roots(tc_enclosure *results, bool least_p, const tc_case *cases, size_t count,
                       slong digits, tc_certifier *certifier, tc_context *context)
{
    bool settled[TC_FAST_CASES];
    tc_pair seeds[TC_FAST_CASES];
    for (size_t i = 0; i < count; i++) {
        if (i % TC_FAST_CASES == 0) {
            TC_TRY(tc_check_cancelled(context));
            tc_fast_mass(results + i, settled, seeds, least_p, cases + i,
                         FLINT_MIN(count - i, TC_FAST_CASES), digits, &certifier->tables,
                         context->isa);
        }
        if (settled[i % TC_FAST_CASES])
            continue;
        certifier->slow_cases++;
        TC_TRY(finish_root(&results[i], &cases[i], least_p, seeds[i % TC_FAST_CASES], digits,
                           context));
    }
    return TC_OK;
}

tc_status tc_mass_batch(tc_enclosure *results, const tc_case *cases, size_t count, slong digits,
                        tc_certifier *certifier, tc_context *context)
{
    return roots(results, false, cases, count, digits, certifier, context);
}

tc_status tc_least_p_batch(tc_enclosure *results, const tc_case *cases, size_t count, slong digits,
                           tc_certifier *certifier, tc_context *context)
{
    return roots(results, true, cases, count, digits, certifier, context);
}

tc_status tc_critical_batch(tc_enclosure *results, const tc_case *cases, size_t count, slong digits,
                            tc_certifier *certifier, tc_context *context)
{
    bool settled[TC_FAST_CASES];
    for (size_t i = 0; i < count; i++) {
        if (i % TC_FAST_CASES == 0)
            tc_fast_critical(results + i, settled, cases + i, FLINT_MIN(count - i, TC_FAST_CASES),
                             digits, &certifier->tables, context->isa);
        if (settled[i % TC_FAST_CASES])
            continue;
        certifier->slow_cases++;
        TC_TRY(tc_critical(&results[i], &cases[i], digits, context));
    }
    return tc_check_cancelled(context);
}
