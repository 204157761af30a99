#include <string.h>

#include "commands/distance/pairs.h"
#include "commands/layer/arguments.h"
#include "commands/layer/inputs.h"
#include "commands/list.h"

enum { BOTTLENECK, WASSERSTEIN, HAUSDORFF };
enum { MOST_FILES = 100000, MOST_FILES_DRAWN = 1000 };

static const tc_option diagram_options[] = {
    {.name = "order", .value = "Q", .help = "Wasserstein's order: 1 (default) or more, or inf"},
    {.name = "ground", .value = "1|2|inf", .help = "the norm in the plane (default: inf)"},
    {.name = "dim", .value = "K", .help = "compare only the bars of this dimension"},
    {0}};

static tc_status refuse_options(const tc_call *call, const tc_option *options, const char *use)
{
    for (; options->name; options++)
        if (tc_call_has(call, options->name))
            return tc_fail(call->context, TC_BAD_INPUT, "--%s is for %s", options->name, use);
    return TC_OK;
}

static tc_status check_files(const tc_call *call)
{
    size_t files = tc_compared_files(call), piped = 0;
    if (files < 2)
        return tc_fail(call->context, TC_BAD_INPUT, "distance %s needs two files or more",
                       call->operands[0]);
    if (files > (call->figure ? MOST_FILES_DRAWN : MOST_FILES))
        return tc_fail(call->context, TC_LIMIT, "the limit is %d files, or %d with --plot",
                       MOST_FILES, MOST_FILES_DRAWN);
    for (size_t file = 0; file < files; file++)
        piped += strcmp(tc_compared_path(call, file), "-") == 0;
    if (piped > 1)
        return tc_fail(call->context, TC_BAD_INPUT, "only one file can be standard input");
    return TC_OK;
}

static tc_status run(tc_call *call)
{
    static const char *const kinds[] = {"bottleneck", "wasserstein", "hausdorff", NULL};
    size_t kind;
    TC_TRY(tc_choose(&kind, call->operands[0], strlen(call->operands[0]), kinds, call->context));
    TC_TRY(check_files(call));
    if (kind == HAUSDORFF) {
        TC_TRY(refuse_options(call, diagram_options, "diagrams, and hausdorff compares clouds"));
        return tc_compare_clouds(call);
    }
    TC_TRY(refuse_options(call, tc_space_options, "hausdorff, which compares clouds"));
    if (kind == BOTTLENECK && tc_call_has(call, "order"))
        return tc_fail(call->context, TC_BAD_INPUT, "--order is for wasserstein");
    return tc_compare_diagrams(call, kind == BOTTLENECK);
}

const tc_command tc_distance_command = {
    .name = "distance",
    .summary = "Exact distances between diagrams, or between clouds",
    .operands = "bottleneck|wasserstein|hausdorff FILE FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .details = "bottleneck and wasserstein compare persistence diagrams, with a row for each\n"
               "dimension. hausdorff compares point clouds. With more than two files, every two\n"
               "are compared. --table matching lists the pairs that give the distance.",
    .example = "distance wasserstein a.csv b.csv --order 2 --plot matching.svg",
    .options = {diagram_options, tc_space_options},
    .tables = (const char *const[]){"distance", "matching", NULL},
    .plots = true,
    .run = run};
