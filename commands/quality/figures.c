#include "commands/quality/figures.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_MARKED_SIZES = 40 };

static int compare_sizes(const void *a, const void *b)
{
    const tc_neighbourhood *first = a, *second = b;
    return (first->k > second->k) - (first->k < second->k);
}

void tc_plot_quality_ranks(tc_figure *figure, tc_neighbourhood *sizes, size_t count)
{
    static const char *const names[] = {"trustworthiness", "continuity", "1 − MRRE"};
    qsort(sizes, count, sizeof *sizes, compare_sizes);
    tc_set_label(figure->x.label, "neighbours $k$");
    tc_set_label(figure->y.label, "score (1 is best)");
    figure->x.whole_numbers = true;
    figure->x.least = 0;
    figure->x.greatest = (double)sizes[count - 1].k;
    figure->y.greatest = 1;
    tc_series_kind kind = count <= MOST_MARKED_SIZES ? TC_SERIES_MARKED_LINE : TC_SERIES_LINE;
    for (int measure = 0; measure < (int)TC_COUNT(names); measure++) {
        tc_set_label(tc_figure_add_series(figure, kind, measure)->label, "%s", names[measure]);
        for (const tc_neighbourhood *size = sizes; size != sizes + count; size++) {
            const double scores[] = {size->trustworthiness, size->continuity, 1 - size->mrre};
            tc_figure_add_point(figure, (double)size->k, scores[measure]);
        }
    }
}

void tc_plot_quality_densities(tc_figure *figure, const tc_densities densities[2])
{
    size_t count = densities->count;
    double means[2], ends[] = {INFINITY, 0};
    for (int side = 0; side < 2; side++)
        means[side] = tc_total_density(&densities[side], TC_SIGMA_TENTH) / (double)count;
    tc_set_label(figure->remark, "$σ$ = 0.1");
    tc_set_label(figure->x.label, "relative density in the data");
    tc_set_label(figure->y.label, "relative density in the embedding");
    tc_figure_add_series(figure, TC_SERIES_POINTS, 0)->weight = tc_marker_weight(count);
    for (size_t i = 0; i < count; i++) {
        double x = densities[0].sums[i][TC_SIGMA_TENTH] / means[0];
        tc_figure_add_point(figure, x, densities[1].sums[i][TC_SIGMA_TENTH] / means[1]);
        ends[0] = fmin(ends[0], x);
        ends[1] = fmax(ends[1], x);
    }
    tc_figure_add_series(figure, TC_SERIES_GUIDE, 0);
    tc_figure_add_point(figure, ends[0], ends[0]);
    tc_figure_add_point(figure, ends[1], ends[1]);
}

void tc_plot_quality_deaths(tc_figure *figure, const tc_diagram diagrams[2], size_t size)
{
    tc_set_label(figure->remark, "first subsample, $m$ = %zu", size);
    tc_set_label(figure->x.label, "scale, as a share of the diameter");
    tc_set_label(figure->y.label, "connected components");
    figure->y.whole_numbers = true;
    figure->y.least = 0;
    figure->y.greatest = (double)size;
    for (int side = 0; side < 2; side++) {
        tc_set_label(tc_figure_add_series(figure, TC_SERIES_STEPS, side)->label, "%s",
                     side ? "embedding" : "data");
        tc_figure_add_point(figure, 0, (double)diagrams[side].count + 1);
        for (size_t k = 0; k < diagrams[side].count; k++)
            tc_figure_add_point(figure, diagrams[side].bars[k].death,
                                (double)(diagrams[side].count - k));
        tc_figure_add_point(figure, 1, 1);
    }
}
