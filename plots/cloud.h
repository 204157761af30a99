/* A point cloud, seen along its first two coordinates. */
#ifndef TC_PLOTS_CLOUD_H
#define TC_PLOTS_CLOUD_H

#include "core/input/input.h"
#include "core/metric/edges.h"
#include "plots/figure.h"

/* Points are coloured by class, if there are labels and few enough classes. Edges, such as those of
 * a spanning tree, are drawn beneath. Either may be NULL. */
void tc_plot_cloud(tc_figure *figure, const tc_array *points, const tc_labels *labels,
                   const tc_edge_list *edges);

/* A square panel of dots with no axes, for codes whose coordinates mean nothing. `classes` has a
 * number for each point, or is NULL. */
void tc_plot_dots(tc_figure *panel, const tc_array *points, const uint32_t *classes);

/* Their parts: axes that hold several clouds of one dimension, and one point of the last series. */
void tc_plot_cloud_axes(tc_figure *figure, const tc_array *points, size_t clouds);
void tc_plot_cloud_point(tc_figure *figure, const tc_array *points, size_t index);

#endif
