#include "commands/layer/inputs.h"

const tc_option tc_space_options[] = {
    {.name = "input",
     .value = "KIND",
     .help = "points (default), distance, lower-distance, upper-distance, sparse, binary, dipha"},
    {.name = "metric",
     .value = "NAME",
     .help = "euclidean (default), manhattan, chebyshev, cosine or angular"},
    {.name = "columns", .value = "LIST", .help = "the columns to read, as in x,y or 2:5"},
    {.name = "label-column", .value = "NAME", .help = "the column of labels, by name or position"},
    {.name = "header", .value = "yes|no", .help = "whether a row of names comes first"},
    {0}};

/* Leaves 0 where the option is absent, and otherwise counts the choices from 1. */
static tc_status stated_choice(size_t *value, const tc_call *call, const char *name,
                               const char *const *choices)
{
    *value = 0;
    TC_TRY(tc_call_choice(value, call, name, choices));
    *value += tc_call_has(call, name);
    return TC_OK;
}

tc_status tc_call_table_options(tc_table_options *options, const tc_call *call)
{
    static const char *const answers[] = {"yes", "no", NULL};
    size_t header;
    TC_TRY(stated_choice(&header, call, "header", answers));
    *options = (tc_table_options){tc_call_text(call, "columns"), tc_call_text(call, "label-column"),
                                  .header = (tc_header)header};
    return TC_OK;
}

tc_status tc_call_space_format(tc_space_format *format, const tc_call *call)
{
    static const char *const kinds[] = {"points", "distance", "lower-distance", "upper-distance",
                                        "sparse", "binary",   "dipha",          NULL};
    static const char *const metrics[] = {"euclidean", "manhattan", "chebyshev",
                                          "cosine",    "angular",   NULL};
    size_t kind, metric = TC_METRIC_EUCLIDEAN;
    TC_TRY(stated_choice(&kind, call, "input", kinds));
    TC_TRY(tc_call_choice(&metric, call, "metric", metrics));
    if (kind > TC_INPUT_POINTS && tc_call_has(call, "metric"))
        return tc_fail(call->context, TC_BAD_INPUT,
                       "--metric is for points, and --input %s gives the distances",
                       tc_call_text(call, "input"));
    *format = (tc_space_format){.kind = (tc_input_kind)kind, .metric = (tc_metric)metric};
    return tc_call_table_options(&format->table, call);
}

tc_status tc_call_read_space(tc_space *space, tc_labels *labels, const tc_call *call,
                             const char *path)
{
    tc_space_format format;
    TC_TRY(tc_call_space_format(&format, call));
    return tc_read_space(space, labels, path, &format, call->context);
}
