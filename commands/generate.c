#include "commands/layer/arguments.h"
#include "commands/layer/points.h"
#include "commands/list.h"
#include "core/shapes.h"
#include "plots/cloud.h"

enum { POINTS, LABELS };
static const char *const tables[] = {"points", "labels", NULL};

static tc_status read_options(tc_sample_options *options, const tc_call *call)
{
    const double longest = 1e200;
    size_t kind;
    TC_TRY(tc_choose(&kind, call->operands[0], strlen(call->operands[0]), tc_shape_names,
                     call->context));
    *options = tc_sample_defaults((tc_shape_kind)kind);
    int64_t count = (int64_t)options->count, coordinates = (int64_t)options->coordinates;
    TC_TRY(tc_call_integer(&count, call, "n", 1, TC_MAX_INPUT_POINTS));
    TC_TRY(tc_call_integer(&coordinates, call, "dim", 1, TC_MAX_INPUT_COLUMNS - 1));
    options->count = (size_t)count;
    options->coordinates = (size_t)coordinates;
    TC_TRY(tc_call_real(&options->radius, call, "radius", 0, longest));
    TC_TRY(tc_call_real(&options->noise, call, "noise", 0, longest));
    if (kind == TC_SHAPE_TORUS)
        options->tube = options->radius / 2;
    else if (tc_call_has(call, "tube"))
        return tc_fail(call->context, TC_BAD_INPUT, "--tube is for the torus");
    if (call->table == LABELS && kind != TC_SHAPE_SPHERES)
        return tc_fail(call->context, TC_BAD_INPUT, "only spheres has labels");
    return tc_call_real(&options->tube, call, "tube", 0, longest);
}

static tc_status deliver(tc_call *call, const tc_array *points, const tc_labels *labels)
{
    if (call->figure)
        tc_plot_cloud(call->figure, points, labels, NULL);
    return tc_call_deliver_points(
        call, (tc_point_table){call->table == POINTS ? points : NULL, labels, .letter = 'x'});
}

static tc_status run(tc_call *call)
{
    tc_sample_options options;
    tc_array points = {0};
    tc_labels labels = {0};
    TC_TRY(read_options(&options, call));
    TC_TRY(tc_sample_shape(&points, &labels, &options, call->seed, call->context));
    tc_status status = deliver(call, &points, &labels);
    tc_array_clear(&points);
    tc_labels_clear(&labels);
    return status;
}

static const tc_option options[] = {
    {.name = "n", .value = "N", .help = "how many points (default: 1000; for spheres, 10000)"},
    {.name = "dim", .value = "D", .help = "how many coordinates (default: as above)"},
    {.name = "radius", .value = "R", .help = "the size of the shape (default: as above)"},
    {.name = "tube", .value = "R", .help = "the radius of the torus's tube (default: half)"},
    {.name = "noise", .value = "S", .help = "add Gaussian noise of this standard deviation"},
    {0}};

const tc_command tc_generate_command = {
    .name = "generate",
    .summary = "Random points on a known shape",
    .operands = "SHAPE",
    .least_operands = 1,
    .most_operands = 1,
    .details = "Shapes, with their default --dim and --radius:\n"
               "  spheres   101  5  ten small spheres inside a large one, with labels\n"
               "  gaussian    2  1  independent normal coordinates; the radius is their deviation\n"
               "  sphere      3  1  uniform on the sphere\n"
               "  torus       3  2  uniform by area\n"
               "  circle      2  1  uniform on the circle\n"
               "An .npy file holds only the points; --table labels writes the labels.",
    .example = "generate torus --n 500 --noise 0.05 --output torus.csv",
    .options = {options},
    .tables = tables,
    .own_formats = (const char *const[]){"npy", NULL},
    .plots = true,
    .run = run};
