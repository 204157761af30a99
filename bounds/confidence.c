#include "bounds/confidence.h"

#include <math.h>

#include "bounds/binomial.h"
#include "bounds/root.h"

enum { ESTIMATE_BITS = 60, FIRST_PRECISION = 128, LAST_PRECISION = 8192, MOST_NEWTON_STEPS = 40 };

static bool head_is_within_exactly(ulong n, ulong k, const fmpq_t rate, const fmpq_t error)
{
    fmpz_t head, whole;
    fmpz_init(head);
    fmpz_init(whole);
    fmpz_sub(whole, fmpq_denref(rate), fmpq_numref(rate));
    tc_binomial_head_exact(head, n, k, fmpq_numref(rate), whole);
    fmpz_mul(head, head, fmpq_denref(error));
    fmpz_pow_ui(whole, fmpq_denref(rate), n);
    fmpz_mul(whole, whole, fmpq_numref(error));
    bool within = fmpz_cmp(head, whole) <= 0;
    fmpz_clear(head);
    fmpz_clear(whole);
    return within;
}

bool tc_confidence_confirms(ulong events, ulong trials, const fmpq_t rate, const fmpq_t error)
{
    if (events >= trials)
        return false;
    arb_t r, x, head;
    fmpq_t rest;
    arb_init(r);
    arb_init(x);
    arb_init(head);
    fmpq_init(rest);
    fmpq_sub(rest, &(fmpq){1, 1}, rate);

    bool within = false, decided = false;
    for (slong precision = FIRST_PRECISION; !decided && precision <= LAST_PRECISION;
         precision *= 4) {
        arb_set_fmpq(r, rate, precision);
        arb_set_fmpq(x, rest, precision);
        tc_binomial_head(head, trials, events + 1, r, x, precision);
        arb_set_fmpq(x, error, precision);
        within = arb_le(head, x);
        decided = within || arb_gt(head, x);
    }
    arb_clear(r);
    arb_clear(x);
    arb_clear(head);
    fmpq_clear(rest);
    return decided ? within : head_is_within_exactly(trials, events + 1, rate, error);
}

tc_status tc_confidence_trials(ulong *trials, ulong events, const fmpq_t rate, const fmpq_t error,
                               tc_context *context)
{
    ulong too_few, enough = events;
    do {
        if (enough >= TC_MAX_CONFIDENCE_TRIALS)
            return tc_fail(context, TC_LIMIT, "this confidence needs more than %d trials",
                           TC_MAX_CONFIDENCE_TRIALS);
        too_few = enough;
        enough = FLINT_MIN(2 * enough + 1, (ulong)TC_MAX_CONFIDENCE_TRIALS);
    } while (!tc_confidence_confirms(events, enough, rate, error));

    while (enough - too_few > 1) {
        ulong middle = too_few + (enough - too_few) / 2;
        *(tc_confidence_confirms(events, middle, rate, error) ? &enough : &too_few) = middle;
    }
    *trials = enough;
    return TC_OK;
}

static double log_factorial(double n)
{
    return lgamma_r(n + 1, &(int){0});
}

/* The log of the tail is concave in log x, so Newton's method converges. */
double tc_confidence_estimate(ulong events, ulong trials, double error)
{
    double k = (double)events, n = (double)trials, level = log(error);
    if (events == trials)
        return exp(level / n);
    double ways = log_factorial(n) - log_factorial(k) - log_factorial(n - k);
    double zz = -2 * level - log(-4 * level); /* about the square of the normal quantile */
    double x = (k + zz / 2 - sqrt(zz * (k * (n - k) / n + zz / 4))) / (n + zz);
    for (int i = 0; i < MOST_NEWTON_STEPS; i++) {
        double odds = x / (1 - x), term = 1, sum = 1;
        for (ulong j = events; term > 1e-10; j++)
            sum += term *= odds * (double)(trials - j) / (double)(j + 1);
        double excess = ways + k * log(x) + (n - k) * log1p(-x) + log(sum) - level;
        x *= exp(-excess * sum / k);
        if (fabs(excess) < 1e-4)
            break;
    }
    return x;
}

/* P(at most `events` in `trials`) = error, in the odds of an event. */
typedef struct {
    ulong events, trials;
    const fmpq *error;
} upper_equation;

static void evaluate(arb_t value, arb_t slope, arb_t level, const arb_t odds, const void *data,
                     slong precision)
{
    const upper_equation *at = data;
    ulong n = at->trials, k = at->events;
    arb_t r, x;
    arb_init(r);
    arb_init(x);
    arb_add_ui(x, odds, 1, precision);
    arb_inv(x, x, precision);
    arb_mul(r, x, odds, precision);
    tc_binomial_head(value, n, k + 1, r, x, precision);

    /* z d/dz = -(n - k) C(n,k) r^(k+1) x^(n-k) */
    tc_binomial_coefficient(slope, n, k, precision);
    arb_mul_si(slope, slope, -(slong)(n - k), precision);
    arb_pow_ui(r, r, k + 1, precision);
    arb_pow_ui(x, x, n - k, precision);
    arb_mul(slope, slope, r, precision);
    arb_mul(slope, slope, x, precision);
    arb_set_fmpq(level, at->error, precision);
    arb_clear(r);
    arb_clear(x);
}

/* Whether a limit, or its complement, is proved to be no less than the root. */
static bool is_safe(double limit, bool complement, const upper_equation *at)
{
    fmpq_t rate;
    fmpq_init(rate);
    tc_rational_set_double(rate, limit);
    if (complement)
        fmpq_sub(rate, &(fmpq){1, 1}, rate);
    bool safe = tc_confidence_confirms(at->events, at->trials, rate, at->error);
    fmpq_clear(rate);
    return safe;
}

/* The upper limit or, with `complement`, one minus it to full relative accuracy. */
static tc_status find_limit(double *limit, bool complement, const upper_equation *at,
                            tc_context *context)
{
    double trivial = complement ? 0 : 1;
    *limit = trivial;
    if (at->events == at->trials)
        return TC_OK;

    double seen = (double)at->events + 1, unseen = (double)(at->trials - at->events);
    tc_odds_equation equation = {evaluate, at, at->trials + 1, log(seen / unseen),
                                 2 * sqrt(1 / seen + 1 / unseen)};
    double error = fmpq_get_d(at->error);
    if (error > 1e-100 && error <= TC_GREATEST_ESTIMATED_ERROR) {
        double rest = tc_confidence_estimate(at->trials - at->events, at->trials, error);
        equation.start = log1p(-rest) - log(rest);
    }
    arb_t root;
    arb_init(root);
    tc_status status = tc_solve_odds(root, 0, &equation, ESTIMATE_BITS, context);
    if (!complement)
        arb_inv(root, root, FIRST_PRECISION);
    arb_add_ui(root, root, 1, FIRST_PRECISION);
    arb_inv(root, root, FIRST_PRECISION);
    double guess = arf_get_d(arb_midref(root), complement ? ARF_RND_FLOOR : ARF_RND_CEIL);
    arb_clear(root);
    TC_TRY(status);

    /* The estimate is not trusted: it retreats, ever faster, until it is proved safe. */
    guess = fmin(fmax(guess, complement ? 0 : 0x1p-1000), complement ? 1 - 0x1p-53 : 1);
    for (int i = 0; 0x1p-1001 < guess && guess < 1; i++) {
        if (is_safe(guess, complement, at)) {
            *limit = guess;
            break;
        }
        guess += ldexp(complement ? -guess : guess, i - 52);
    }
    return TC_OK;
}

tc_status tc_confidence_upper(double *limit, ulong events, ulong trials, const fmpq_t error,
                              tc_context *context)
{
    return find_limit(limit, false, &(upper_equation){events, trials, error}, context);
}

tc_status tc_confidence_lower(double *limit, ulong events, ulong trials, const fmpq_t error,
                              tc_context *context)
{
    return find_limit(limit, true, &(upper_equation){trials - events, trials, error}, context);
}
