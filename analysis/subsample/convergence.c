#include "analysis/subsample/convergence.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "core/metric/distances.h"
#include "core/numbers/random.h"
#include "core/runtime/memory.h"
#include "core/shapes.h"

/* Independent points come in random order, so the first m are a subsample. */
static tc_status add_cloud(tc_tally *tallies, const tc_space *cloud, double *room,
                           tc_context *context)
{
    size_t n = cloud->count;
    double *nearest = room, *row = room + n;
    tc_distances distances;
    TC_TRY(tc_distances_init(&distances, cloud, context));
    tc_status status = TC_OK;
    for (size_t last = 0; last < n && status == TC_OK; last++) {
        tc_distances_row(row, &distances, last, n);
        double farthest = 0;
        for (size_t i = last + 1; i < n; i++) {
            nearest[i] = last == 0 || row[i] < nearest[i] ? row[i] : nearest[i];
            farthest = nearest[i] > farthest ? nearest[i] : farthest;
        }
        status = tc_tally_add(&tallies[last], &farthest, 1, context);
    }
    tc_distances_clear(&distances);
    return status;
}

tc_status tc_gaussian_convergence(tc_tally *tallies, const tc_convergence_options *options,
                                  tc_context *context)
{
    double *room = tc_allocate(2 * options->n, sizeof *room, context);
    if (!room)
        return TC_NO_MEMORY;
    for (size_t m = 1; m <= options->n; m++)
        tallies[m - 1] = (tc_tally){.reach = INFINITY};
    tc_sample_options shape = tc_sample_defaults(TC_SHAPE_GAUSSIAN);
    shape.count = options->n;
    shape.coordinates = options->dimension;
    tc_random seeds = tc_random_stream(options->seed, options->dimension);
    tc_status status = TC_OK;
    for (size_t k = 1; k <= options->clouds && status == TC_OK; k++) {
        tc_space cloud = {.kind = TC_SPACE_POINTS, .count = options->n};
        status = tc_sample_shape(&cloud.points, NULL, &shape, tc_random_bits(&seeds), context);
        if (status == TC_OK)
            status = add_cloud(tallies, &cloud, room, context);
        if (status == TC_OK)
            status = tc_progress(context, "Gaussian clouds", (double)k / (double)options->clouds);
        tc_space_clear(&cloud);
    }
    free(room);
    return status;
}

/* Half the squared distance is chi-squared. The integrand is smooth and flat at both ends, so the
 * midpoint rule converges fast. */
double tc_gaussian_paper_bound(size_t dimension, double power)
{
    const double step = 1.0 / 32;
    double sum = 0, beyond = 1;
    for (int k = 0; beyond * power > 1e-12; k++) {
        double distance = (k + 0.5) * step;
        beyond = gsl_cdf_chisq_Q(distance * distance / 2, (double)dimension);
        sum -= step * expm1(power * log1p(-beyond));
    }
    return sum;
}
