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

/* The table as CSV, and the figure in each format. */
static tc_status save(const tc_table *table, const tc_figure *figure, const char *folder,
                      const char *name, tc_context *context)
{
    static const char *const extensions[] = {"csv", "gp", "svg", "pdf"};
    tc_status status = TC_OK;
    for (size_t k = 0; k < (figure->count ? TC_COUNT(extensions) : 1) && status == TC_OK; k++) {
        tc_text path = {0};
        tc_text_printf(&path, "%s/%s.%s", folder, name, extensions[k]);
        status = tc_text_status(&path, context);
        if (status == TC_OK)
            status = k == 0 ? tc_save_table(tc_text_string(&path), table, TC_FORMAT_CSV, context)
                            : tc_save_figure(tc_text_string(&path), figure, context);
        tc_text_clear(&path);
    }
    return status;
}

static tc_status conduct(const tc_experiment *experiment, tc_call *call)
{
    const char *folder = tc_call_text(call, "out");
    if (folder)
        TC_TRY(tc_make_folder(folder, call->context));
    tc_table table;
    tc_figure own, *figure = call->figure ? call->figure : &own;
    tc_table_init(&table, experiment->columns, experiment->column_count);
    tc_figure_init(&own);
    tc_status status = experiment->run(&table, figure, call);
    if (status == TC_OK && folder)
        status = save(&table, figure, folder, experiment->name, call->context);
    tc_figure_clear(&own);
    if (status == TC_OK)
        return tc_call_deliver(call, &table);
    tc_table_clear(&table);
    return status;
}

static tc_status run(tc_call *call)
{
    if (call->operand_count == 0)
        return list_experiments(call);
    const char *names[] = {TC_EXPERIMENTS(NAME) NULL};
    size_t chosen;
    TC_TRY(tc_choose(&chosen, call->operands[0], strlen(call->operands[0]), names, call->context));
    return conduct(experiments[chosen], call);
}

static const tc_option options[] = {
    {.name = "out", .value = "DIR", .help = "save the table and the figure in this folder"},
    {.name = "trials", .value = "N", .help = "for figure-a1: how many clouds (default: 1000)"},
    {0}};

const tc_command tc_reproduce_command = {
    .name = "reproduce",
    .summary = "An experiment from one of the papers",
    .operands = "[EXPERIMENT]",
    .most_operands = 1,
    .details = "With no operand, lists the experiments. The folder gets the table as CSV, and the\n"
               "figure as SVG, PDF and a gnuplot script. Files of the same names are replaced.",
    .example = "reproduce figure-a1 --out results",
    .options = {options},
    .plots = true,
    .run = run};
