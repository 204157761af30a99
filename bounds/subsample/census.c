#include "bounds/subsample/census.h"

#include <math.h>

#include "bounds/subsample/miss.h"
#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"

enum { MOST_SIZES = 256, MOST_WEIGHTS = 1 << 24 };

/* Without a table, a parent's row is computed afresh. In high dimension that costs much and gains
 * little, so there balls have no parents and rows come in bands. */
enum { MOST_COORDINATES_FOR_PARENTS = 24, BAND = 96, FEW_ROWS = 8 };

/* How many points a ball, and its union with its parent, gain at a level. */
typedef struct {
    uint32_t ball, joint;
} gain;

typedef struct {
    tc_census part; /* its sums are differences from the level before, modulo 2^64 */
    gain *gains;
    tc_level *rows;
} workspace;

typedef struct {
    const tc_census *census;
    const tc_net *net;
    size_t centres;
    bool in_bands;
    uint64_t *weights; /* [k * size_count + size] */
    workspace *workspaces;
} survey;

size_t tc_census_capacity(size_t n)
{
    size_t fit = MOST_WEIGHTS / (n + 1) + 1;
    return fit < MOST_SIZES ? fit : MOST_SIZES;
}

/* Weight k stands for p(k). Each step p(k) - p(k + 1) = p(k) m / (n - k) is rounded up on its own,
 * so that the difference of two weights is an upper bound too. */
static void fill_weights(uint64_t *weights, size_t stride, size_t n, size_t m, double unit)
{
    tc_miss miss = {n, m, 0, 1};
    for (size_t k = 0; k <= n - m; k++)
        weights[k * stride] =
            (uint64_t)(int64_t)(tc_miss_at(&miss, k).upper * (double)m / (double)(n - k) / unit) +
            1;
    for (size_t k = n - m; k > 0; k--)
        weights[(k - 1) * stride] += weights[k * stride];
}

static tc_status open_census(tc_census *census, tc_context *context)
{
    census->first = TC_INFINITE_LEVEL;
    census->sums = tc_allocate(TC_LEVEL_COUNT * census->size_count, sizeof(uint64_t), context);
    census->smallest = tc_allocate(TC_LEVEL_COUNT, sizeof(uint32_t), context);
    census->pairs = tc_allocate(TC_LEVEL_COUNT, sizeof(uint64_t), context);
    if (!census->sums || !census->smallest || !census->pairs)
        return TC_NO_MEMORY;
    for (size_t level = 0; level < TC_LEVEL_COUNT; level++)
        census->smallest[level] = (uint32_t)census->levels->distances.count;
    return TC_OK;
}

void tc_census_clear(tc_census *census)
{
    free(census->sums);
    free(census->smallest);
    free(census->pairs);
    *census = (tc_census){0};
}

/* One ball, as its radius grows. */
typedef struct {
    size_t size, joint_size;
    uint64_t terms[MOST_SIZES];
} growth;

/* `smallest` gets the size just below each level; sizes never fall, so the rest follows. */
static inline void grow(growth *ball, size_t level, workspace *own, const uint64_t *weights)
{
    tc_census *part = &own->part;
    gain gained = own->gains[level];
    own->gains[level] = (gain){0, 0};
    part->pairs[level] += gained.ball;
    if (level > 0 && ball->size < part->smallest[level - 1])
        part->smallest[level - 1] = (uint32_t)ball->size;
    ball->size += gained.ball;
    ball->joint_size += gained.joint;

    size_t count = part->size_count;
    const uint64_t *missed = weights + ball->size * count;
    const uint64_t *both_missed = weights + ball->joint_size * count;
    uint64_t *sums = part->sums + level * count;
#pragma omp simd
    for (size_t s = 0; s < count; s++) {
        uint64_t term = missed[s] - both_missed[s];
        sums[s] += term - ball->terms[s];
        ball->terms[s] = term;
    }
}

/* A ball without a parent takes the whole space for one. */
static void count_ball(workspace *own, const survey *self, const tc_level *row,
                       const tc_level *parent)
{
    const tc_levels *levels = self->census->levels;
    size_t n = levels->distances.count;
    gain *gains = own->gains;
    tc_level_range range = tc_levels_kernels(levels)->range(row, n);
    size_t first = (size_t)range.least, last = (size_t)range.greatest;
    if (parent) {
        size_t least = (size_t)tc_levels_kernels(levels)->range(parent, n).least;
        first = least < first ? least : first;
        for (size_t j = 0; j < n; j++) {
            gains[row[j]].ball++;
            gains[row[j] < parent[j] ? row[j] : parent[j]].joint++;
        }
    } else {
        gains[0].joint = (uint32_t)n;
        for (size_t j = 0; j < n; j++)
            gains[row[j]].ball++;
    }

    growth ball = {0};
    grow(&ball, 0, own, self->weights);
    for (size_t level = first; level <= last; level++)
        if (gains[level].ball | gains[level].joint)
            grow(&ball, level, own, self->weights);
    own->part.first = first < own->part.first ? first : own->part.first;
    own->part.last = last > own->part.last ? last : own->part.last;
}

/* The rows of some points: from the table, or else computed from row `slot` of the workspace on. */
static const tc_level *fetch_rows(workspace *own, tc_span points, size_t slot)
{
    const tc_levels *levels = own->part.levels;
    if (levels->table)
        return levels->table + points.first * levels->stride;
    tc_level *rows = own->rows + slot * levels->stride;
    own->part.diameter =
        fmax(own->part.diameter, tc_fill_levels(rows, levels, points, levels->distances.count));
    return rows;
}

static void count_with_parent(workspace *own, const survey *self, size_t index)
{
    const tc_level *row =
        fetch_rows(own, (tc_span){self->net ? self->net->centres[index] : index, 1}, 0);
    if (index == 0) {
        count_ball(own, self, row, NULL);
        return;
    }
    size_t parent = self->net ? self->net->parents[index]
                              : tc_levels_kernels(own->part.levels)->nearest(row, index);
    count_ball(own, self, row, fetch_rows(own, (tc_span){parent, 1}, 1));
}

static tc_status prepare(workspace *own, const survey *self, tc_context *context)
{
    if (own->rows)
        return TC_OK;
    own->part = *self->census;
    TC_TRY(open_census(&own->part, context));
    own->gains = tc_allocate(TC_LEVEL_COUNT, sizeof *own->gains, context);
    own->rows = tc_allocate((self->in_bands ? BAND : 2) * own->part.levels->stride,
                            sizeof *own->rows, context);
    return own->gains && own->rows ? TC_OK : TC_NO_MEMORY;
}

static size_t task_rows(const survey *self)
{
    return self->in_bands ? BAND : FEW_ROWS;
}

static tc_status count_balls(size_t index, void *data, tc_context *worker)
{
    const survey *self = data;
    workspace *own = &self->workspaces[worker->worker];
    TC_TRY(prepare(own, self, worker));
    tc_span span = tc_nth_span(index, task_rows(self), self->centres);
    const tc_level *band = self->in_bands ? fetch_rows(own, span, 0) : NULL;
    for (size_t r = 0; r < span.count; r++)
        if (band)
            count_ball(own, self, band + r * own->part.levels->stride, NULL);
        else
            count_with_parent(own, self, span.first + r);
    return TC_OK;
}

static void add_level(tc_census *census, const tc_census *part, size_t level)
{
    census->pairs[level] += part->pairs[level];
    if (level > 0 && part->smallest[level - 1] < census->smallest[level - 1])
        census->smallest[level - 1] = part->smallest[level - 1];
    for (size_t s = level * census->size_count; s < (level + 1) * census->size_count; s++)
        census->sums[s] += part->sums[s];
}

static void add_part(tc_census *census, const tc_census *part)
{
    add_level(census, part, 0);
    for (size_t level = part->first; level <= part->last; level++)
        add_level(census, part, level);
    census->first = part->first < census->first ? part->first : census->first;
    census->last = part->last > census->last ? part->last : census->last;
    census->diameter = fmax(census->diameter, part->diameter);
}

static void accumulate(tc_census *census)
{
    size_t count = census->size_count;
    for (size_t level = census->first, before = 0; level <= census->last; before = level++)
        for (size_t s = 0; s < count; s++)
            census->sums[level * count + s] += census->sums[before * count + s];
    for (size_t level = census->last; level > 0; level--)
        if (census->smallest[level] < census->smallest[level - 1])
            census->smallest[level - 1] = census->smallest[level];
}

static tc_status survey_balls(tc_census *census, survey *self, tc_context *context)
{
    size_t n = census->levels->distances.count, count = census->size_count;
    for (size_t s = 0; s < count; s++)
        fill_weights(self->weights + s, count, n, census->sizes[s], census->unit);
    TC_TRY(tc_parallel_for(tc_span_count(task_rows(self), self->centres), count_balls, self,
                           "certified bounds", context));
    TC_TRY(open_census(census, context));
    for (int thread = 0; thread < context->threads; thread++)
        if (self->workspaces[thread].rows)
            add_part(census, &self->workspaces[thread].part);
    accumulate(census);
    return TC_OK;
}

tc_status tc_take_census(tc_census *census, const tc_levels *levels, const tc_net *net,
                         const size_t *sizes, size_t size_count, tc_context *context)
{
    size_t n = levels->distances.count;
    /* With this unit, n weights of about 1 fit a word. */
    *census = (tc_census){levels, sizes, size_count, .unit = ldexp(1, ilogb((double)n) - 61),
                          .diameter = levels->diameter};
    survey self = {.census = census,
                   .net = net,
                   .centres = net ? net->count : n,
                   .in_bands = !net && !levels->table &&
                               levels->distances.dimension > MOST_COORDINATES_FOR_PARENTS,
                   .weights = tc_allocate((n + 1) * size_count, sizeof(uint64_t), context),
                   .workspaces = tc_allocate((size_t)context->threads, sizeof(workspace), context)};
    tc_status status =
        self.weights && self.workspaces ? survey_balls(census, &self, context) : TC_NO_MEMORY;
    for (int thread = 0; self.workspaces && thread < context->threads; thread++) {
        tc_census_clear(&self.workspaces[thread].part);
        free(self.workspaces[thread].gains);
        free(self.workspaces[thread].rows);
    }
    free(self.workspaces);
    free(self.weights);
    return status;
}
