/* The plots of the command quality. Each pair is the data's, then the embedding's. */
#ifndef TC_COMMANDS_QUALITY_FIGURES_H
#define TC_COMMANDS_QUALITY_FIGURES_H

#include "analysis/quality/quality.h"
#include "core/diagram.h"
#include "plots/figure.h"

/* Against k. Sorts the sizes. */
void tc_plot_quality_ranks(tc_figure *figure, tc_neighbourhood *sizes, size_t count);

/* Each point's density over the mean. KL is zero when all lie on the diagonal. */
void tc_plot_quality_densities(tc_figure *figure, const tc_densities densities[2]);

/* The components that are left at each scale, in a subsample of that size. */
void tc_plot_quality_deaths(tc_figure *figure, const tc_diagram diagrams[2], size_t size);

#endif
