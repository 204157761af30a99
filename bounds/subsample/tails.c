#include "bounds/subsample/tails.h"

#include <float.h>
#include <math.h>

#include "bounds/subsample/coarse.h"
#include "core/runtime/memory.h"

enum { MOST_POINTS_FOR_ALL_PAIRS = 1 << 16, MOST_COORDINATES_FOR_NET = 6, NET_SIZE = 4096 };

/* Covers, in any rounding mode, a sum of one product for each level. */
static const double margin = 0x1p-36;

size_t tc_usual_net_size(const tc_space *space, const tc_stability *stability)
{
    bool suits = space->kind == TC_SPACE_POINTS && stability->is_metric &&
                 space->count > MOST_POINTS_FOR_ALL_PAIRS &&
                 space->points.columns <= MOST_COORDINATES_FOR_NET;
    return suits ? NET_SIZE : 0;
}

tc_status tc_tail_bounds_init(tc_tail_bounds *bounds, const tc_space *space,
                              const tc_levels *levels, const tc_stability *stability,
                              const size_t *sizes, size_t size_count, size_t net_size,
                              tc_context *context)
{
    *bounds = (tc_tail_bounds){levels, stability, sizes, size_count,
                               .tails = tc_allocate(TC_LEVEL_COUNT, sizeof(tc_bracket), context)};
    if (!bounds->tails)
        return TC_NO_MEMORY;
    return net_size ? tc_net_init(&bounds->net, space, net_size, context) : TC_OK;
}

void tc_tail_bounds_clear(tc_tail_bounds *bounds)
{
    tc_net_clear(&bounds->net);
    tc_census_clear(&bounds->census);
    free(bounds->tails);
    *bounds = (tc_tail_bounds){0};
}

/* From below, the smallest ball. From above, Hunter's sum or, where that has sunk to its rounding,
 * n times the smallest ball; and no tail exceeds an earlier one. */
static void fill_tails(tc_tail_bounds *bounds, size_t column)
{
    const tc_census *census = &bounds->census;
    size_t n = bounds->levels->space->count;
    tc_miss miss = {n, bounds->m, 0, 1};
    double upper = 1;
    for (size_t level = 0; level <= census->last; level = level ? level + 1 : census->first) {
        tc_bracket smallest = tc_miss_at(&miss, census->smallest[level]);
        double sum = (double)(int64_t)census->sums[level * census->size_count + column] *
                     census->unit * (1 + margin);
        upper = fmin(upper, fmin(sum, (double)n * smallest.upper));
        bounds->tails[level] = (tc_bracket){smallest.lower, upper};
    }
}

tc_status tc_tail_bounds_select(tc_tail_bounds *bounds, size_t index, tc_context *context)
{
    tc_census *census = &bounds->census;
    size_t capacity = tc_census_capacity(bounds->levels->space->count);
    tc_span batch = tc_nth_span(index / capacity, capacity, bounds->size_count);
    if (census->sizes != bounds->sizes + batch.first) {
        tc_census_clear(census);
        tc_status status =
            tc_take_census(census, bounds->levels, bounds->net.count ? &bounds->net : NULL,
                           bounds->sizes + batch.first, batch.count, context);
        if (status != TC_OK) {
            tc_census_clear(census);
            return status;
        }
    }
    bounds->m = bounds->sizes[index];
    fill_tails(bounds, index - batch.first);
    return TC_OK;
}

static tc_bracket counted_tail(const tc_tail_bounds *bounds, size_t level)
{
    const tc_census *census = &bounds->census;
    return level >= census->last ? (tc_bracket){0, 0}
                                 : bounds->tails[level < census->first ? 0 : level];
}

static tc_bracket tail_at_level(const tc_tail_bounds *bounds, size_t level)
{
    tc_bracket tail = counted_tail(bounds, level);
    if (!bounds->levels->has_rows && level < TC_INFINITE_LEVEL)
        tail.lower =
            counted_tail(bounds, tc_coarse_level_above(bounds->census.fine_from, level)).lower;
    return tail;
}

/* How much farther from a subsample than its nearest centre a point can be. */
static double net_offset(const tc_tail_bounds *bounds)
{
    const tc_net *net = &bounds->net;
    bool matters = net->count > 0 && bounds->m < bounds->levels->space->count;
    return matters ? (net->radius + bounds->stability->slack) * (1 + margin) : 0;
}

tc_bracket tc_hausdorff_tail(const tc_tail_bounds *bounds, double t)
{
    const tc_levels *levels = bounds->levels;
    /* Past the greatest finite radius, balls grow no more. */
    size_t above = tc_level_of(levels, t);
    above -= above == TC_INFINITE_LEVEL && t < INFINITY;
    tc_bracket tail = {tail_at_level(bounds, above).lower, 1};

    double offset = net_offset(bounds), room = offset > 0 ? nextafter(t - offset, -INFINITY) : t;
    if (room >= 0) {
        size_t below = tc_level_of(levels, room);
        below -= tc_level_radius(levels, below) > room;
        tail.upper = tail_at_level(bounds, below).upper;
    }
    return tail;
}

/* Between two radii the tail lies between its values at them. */
tc_bracket tc_hausdorff_mean(const tc_tail_bounds *bounds)
{
    const tc_census *census = &bounds->census;
    if (tail_at_level(bounds, TC_INFINITE_LEVEL - 1).upper > 0)
        return (tc_bracket){INFINITY, INFINITY};
    tc_bracket mean = {0, 0};
    double from = 0;
    for (size_t level = census->first - 1; level <= census->last && level < TC_INFINITE_LEVEL;
         level++) {
        double to = tc_level_radius(bounds->levels, level);
        mean.lower += (to - from) * tail_at_level(bounds, level).lower;
        mean.upper += (to - from) * tail_at_level(bounds, level - (level > 0)).upper;
        from = to;
    }
    /* A subnormal diameter may have been flushed to zero. */
    mean.upper = fmin(mean.upper * (1 + margin), fmax(census->diameter, DBL_MIN));
    double offset = net_offset(bounds);
    return (tc_bracket){mean.lower * (1 - margin),
                        offset > 0 ? nextafter(mean.upper + offset, INFINITY) : mean.upper};
}

double tc_bottleneck_tail(const tc_tail_bounds *bounds, double epsilon)
{
    if (!bounds->stability->is_metric)
        return NAN;
    if (bounds->m == bounds->levels->space->count)
        return 0;
    double radius = tc_stable_radius(bounds->stability, epsilon);
    return radius < 0 ? 1 : tc_hausdorff_tail(bounds, radius).upper;
}

double tc_bottleneck_mean(const tc_tail_bounds *bounds)
{
    if (!bounds->stability->is_metric)
        return NAN;
    if (bounds->m == bounds->levels->space->count)
        return 0;
    return tc_stable_bottleneck(bounds->stability, tc_hausdorff_mean(bounds).upper);
}

/* The integral of 1 - F_D^power. */
static double paper_integral(const tc_tail_bounds *bounds, double power)
{
    const tc_census *census = &bounds->census;
    uint64_t n = bounds->levels->space->count, pairs = n * (n - 1);
    uint64_t beyond = n * n - census->pairs[0];
    double sum = 0, from = 0;
    for (size_t level = census->first; level <= census->last; level++) {
        if (census->pairs[level] == 0)
            continue;
        double to = fmin(tc_level_radius(bounds->levels, level), census->diameter);
        sum -= (to - from) * expm1(power * log1p(-(double)beyond / (double)pairs));
        beyond -= census->pairs[level];
        from = to;
    }
    return sum;
}

tc_paper_bounds tc_paper_bounds_of(const tc_tail_bounds *bounds)
{
    double n = (double)bounds->levels->space->count, m = (double)bounds->m;
    if (bounds->net.count > 0)
        return (tc_paper_bounds){NAN, NAN, NAN};
    if (!bounds->stability->is_finite)
        return (tc_paper_bounds){INFINITY, m < n ? INFINITY : NAN, m < n ? INFINITY : NAN};
    return (tc_paper_bounds){bounds->census.diameter,
                             m < n ? paper_integral(bounds, m * (n - m)) : NAN,
                             m < n ? paper_integral(bounds, n - 1) : NAN};
}
