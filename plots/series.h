/* A figure's series in a gnuplot script: blocks of data, numbered from `first`, and the command
 * that plots them. */
#ifndef TC_PLOTS_SERIES_H
#define TC_PLOTS_SERIES_H

#include "plots/figure.h"

void tc_script_data(tc_text *script, const tc_figure *figure, size_t first);
void tc_script_plot(tc_text *script, const tc_figure *figure, size_t first);

#endif
