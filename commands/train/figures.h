/* The plots of `train` and `embed`. */
#ifndef TC_COMMANDS_TRAIN_FIGURES_H
#define TC_COMMANDS_TRAIN_FIGURES_H

#include "plots/figure.h"
#include "trainer/run/train.h"

/* The log, with a panel for each part of the loss. */
void tc_plot_losses(tc_figure *figure, const tc_training *training);

/* Coloured by class. Codes of more than two columns are seen along their principal components. */
tc_status tc_plot_codes(tc_figure *figure, const tc_array *codes, const tc_labels *labels,
                        tc_context *context);

#endif
