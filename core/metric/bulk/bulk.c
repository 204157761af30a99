#include "core/metric/bulk/bulk.h"

#include "core/metric/measure.h"

/* Where the filter starts to save time. */
enum { LEAST_COORDINATES = 24, LEAST_POINTS = 200 };

bool tc_suits_filter(const tc_space *space)
{
    return space->kind == TC_SPACE_POINTS && space->metric == TC_METRIC_EUCLIDEAN &&
           space->points.columns >= LEAST_COORDINATES && space->count >= LEAST_POINTS;
}

static tc_status prepare(tc_bulk *bulk, const tc_space *space, tc_context *context)
{
    if (space->kind != TC_SPACE_POINTS)
        return tc_distances_init(&bulk->matrix, space, context);
    const tc_array *points;
    TC_TRY(tc_measured_points(&points, &bulk->directions, space, context));
    return tc_suits_filter(space) ? tc_gram_init(&bulk->gram, points, context) : TC_OK;
}

tc_status tc_bulk_init(tc_bulk *bulk, const tc_space *space, tc_context *context)
{
    *bulk = (tc_bulk){.space = space};
    tc_status status = prepare(bulk, space, context);
    if (status != TC_OK)
        tc_bulk_clear(bulk);
    return status;
}

void tc_bulk_clear(tc_bulk *bulk)
{
    tc_gram_clear(&bulk->gram);
    tc_array_clear(&bulk->directions);
    tc_distances_clear(&bulk->matrix);
    *bulk = (tc_bulk){0};
}
