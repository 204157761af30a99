/* On a box, a polynomial is a combination of Bernstein polynomials, which are not negative. Up to
 * positive factors, its coefficients along one axis are those of (1+t)^d p((upper + lower
 * t)/(1+t)). */
#include "bounds/prove/terms/enclose.h"
#include "bounds/prove/terms/fraction.h"

#include <flint/fmpz_poly.h>
#include <flint/fmpz_vec.h>

enum { MOST_COEFFICIENTS = 1 << 18, MOST_WORK = 10000000 };

typedef struct {
    const tc_range *range;
    slong degree, stride;
} axis;

typedef struct {
    axis axes[TC_BOX_VARIABLES];
    slong axis_count, size;
    fmpz *coefficients;
} tensor;

/* The work of a transform, or -1 if there is to be none. */
static int64_t lay_out(tensor *self, const tc_fraction *fraction, const tc_box *box)
{
    slong degrees = 0, bits = FLINT_ABS(fmpz_mpoly_max_bits(fraction->numerator->zpoly));
    self->size = 1;
    self->axis_count = fraction->count;
    for (slong i = 0; i < fraction->count; i++) {
        if (fraction->generators[i]->kind != TC_TERM_VARIABLE)
            return -1;
        const tc_range *range = &box->ranges[fraction->generators[i]->variable];
        slong degree = FLINT_MAX(fmpq_mpoly_degree_si(fraction->numerator, i, fraction->ring), 0);
        self->axes[i] = (axis){range, degree, self->size};
        self->size *= degree + 1;
        degrees += degree + 8;
        bits += degree * (slong)(fmpq_height_bits(range->ends[0]->number) +
                                 fmpq_height_bits(range->ends[1]->number));
        if (self->size > MOST_COEFFICIENTS || bits > TC_TERM_NUMBER_BITS)
            return -1;
    }
    return self->size * degrees * (1 + bits / 512) / 4;
}

/* Coefficient i is multiplied by factor^i, or by factor^(length - 1 - i) if `from_top`. */
static void scale_line(fmpz *line, slong length, const fmpz_t factor, bool from_top)
{
    fmpz_t power;
    fmpz_init_set(power, factor);
    for (slong i = 1; i < length && !fmpz_is_one(factor); i++) {
        fmpz *coefficient = line + (from_top ? length - 1 - i : i);
        fmpz_mul(coefficient, coefficient, power);
        fmpz_mul(power, power, factor);
    }
    fmpz_clear(power);
}

/* Afterwards, index 0 belongs to the upper end. */
static void transform(tensor *self, const axis *along)
{
    slong length = along->degree + 1;
    fmpz *line = _fmpz_vec_init(length + 4), *denominator = line + length, *start = denominator + 1,
         *width = start + 1, *one = width + 1;
    const fmpq *lower = along->range->ends[0]->number, *upper = along->range->ends[1]->number;
    fmpz_mul(denominator, fmpq_denref(lower), fmpq_denref(upper));
    fmpz_mul(start, fmpq_numref(lower), fmpq_denref(upper));
    fmpz_mul(width, fmpq_numref(upper), fmpq_denref(lower));
    fmpz_sub(width, width, start);
    fmpz_one(one);
    for (slong first = 0; first < self->size; first++) {
        if (first / along->stride % length)
            continue;
        for (slong i = 0; i < length; i++)
            fmpz_swap(line + i, self->coefficients + first + i * along->stride);
        scale_line(line, length, denominator, true);
        _fmpz_poly_taylor_shift(line, start, length);
        scale_line(line, length, width, false);
        _fmpz_poly_reverse(line, line, length, length);
        _fmpz_poly_taylor_shift(line, one, length);
        for (slong i = 0; i < length; i++)
            fmpz_swap(line + i, self->coefficients + first + i * along->stride);
    }
    _fmpz_vec_clear(line, length + 4);
}

/* Whether, at every point of the box, some corner has a coefficient and a Bernstein polynomial
 * that are both not 0. That of a corner vanishes only on the opposite faces. */
static bool corners_avoid_zero(const tensor *self, slong first_axis, slong index)
{
    if (first_axis == self->axis_count)
        return !fmpz_is_zero(self->coefficients + index);
    const axis *along = &self->axes[first_axis];
    bool upper = corners_avoid_zero(self, first_axis + 1, index);
    if (along->degree == 0)
        return upper;
    bool lower = corners_avoid_zero(self, first_axis + 1, index + along->degree * along->stride);
    return (upper && lower) || (upper && along->range->open[0]) || (lower && along->range->open[1]);
}

static tc_signs signs_of(tensor *self, const tc_fraction *fraction)
{
    const fmpz_mpoly_struct *polynomial = fraction->numerator->zpoly;
    self->coefficients = _fmpz_vec_init(self->size);
    for (slong i = 0; i < polynomial->length; i++) {
        slong exponents[TC_BOX_VARIABLES], index = 0;
        fmpq_mpoly_get_term_exp_si(exponents, fraction->numerator, i, fraction->ring);
        for (slong j = 0; j < self->axis_count; j++)
            index += exponents[j] * self->axes[j].stride;
        fmpz_set(self->coefficients + index, polynomial->coeffs + i);
    }
    for (slong j = 0; j < self->axis_count; j++)
        transform(self, &self->axes[j]);
    tc_signs signs = TC_NO_SIGN;
    for (slong i = 0; i < self->size; i++)
        signs |= tc_sign_of(fmpz_sgn(self->coefficients + i)) & TC_NONZERO;
    if (signs == TC_NONZERO || !corners_avoid_zero(self, 0, 0))
        signs |= TC_ZERO;
    _fmpz_vec_clear(self->coefficients, self->size);
    return tc_signs_product(tc_sign_of(fmpq_sgn(fraction->numerator->content)), signs);
}

tc_signs tc_bernstein_signs(tc_terms *terms, tc_term *a, const tc_box *box, int64_t allowance)
{
    tc_fraction fraction;
    if (a->kinds & ~TC_KINDS_RATIONAL || !tc_fraction_init(&fraction, terms, a))
        return TC_ANY_SIGN;
    tensor self = {0};
    tc_signs signs = TC_ANY_SIGN;
    int64_t work = tc_fraction_is_polynomial(&fraction) ? lay_out(&self, &fraction, box) : -1;
    if (work >= 0 && work <= FLINT_MIN(allowance, MOST_WORK)) {
        terms->work += work;
        signs = signs_of(&self, &fraction);
    }
    tc_fraction_clear(&fraction);
    return signs;
}
