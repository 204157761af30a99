#include "analysis/audit/scores.h"

#include "core/metric/measure.h"

enum { TILE = 8 };

void TC_KERNEL(tc_linear_scores)(double *scores, size_t stride, const tc_array *weights,
                                 const tc_distances *points)
{
    for (size_t first = 0; first < weights->rows; first += TILE) {
        /* A last tile that is short repeats its last row. */
        size_t rows[TILE];
        for (size_t j = 0; j < TILE; j++)
            rows[j] = first + j < weights->rows ? first + j : weights->rows - 1;

        for (size_t i = 0; i < points->count; i += TC_DOUBLE_LANES) {
            const double *point = tc_panel_point(points, i);
            tc_vd sums[TILE] = {0};
            for (size_t k = 0; k < weights->columns; k++) {
#pragma GCC unroll 8
                for (size_t j = 0; j < TILE; j++)
                    sums[j] += tc_vd_load(point + k * TC_PANEL) * tc_array_row(weights, rows[j])[k];
            }
#pragma GCC unroll 8
            for (size_t j = 0; j < TILE; j++)
                tc_vd_store(scores + rows[j] * stride + i, sums[j]);
        }
    }
}
