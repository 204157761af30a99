#include "core/numbers/axis.h"

#include <stdint.h>

#include "core/runtime/memory.h"

void tc_axis_init(tc_axis *axis)
{
    *axis = (tc_axis){.integral = true};
    fmpq_init(axis->least);
    fmpq_init(axis->greatest);
}

void tc_axis_clear(tc_axis *axis)
{
    for (size_t i = 0; i < axis->run_count; i++) {
        fmpz_clear(axis->runs[i].first);
        fmpz_clear(axis->runs[i].step);
        fmpz_clear(axis->runs[i].denominator);
    }
    free(axis->runs);
    fmpq_clear(axis->least);
    fmpq_clear(axis->greatest);
}

enum { FROM, TO, STEP, PARTS };

static tc_status parse_parts(fmpq *parts, int *count, const char *text, const char *end,
                             tc_context *context)
{
    for (*count = 0; *count < PARTS;) {
        const char *colon = memchr(text, ':', (size_t)(end - text));
        size_t length = (size_t)((colon ? colon : end) - text);
        TC_TRY(tc_rational_parse(parts + (*count)++, text, length, context));
        if (!colon)
            return TC_OK;
        text = colon + 1;
    }
    return tc_fail(context, TC_BAD_INPUT, "a range is from:to or from:to:step");
}

/* Overwrites parts[TO]. */
static tc_status count_values(size_t *count, fmpq *parts, int given, tc_context *context)
{
    if (given == 1)
        fmpq_set(parts + TO, parts + FROM);
    if (given < PARTS)
        fmpq_one(parts + STEP);
    if (fmpq_is_zero(parts + STEP))
        return tc_fail(context, TC_BAD_INPUT, "the step of a range cannot be 0");

    fmpq *steps = parts + TO;
    fmpq_sub(steps, steps, parts + FROM);
    fmpq_div(steps, steps, parts + STEP);
    if (fmpq_sgn(steps) < 0)
        return tc_fail(context, TC_BAD_INPUT,
                       "the range is empty: from:to:step must step towards its end");
    if (given < PARTS && !fmpz_is_one(fmpq_denref(steps)))
        return tc_fail(context, TC_BAD_INPUT, "this range needs a step, as in 0.1:0.9:0.1");
    fmpz *whole = fmpq_numref(steps);
    fmpz_fdiv_q(whole, whole, fmpq_denref(steps));
    *count = fmpz_cmp_ui(whole, TC_MAX_GRID_CELLS) < 0 ? fmpz_get_ui(whole) + 1 : SIZE_MAX;
    return TC_OK;
}

static void add_run(tc_axis *axis, const fmpq_t from, const fmpq_t step, size_t count)
{
    tc_axis_run *run = &axis->runs[axis->run_count++];
    fmpz_init(run->first);
    fmpz_init(run->step);
    fmpz_init(run->denominator);
    fmpz_lcm(run->denominator, fmpq_denref(from), fmpq_denref(step));
    fmpz_divexact(run->first, run->denominator, fmpq_denref(from));
    fmpz_mul(run->first, run->first, fmpq_numref(from));
    fmpz_divexact(run->step, run->denominator, fmpq_denref(step));
    fmpz_mul(run->step, run->step, fmpq_numref(step));
    run->start = axis->count;
    run->count = count;
    axis->count += count;
    axis->integral &= fmpz_is_one(count == 1 ? fmpq_denref(from) : run->denominator);

    fmpq_t end;
    fmpq_init(end);
    size_t ends[] = {run->start, axis->count - 1};
    for (size_t i = 0; i < TC_COUNT(ends); i++) {
        tc_axis_value(end, axis, ends[i]);
        if (ends[i] == 0 || fmpq_cmp(end, axis->least) < 0)
            fmpq_set(axis->least, end);
        if (ends[i] == 0 || fmpq_cmp(end, axis->greatest) > 0)
            fmpq_set(axis->greatest, end);
    }
    fmpq_clear(end);
}

static tc_status parse_run(tc_axis *axis, fmpq *parts, const char *text, const char *end,
                           tc_context *context)
{
    int given;
    size_t count;
    TC_TRY(parse_parts(parts, &given, text, end, context));
    TC_TRY(count_values(&count, parts, given, context));
    if (count > TC_MAX_GRID_CELLS - axis->count)
        return tc_fail(context, TC_LIMIT, "more than the limit of %d values", TC_MAX_GRID_CELLS);
    add_run(axis, parts + FROM, parts + STEP, count);
    return TC_OK;
}

tc_status tc_axis_parse(tc_axis *axis, const char *text, tc_context *context)
{
    size_t runs = 1;
    for (const char *at = text; *at; at++)
        runs += *at == ',';
    axis->runs = tc_allocate(runs, sizeof *axis->runs, context);
    if (!axis->runs)
        return TC_NO_MEMORY;

    fmpq *parts = _fmpq_vec_init(PARTS);
    tc_status status = TC_OK;
    for (size_t i = 0; i < runs && status == TC_OK; i++) {
        const char *end = text + strcspn(text, ",");
        status = parse_run(axis, parts, text, end, context);
        text = end + 1;
    }
    _fmpq_vec_clear(parts, PARTS);
    return status;
}

void tc_axis_value(fmpq_t value, const tc_axis *axis, size_t index)
{
    size_t low = 0, high = axis->run_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(axis->runs[middle].start <= index ? &low : &high) = middle;
    }
    const tc_axis_run *run = &axis->runs[low];
    fmpz_mul_ui(fmpq_numref(value), run->step, index - run->start);
    fmpz_add(fmpq_numref(value), fmpq_numref(value), run->first);
    fmpz_set(fmpq_denref(value), run->denominator);
    fmpq_canonicalise(value);
}

slong tc_axis_integer(const tc_axis *axis, size_t index)
{
    fmpq_t value;
    fmpq_init(value);
    tc_axis_value(value, axis, index);
    slong integer = fmpz_get_si(fmpq_numref(value));
    fmpq_clear(value);
    return integer;
}

double tc_axis_nearest(const tc_axis *axis, size_t index)
{
    fmpq_t value;
    fmpq_init(value);
    tc_axis_value(value, axis, index);
    double nearest = tc_rational_nearest(value);
    fmpq_clear(value);
    return nearest;
}
