/* With scores s_j = w_j·z + b_j, the distance from z to the half-space where j beats k is
 * (s_k - s_j) / |w_k - w_j|, in the norm dual to that of the features. */
#include "analysis/audit/reference.h"

#include <float.h>
#include <math.h>

#include "analysis/audit/scores.h"
#include "analysis/audit/sweep.h"
#include "core/metric/measure.h"
#include "core/runtime/memory.h"

typedef struct {
    const tc_reference *classifier;
    tc_distances weights; /* under the dual metric */
    tc_distance_error error;
    double *sizes; /* the sum of the magnitudes of each vector's weights */
    size_t *row_of_class;
} margins;

static double largest_coordinate(const tc_distances *points, size_t index)
{
    const double *point = tc_panel_point(points, index);
    double largest = 0;
    for (size_t k = 0; k < points->dimension; k++)
        largest = fabs(point[k * TC_PANEL]) > largest ? fabs(point[k * TC_PANEL]) : largest;
    return largest;
}

/* A difference of two scores is off by at most (d + 2) 2^-53 times the magnitudes of its terms, and
 * by underflow. Twice that also covers the rounding of the bound itself. */
static void measure(double *values, const tc_distances *points, size_t owner, double *scratch,
                    const void *data)
{
    const margins *self = data;
    const tc_array *weights = &self->classifier->vectors;
    const double *biases = self->classifier->biases, terms = (double)weights->columns + 4;
    size_t own = self->row_of_class[owner], count = points->count;
    size_t stride = tc_span_count(TC_PANEL, count) * TC_PANEL;
    double *scores = scratch, *largest = scores + weights->rows * stride, *norms = largest + stride;
    TC_SELECT_KERNEL(tc_linear_scores, points->isa)(scores, stride, weights, points);
    tc_distances_row(norms, &self->weights, own, weights->rows);
    for (size_t i = 0; i < count; i++) {
        largest[i] = largest_coordinate(points, i);
        values[i] = -INFINITY;
    }
    for (size_t j = 0; j < weights->rows; j++) {
        double norm = tc_distance_ceiling(norms[j], self->error);
        double size = self->sizes[own] + self->sizes[j];
        double offset = fabs(biases[own]) + fabs(biases[j]);
        for (size_t i = 0; i < count && j != own; i++) {
            double lead =
                (scores[own * stride + i] + biases[own]) - (scores[j * stride + i] + biases[j]);
            double doubt = terms * (DBL_EPSILON * (size * largest[i] + offset) + 4 * DBL_MIN);
            double margin = (lead - doubt) / norm * (1 - 0x1p-50);
            double value = isfinite(lead) && margin >= DBL_MIN ? -margin : 0;
            values[i] = value > values[i] ? value : values[i];
        }
    }
}

static tc_status prepare(margins *self, const tc_classes *classes, tc_context *context)
{
    static const tc_metric duals[] = {[TC_METRIC_EUCLIDEAN] = TC_METRIC_EUCLIDEAN,
                                      [TC_METRIC_MANHATTAN] = TC_METRIC_CHEBYSHEV,
                                      [TC_METRIC_CHEBYSHEV] = TC_METRIC_MANHATTAN};
    if (classes->space->metric >= TC_COUNT(duals))
        return tc_fail(context, TC_BAD_INPUT,
                       "a classifier's margins need the euclidean, manhattan or chebyshev metric");
    const tc_array *weights = &self->classifier->vectors;
    tc_space dual = {
        .count = weights->rows, .points = *weights, .metric = duals[classes->space->metric]};
    self->error = tc_space_rounding_error(&dual);
    self->sizes = tc_allocate(weights->rows, sizeof *self->sizes, context);
    self->row_of_class = tc_allocate(classes->count, sizeof *self->row_of_class, context);
    if (!self->sizes || !self->row_of_class)
        return TC_NO_MEMORY;
    for (size_t j = 0; j < weights->rows; j++) {
        for (size_t k = 0; k < weights->columns; k++)
            self->sizes[j] += fabs(tc_array_row(weights, j)[k]);
        if (self->classifier->owners[j] != TC_NO_CLASS)
            self->row_of_class[self->classifier->owners[j]] = j;
    }
    tc_status status = tc_distances_init(&self->weights, &dual, context);
    if (status != TC_OK)
        tc_locate_message(context, "the classifier");
    return status;
}

tc_status tc_draw_margins(tc_draws *draws, const tc_classes *classes,
                          const tc_reference *classifier, tc_context *context)
{
    margins self = {.classifier = classifier};
    /* Room for the scores and a row of largest coordinates; the norms fit in what is spare. */
    tc_sweep sweep = {measure, &self, classifier->vectors.rows + 1, NULL};
    tc_status status = prepare(&self, classes, context);
    if (status == TC_OK)
        status = tc_sweep_rows(draws, classes, &sweep, context);
    tc_distances_clear(&self.weights);
    free(self.sizes);
    free(self.row_of_class);
    return status;
}
