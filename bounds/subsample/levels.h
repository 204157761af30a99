/* Distances rounded up to a grid of 512 radii an octave, so that each fits 16 bits.
 *
 * The level of a distance is the first whose radius is at least the distance. It is read off the
 * bits of the double, so no rounding is involved. Level 0 has radius 0, the last is infinite, and
 * those between span the 32 octaves below the space's greatest finite distance. */
#ifndef TC_BOUNDS_SUBSAMPLE_LEVELS_H
#define TC_BOUNDS_SUBSAMPLE_LEVELS_H

#include <math.h>
#include <string.h>

#include "core/metric/distances.h"

enum {
    TC_LEVEL_COUNT = 1 << 14,
    TC_INFINITE_LEVEL = TC_LEVEL_COUNT - 1,
    TC_LEVEL_SHIFT = 52 - 9,
    TC_LEVEL_STRIP = 128 /* rows are filled up with level 0 to a multiple of this */
};

typedef int16_t tc_level;

/* Starts as {0}; threads may share one. */
typedef struct {
    const tc_space *space;
    tc_isa isa;
    /* A large cloud of high dimension has no rows of levels, and `distances` is left as {0}. */
    bool has_rows;
    tc_distances distances;
    int64_t base;    /* the radius of a level has the bits (base + level) << TC_LEVEL_SHIFT */
    size_t stride;   /* of a row */
    tc_level *table; /* every row, or NULL where that would take much memory */
    double diameter; /* with a table, the greatest finite distance */
} tc_levels;

bool tc_levels_have_table(const tc_space *space);

/* No finite distance is greater than `reach`. Borrows the space. */
tc_status tc_levels_init(tc_levels *levels, const tc_space *space, double reach,
                         tc_context *context);
void tc_levels_clear(tc_levels *levels);

static inline double tc_level_radius(const tc_levels *levels, size_t level)
{
    if (level == 0 || level == TC_INFINITE_LEVEL)
        return level ? INFINITY : 0;
    int64_t bits = (levels->base + (int64_t)level) << TC_LEVEL_SHIFT;
    double radius;
    memcpy(&radius, &bits, sizeof radius);
    return radius;
}

size_t tc_level_of(const tc_levels *levels, double distance);

/* Computes block[r * stride + c] for the point rows.first + r and the points c below `columns`.
 * Returns the greatest finite distance among them. */
double tc_fill_levels(tc_level *block, const tc_levels *levels, tc_span rows, size_t columns);

typedef struct {
    tc_level least, greatest;
} tc_level_range;

typedef struct {
    /* Returns the greatest finite distance. */
    double (*round_up)(tc_level *levels, const double *distances, size_t count, int64_t base);
    /* Of the levels other than 0; with none, least > greatest. */
    tc_level_range (*range)(const tc_level *row, size_t count);
    /* The first place of the least level, for count > 0. */
    size_t (*nearest)(const tc_level *row, size_t count);
    /* Each point's least level in the sample's rows of the table. Returns the greatest of those,
     * and lists the points that have it. */
    tc_level (*farthest)(uint32_t *points, size_t *point_count, const tc_levels *levels,
                         const uint32_t *sample, size_t sample_count);
} tc_level_kernels;
TC_DECLARE_KERNEL(const tc_level_kernels, tc_level_kernel);

static inline const tc_level_kernels *tc_levels_kernels(const tc_levels *levels)
{
    return TC_SELECT_KERNEL(tc_level_kernel, levels->isa);
}

#endif
