#include "bounds/subsample/union.h"

#include "core/runtime/memory.h"

enum { PRECISION = 128, NEGLIGIBLE_BITS = 90 };

/* balls[k] is the number of balls of k points. */
static uint32_t *count_by_size(const uint32_t *sizes, size_t n, tc_context *context)
{
    uint32_t *balls = tc_allocate(n + 1, sizeof *balls, context);
    for (size_t i = 0; balls && i < n; i++)
        balls[sizes[i]]++;
    return balls;
}

/* p(k) = p(k - 1) (n - k + 1 - m) / (n - k + 1), which is zero past k = n - m. */
static void enclose_sum(arb_t sum, const uint32_t *balls, size_t n, size_t m)
{
    arb_t miss;
    arb_init(miss);
    arb_one(miss);
    arb_zero(sum);
    for (size_t k = 1, left = n; k <= n - m && left > 0; k++) {
        arb_mul_ui(miss, miss, n - k + 1 - m, PRECISION);
        arb_div_ui(miss, miss, n - k + 1, PRECISION);
        if (left < n && arf_abs_bound_lt_2exp_si(arb_midref(miss)) + NEGLIGIBLE_BITS <
                            arf_abs_bound_lt_2exp_si(arb_midref(sum))) {
            arb_mul_ui(miss, miss, left, PRECISION);
            arb_add_error(sum, miss);
            break;
        }
        arb_addmul_ui(sum, miss, balls[k], PRECISION);
        left -= balls[k];
    }
    arb_clear(miss);
}

static bool is_exactly_within(const uint32_t *balls, size_t n, size_t m, const fmpq_t risk)
{
    fmpz_t misses, allowed, sum;
    fmpz_init(misses);
    fmpz_init(allowed);
    fmpz_init(sum);
    fmpz_bin_uiui(misses, n, m);
    fmpz_mul(allowed, misses, fmpq_numref(risk));
    for (size_t k = 1, left = n; k <= n - m && left > 0; left -= balls[k++]) {
        fmpz_mul_ui(misses, misses, n - k + 1 - m);
        fmpz_divexact_ui(misses, misses, n - k + 1);
        fmpz_addmul_ui(sum, misses, balls[k]);
    }
    fmpz_mul(sum, sum, fmpq_denref(risk));
    bool within = fmpz_cmp(sum, allowed) <= 0;
    fmpz_clear(misses);
    fmpz_clear(allowed);
    fmpz_clear(sum);
    return within;
}

static bool is_within(const uint32_t *balls, size_t n, size_t m, const fmpq_t risk)
{
    arb_t sum, allowed;
    arb_init(sum);
    arb_init(allowed);
    enclose_sum(sum, balls, n, m);
    arb_set_fmpq(allowed, risk, PRECISION);
    bool within =
        arb_le(sum, allowed) || (!arb_gt(sum, allowed) && is_exactly_within(balls, n, m, risk));
    arb_clear(sum);
    arb_clear(allowed);
    return within;
}

tc_status tc_union_bound(arb_t sum, const uint32_t *sizes, size_t n, size_t m, tc_context *context)
{
    uint32_t *balls = count_by_size(sizes, n, context);
    if (!balls)
        return TC_NO_MEMORY;
    enclose_sum(sum, balls, n, m);
    free(balls);
    return TC_OK;
}

/* The sum falls with m, and is 0 at m = n. */
tc_status tc_least_certified_size(size_t *m, const uint32_t *sizes, size_t n, const fmpq_t risk,
                                  tc_context *context)
{
    uint32_t *balls = count_by_size(sizes, n, context);
    if (!balls)
        return TC_NO_MEMORY;
    tc_status status = TC_OK;
    *m = n;
    for (size_t too_few = 0; *m - too_few > 1 && status == TC_OK;) {
        size_t middle = too_few + (*m - too_few) / 2;
        if (is_within(balls, n, middle, risk))
            *m = middle;
        else
            too_few = middle;
        status = tc_check_cancelled(context);
    }
    free(balls);
    return status;
}
