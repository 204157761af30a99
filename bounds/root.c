#include "bounds/root.h"

#include <math.h>

enum { ROUGH_BITS = 30, MOST_ROUGH_STEPS = 400, MOST_FINE_STEPS = 64 };

typedef struct {
    const tc_odds_equation *equation;
    slong guard; /* the bits that evaluation was last found to lose */
    arb_t step, value, slope, level;
} newton;

/* Newton's step in log z. Far from the root it is taken on log f, which is nearly straight. */
static void take_step(newton *state, const arb_t z, bool rough, slong precision)
{
    const tc_odds_equation *equation = state->equation;
    equation->evaluate(state->value, state->slope, state->level, z, equation->data, precision);
    if (rough) {
        arb_div(state->step, state->level, state->value, precision);
        arb_log(state->step, state->step, precision);
        arb_mul(state->step, state->step, state->value, precision);
    } else {
        arb_sub(state->step, state->level, state->value, precision);
    }
    arb_div(state->step, state->step, state->slope, precision);
}

/* Raises the precision until the step is known to 2^-bits or, if rough, to a part in 256. */
static tc_status find_step(newton *state, const arb_t z, bool rough, slong bits,
                           tc_context *context)
{
    for (;; state->guard = 2 * state->guard + 16) {
        TC_TRY(tc_check_cancelled(context));
        take_step(state, z, rough, bits + state->guard);
        if (arb_is_finite(state->step) && (mag_cmp_2exp_si(arb_radref(state->step), -bits) < 0 ||
                                           (rough && arb_rel_accuracy_bits(state->step) >= 8)))
            return TC_OK;
    }
}

static void set_exp(arb_t z, double logarithm)
{
    arb_set_d(z, logarithm);
    arb_exp(z, z, 64);
    arb_get_mid_arb(z, z);
}

/* Newton's method while its steps halve; otherwise doubling strides, then bisection. */
static tc_status locate(newton *state, arb_t z, tc_context *context)
{
    double at = state->equation->start, reach = state->equation->scale;
    double below = -INFINITY, above = INFINITY, last = INFINITY;
    for (int i = 0; i < MOST_ROUGH_STEPS; i++) {
        set_exp(z, at);
        TC_TRY(find_step(state, z, true, ROUGH_BITS + 8, context));
        double step = arf_get_d(arb_midref(state->step), ARF_RND_NEAR);
        if (fabs(step) < ldexp(1, -ROUGH_BITS))
            break;
        *(step > 0 ? &below : &above) = at;

        bool converging = fabs(step) <= 0.6 * last && below < at + step && at + step < above;
        last = fabs(step);
        if (isfinite(above - below)) {
            at = converging ? at + step : (below + above) / 2;
        } else if (converging && last <= reach) {
            at += step;
        } else {
            at += copysign(reach, step);
            reach *= 2;
        }
    }
    return TC_OK;
}

/* If degree |step| is small, f' changes by a factor within 4 degree |step| of 1 between z and
 * z (1 + 2 step). So the root lies there, at z (1 + step) give or take 4 degree step^2 z. */
static tc_status refine(newton *state, arb_t z, slong known, slong bits, tc_context *context)
{
    slong lost = (slong)FLINT_BIT_COUNT(state->equation->degree) + 2;
    bits = FLINT_MAX(bits, lost + 16);
    for (int i = 0; i < MOST_FINE_STEPS; i++) {
        slong wanted = FLINT_MIN(bits + 2, 2 * FLINT_MAX(known, ROUGH_BITS));
        arb_get_mid_arb(z, z);
        TC_TRY(find_step(state, z, false, wanted, context));
        slong size = 1 + FLINT_MAX(arf_abs_bound_lt_2exp_si(arb_midref(state->step)), -wanted);
        if (size >= 0)
            break;
        arb_add_error_2exp_si(state->step, 2 * size + lost);
        arb_addmul(z, z, state->step, wanted + 8);
        known = FLINT_MIN(wanted, -2 * size - lost);
        if (known >= bits + 2 && size + lost < -8)
            return TC_OK;
    }
    return tc_fail(context, TC_UNDECIDED, "the search for a root did not converge");
}

tc_status tc_solve_odds(arb_t z, slong seed_bits, const tc_odds_equation *equation, slong bits,
                        tc_context *context)
{
    newton state = {.equation = equation, .guard = (slong)FLINT_BIT_COUNT(equation->degree) + 8};
    arb_init(state.step);
    arb_init(state.value);
    arb_init(state.slope);
    arb_init(state.level);

    tc_status status = seed_bits ? TC_OK : locate(&state, z, context);
    if (status == TC_OK)
        status = refine(&state, z, seed_bits ? seed_bits : ROUGH_BITS, bits, context);

    arb_clear(state.step);
    arb_clear(state.value);
    arb_clear(state.slope);
    arb_clear(state.level);
    return status;
}

tc_status tc_enclose_root(tc_enclosure *root, const arb_t ball, tc_root_side *side,
                          const void *data, slong digits, tc_context *context)
{
    tc_enclosure_set_ball(root, ball, digits);
    if (tc_enclosure_steps(root, digits) <= 1)
        return TC_OK;

    tc_decimal inside;
    fmpq_t x;
    tc_decimal_init(&inside);
    fmpq_init(x);
    tc_decimal_set(&inside, &root->lower);
    tc_decimal_step(&inside, digits + 1, TC_ROUND_UP);
    tc_decimal_get_rational(x, &inside);
    int sign;
    tc_status status = side(&sign, x, data, tc_root_bits(digits) + 32, context);
    if (status == TC_OK && sign >= 0)
        tc_decimal_set(&root->lower, &inside);
    if (status == TC_OK && sign <= 0)
        tc_decimal_set(&root->upper, &inside);
    tc_decimal_clear(&inside);
    fmpq_clear(x);
    /* Without an answer the enclosure is two units wide, which is still narrow enough. */
    return status == TC_UNDECIDED ? TC_OK : status;
}
