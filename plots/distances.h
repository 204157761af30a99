/* Pictures of distances. The names of files are drawn as typed. */
#ifndef TC_PLOTS_DISTANCES_H
#define TC_PLOTS_DISTANCES_H

#include "core/array.h"
#include "core/diagram.h"
#include "plots/figure.h"

/* The bars that the matching holds, which have dimensions from least_dim to greatest_dim. */
void tc_plot_matching(tc_figure *figure, const tc_diagram diagrams[2], const char *const names[2],
                      const tc_matching *matching, int least_dim, int greatest_dim);

/* With a segment from point ends[0] of the first to point ends[1] of the second. */
void tc_plot_two_clouds(tc_figure *figure, const tc_array clouds[2], const char *const names[2],
                        const size_t ends[2]);

/* Files are numbered from 1. An infinite distance is left blank. */
void tc_plot_distance_matrix(tc_figure *figure, const tc_array *distances);

#endif
