/* An experiment of one of the papers: one file that defines a tc_experiment, and one row here. */
#ifndef TC_COMMANDS_REPRODUCE_EXPERIMENT_H
#define TC_COMMANDS_REPRODUCE_EXPERIMENT_H

#include "commands/layer/command.h"

typedef struct {
    const char *name;
    const char *summary; /* one line */
    const tc_column *columns;
    size_t column_count;
    /* Adds the rows, and fills in the figure or leaves it without series. The command prints and
     * saves both. --out, if it is given, is a folder by now. */
    tc_status (*run)(tc_table *table, tc_figure *figure, tc_call *call);
} tc_experiment;

/* clang-format off */
#define TC_EXPERIMENTS(ROW) \
    ROW(figure_a1) \
    /* the end */
/* clang-format on */

#define TC_DECLARE_EXPERIMENT(name) extern const tc_experiment tc_##name##_experiment;
TC_EXPERIMENTS(TC_DECLARE_EXPERIMENT)

#endif
