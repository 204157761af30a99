#include <math.h>

#include "commands/distance/pairs.h"
#include "core/input/input.h"
#include "core/runtime/memory.h"
#include "persistence/distance/diagrams.h"
#include "plots/distances.h"

typedef struct {
    tc_call *call;
    tc_diagram_metric metric;
    tc_diagram *diagrams;
    bool *has_dimensions;
    int least_dim, greatest_dim;
    bool dims_unknown;
} job;

static const tc_column distance_columns[] = {TC_PAIR_COLUMNS,
                                             {.name = "dim", .kind = TC_COLUMN_INTEGER},
                                             {.name = "distance", .kind = TC_COLUMN_REAL}};

static const tc_column matching_columns[] = {TC_PAIR_COLUMNS,
                                             {.name = "dim", .kind = TC_COLUMN_INTEGER},
                                             {.name = "first_bar", .kind = TC_COLUMN_INTEGER},
                                             {.name = "first_birth", .kind = TC_COLUMN_REAL},
                                             {.name = "first_death", .kind = TC_COLUMN_REAL},
                                             {.name = "second_bar", .kind = TC_COLUMN_INTEGER},
                                             {.name = "second_birth", .kind = TC_COLUMN_REAL},
                                             {.name = "second_death", .kind = TC_COLUMN_REAL},
                                             {.name = "distance", .kind = TC_COLUMN_REAL}};

static tc_status read_metric(tc_diagram_metric *metric, const tc_call *call, bool bottleneck)
{
    static const char *const grounds[] = {"inf", "1", "2", NULL};
    size_t ground = TC_GROUND_INFINITY;
    TC_TRY(tc_call_choice(&ground, call, "ground", grounds));
    *metric = (tc_diagram_metric){bottleneck ? INFINITY : 1, (tc_ground)ground};
    return tc_call_real(&metric->order, call, "order", 1, INFINITY);
}

/* The bars of a file that gives no dimensions take the only one in question. */
static tc_status settle_dimensions(job *self)
{
    tc_call *call = self->call;
    size_t files = tc_compared_files(call);
    int64_t least = TC_MAX_DIAGRAM_DIM, greatest = -1;
    for (size_t file = 0; file < files; file++)
        for (size_t k = 0; self->has_dimensions[file] && k < self->diagrams[file].count; k++) {
            int dim = self->diagrams[file].bars[k].dim;
            least = dim < least ? dim : least;
            greatest = dim > greatest ? dim : greatest;
        }
    TC_TRY(tc_call_integer(&greatest, call, "dim", 0, TC_MAX_DIAGRAM_DIM));
    self->dims_unknown = greatest < 0;
    self->greatest_dim = self->dims_unknown ? 0 : (int)greatest;
    self->least_dim =
        self->dims_unknown || tc_call_has(call, "dim") ? self->greatest_dim : (int)least;

    bool several = self->least_dim < self->greatest_dim;
    if (several && call->figure && files > 2)
        return tc_fail(call->context, TC_BAD_INPUT,
                       "a plot of all pairs shows one dimension; choose it with --dim");
    for (size_t file = 0; file < files; file++) {
        if (self->has_dimensions[file])
            continue;
        if (several)
            return tc_fail(call->context, TC_BAD_INPUT,
                           "%s does not say which dimension its bars have; give it with --dim",
                           tc_compared_path(call, file));
        for (size_t k = 0; k < self->diagrams[file].count; k++)
            self->diagrams[file].bars[k].dim = self->least_dim;
    }
    return TC_OK;
}

/* The farthest first. */
static int compare_matches(const void *first, const void *second)
{
    const tc_match *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? 1 : -1;
    int side = a->bars[0] == b->bars[0];
    return (a->bars[side] > b->bars[side]) - (a->bars[side] < b->bars[side]);
}

static void begin_row(tc_table *rows, const job *self, const size_t pair[2], int dim)
{
    tc_begin_pair_row(rows, self->call, pair);
    tc_table_add_integer(rows, self->dims_unknown ? TC_NO_INTEGER : dim);
}

static void add_match(tc_table *rows, const tc_diagram diagrams[2], tc_match match)
{
    for (int side = 0; side < 2; side++) {
        size_t bar = match.bars[side];
        tc_table_add_integer(rows, bar == TC_DIAGONAL ? TC_NO_INTEGER : (int64_t)bar);
        tc_table_add_real(rows, bar == TC_DIAGONAL ? NAN : diagrams[side].bars[bar].birth);
        tc_table_add_real(rows, bar == TC_DIAGONAL ? NAN : diagrams[side].bars[bar].death);
    }
    tc_table_add_real(rows, match.distance);
}

static tc_status add_dimension(tc_table *rows, double *distance, tc_matching *matching,
                               const job *self, const size_t pair[2], int dim, tc_context *context)
{
    const tc_diagram diagrams[] = {self->diagrams[pair[0]], self->diagrams[pair[1]]};
    size_t first = matching ? matching->count : 0;
    TC_TRY(tc_diagram_distance(distance, matching, &diagrams[0], &diagrams[1], dim, self->metric,
                               context));
    if (self->call->table == TC_DISTANCE_TABLE) {
        begin_row(rows, self, pair, dim);
        tc_table_add_real(rows, *distance);
    } else if (matching && matching->count > first) {
        qsort(matching->matches + first, matching->count - first, sizeof(tc_match),
              compare_matches);
        for (size_t k = first; k < matching->count; k++) {
            begin_row(rows, self, pair, dim);
            add_match(rows, diagrams, matching->matches[k]);
        }
    }
    return TC_OK;
}

static tc_status add_rows(tc_table *rows, double *distance, const size_t pair[2], void *data,
                          tc_context *context)
{
    const job *self = data;
    const tc_call *call = self->call;
    bool drawn = call->figure && tc_compared_files(call) == 2;
    tc_matching matching = {0};
    tc_matching *wanted = drawn || call->table == TC_MATCHING_TABLE ? &matching : NULL;
    tc_status status = TC_OK;
    for (int dim = self->least_dim; dim <= self->greatest_dim && status == TC_OK; dim++)
        status = add_dimension(rows, distance, wanted, self, pair, dim, context);
    if (status == TC_OK && drawn)
        tc_plot_matching(call->figure, self->diagrams, call->operands + 1, &matching,
                         self->least_dim, self->greatest_dim);
    tc_matching_clear(&matching);
    return status;
}

static tc_status compare(job *self)
{
    tc_call *call = self->call;
    for (size_t file = 0; file < tc_compared_files(call); file++)
        TC_TRY(tc_read_diagram(&self->diagrams[file], &self->has_dimensions[file],
                               tc_compared_path(call, file), call->context));
    TC_TRY(settle_dimensions(self));
    if (call->table == TC_MATCHING_TABLE)
        return tc_compare_pairs(call, matching_columns, TC_COUNT(matching_columns), add_rows, self);
    return tc_compare_pairs(call, distance_columns, TC_COUNT(distance_columns), add_rows, self);
}

tc_status tc_compare_diagrams(tc_call *call, bool bottleneck)
{
    size_t files = tc_compared_files(call);
    job self = {.call = call};
    TC_TRY(read_metric(&self.metric, call, bottleneck));
    self.diagrams = tc_allocate(files, sizeof *self.diagrams, call->context);
    self.has_dimensions = tc_allocate(files, sizeof *self.has_dimensions, call->context);
    tc_status status = self.diagrams && self.has_dimensions ? compare(&self) : TC_NO_MEMORY;
    for (size_t file = 0; self.diagrams && file < files; file++)
        tc_diagram_clear(&self.diagrams[file]);
    free(self.diagrams);
    free(self.has_dimensions);
    return status;
}
