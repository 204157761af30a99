#include "commands/layer/arguments.h"
#include "commands/list.h"
#include "commands/reproduce/experiment.h"

#define ADDRESS(name) &tc_##name##_experiment,
#define NAME(row) tc_##row##_experiment.name,
static const tc_experiment *const experiments[] = {TC_EXPERIMENTS(ADDRESS) NULL};

static tc_status list_experiments(tc_call *call)
{
    static const tc_column columns[] = {{"experiment", .kind = TC_COLUMN_TEXT},
                                        {"reproduces", .kind = TC_COLUMN_TEXT}};
    tc_table table;
    tc_table_init(&table, columns, TC_COUNT(columns));
    for (size_t k = 0; experiments[k]; k++) {
        tc_table_add_text(&table, experiments[k]->name);
        tc_table_add_text(&table, experiments[k]->summary);
    }
    return tc_call_deliver(call, &table);
}

static const tc_option options[] = {
    {.name = "out", .value = "DIR", .help = "save the tables, figures and runs in this folder"},
    {.name = "trials", .value = "N", .help = "for figure-a1: how many clouds (default: 1000)"},
    {.name = "plan", .help = "only print the runs that are left and their estimated time"},
    {.name = "data", .value = "DIR", .help = "a data set's folder, or one with a folder for each"},
    {.name = "presets", .value = "LIST", .help = "the data sets (default: all four)"},
    {.name = "methods", .value = "LIST", .help = "the methods (default: all)"},
    {"epochs", "N", "* the epochs of a run (default: the preset's)", .repeats = true},
    {"shorten", "F", "* divide the epochs by F", .repeats = true},
    {"draws", "N", "* autoencoders: of the search; 0 for the preset (default: 20)",
     .repeats = true},
    {.name = "with-preset", .help = "autoencoders: the preset's settings compete in the search"},
    {"refits", "N", "* autoencoders: of the chosen settings (default: 5)", .repeats = true},
    {"splits", "N", "* classifiers: how many splits (default: 10)", .repeats = true},
    {"choose-on", "N", "* classifiers: try every setting on the first N splits only",
     .repeats = true},
    {"lambda", "LIST", "* classifiers: the penalty's weights, or 'preset'", .repeats = true},
    {"beta", "LIST", "* classifiers: the values of beta, or 'preset'", .repeats = true},
    {"rate", "LIST", "* classifiers: the learning rates, or 'preset'", .repeats = true},
    {"classifier-decay", "LIST", "* classifiers: the last layer's weight decays, or 'preset'",
     .repeats = true},
    {0}};

static tc_status check_options(const tc_experiment *experiment, tc_call *call)
{
    for (const tc_option *option = options + 1; option->name; option++) {
        const char *const *taken = experiment->options;
        while (*taken && strcmp(*taken, option->name) != 0)
            taken++;
        if (!*taken && tc_call_has(call, option->name))
            return tc_fail(call->context, TC_BAD_INPUT, "--%s is not an option of %s", option->name,
                           experiment->name);
    }
    return TC_OK;
}

static tc_status run(tc_call *call)
{
    if (call->operand_count == 0)
        return list_experiments(call);
    const char *names[] = {TC_EXPERIMENTS(NAME) NULL};
    size_t chosen;
    tc_context *context = call->context;
    TC_TRY(tc_choose(&chosen, call->operands[0], strlen(call->operands[0]), names, context));
    const tc_experiment *experiment = experiments[chosen];
    TC_TRY(check_options(experiment, call));
    if (!experiment->shares_ranks && context->ranks && context->ranks->rank > 0)
        return TC_OK;
    if (!experiment->shares_ranks)
        context->ranks = NULL;
    return experiment->run(call);
}

static const char *const tables[] = {"summary", "settings", "topology", "pairs", "runs", NULL};

const tc_command tc_reproduce_command = {
    .name = "reproduce",
    .summary = "An experiment from one of the papers",
    .operands = "[EXPERIMENT]",
    .most_operands = 1,
    .details =
        "With no operand, lists the experiments. The folder gets the tables as CSV and LaTeX, and\n"
        "the figures as SVG, PDF and gnuplot scripts. Files of the same names are replaced.\n"
        "Finished runs stay there, so the same call resumes, and a fuller one reuses them.\n"
        "An option marked * may be repeated for some presets or methods: --splits topo,vanilla=10.",
    .example = "reproduce autoencoders --presets spheres --draws 0 --out results",
    .options = {options},
    .tables = tables,
    .plots = true,
    .shares_ranks = true,
    .run = run};
