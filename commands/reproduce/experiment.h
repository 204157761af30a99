/* An experiment of one of the papers: one file that defines a tc_experiment, and one row here. */
#ifndef TC_COMMANDS_REPRODUCE_EXPERIMENT_H
#define TC_COMMANDS_REPRODUCE_EXPERIMENT_H

#include "commands/layer/command.h"

typedef struct {
    const char *name;
    const char *summary;        /* one line */
    const char *const *options; /* which of the command's it takes, besides --out; ended by NULL */
    bool shares_ranks;
    /* Delivers the table, and fills in the call's figure if there is one. */
    tc_status (*run)(tc_call *call);
} tc_experiment;

/* clang-format off */
#define TC_EXPERIMENTS(ROW) \
    ROW(figure_a1) \
    ROW(autoencoders) \
    ROW(classifiers) \
    /* the end */
/* clang-format on */

#define TC_DECLARE_EXPERIMENT(name) extern const tc_experiment tc_##name##_experiment;
TC_EXPERIMENTS(TC_DECLARE_EXPERIMENT)

/* The values of --table. */
enum { TC_SUMMARY_TABLE, TC_SETTINGS_TABLE, TC_TOPOLOGY_TABLE, TC_PAIRS_TABLE, TC_RUNS_TABLE };

/* These save in the folder that --out names, if it is given: a table as NAME.csv and NAME.tex, and
 * a figure as NAME.gp, NAME.svg and NAME.pdf. The two tables may be one. */
tc_status tc_keep_table(const tc_call *call, const char *name, const tc_table *for_programs,
                        const tc_table *for_people);
tc_status tc_keep_figure(const tc_call *call, const char *name, const tc_figure *figure);

#endif
