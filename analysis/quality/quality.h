/* How well an embedding keeps the distances, densities and neighbours of its data. docs/quality.md
 * has the definitions. Time is quadratic in the points and memory linear, and no result depends on
 * the number of threads. */
#ifndef TC_ANALYSIS_QUALITY_QUALITY_H
#define TC_ANALYSIS_QUALITY_QUALITY_H

#include "analysis/quality/density.h"

typedef struct {
    double kl[TC_SIGMAS];
    double rmse;
    double trustworthiness, continuity, mrre; /* means over the sizes of neighbourhood */
} tc_quality;

/* The measures of rank at one size of neighbourhood. */
typedef struct {
    size_t k;
    double trustworthiness, continuity, mrre;
} tc_neighbourhood;

enum { TC_USUAL_NEIGHBOURHOODS = 20 };

/* Sets k to those of 10, 20, ..., 200 that are below half the points, or, if none is, to every k
 * that is. Returns how many. */
size_t tc_usual_neighbourhoods(tc_neighbourhood sizes[TC_USUAL_NEIGHBOURHOODS], size_t points);

/* Row i of the embedding stands for point i of the data. The caller sets each k of `sizes`, and
 * gets its measures; NULL means the usual sizes. TC_BAD_INPUT for different counts, fewer than 3
 * points, a k that is not below half of them, and whatever tc_densities_init refuses. */
tc_status tc_measure_quality(tc_quality *quality, tc_neighbourhood *sizes, size_t size_count,
                             const tc_space *data, const tc_space *embedding, tc_context *context);

#endif
