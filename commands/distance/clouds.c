#include <math.h>
#include <string.h>

#include "commands/distance/pairs.h"
#include "commands/layer/inputs.h"
#include "core/runtime/memory.h"
#include "persistence/distance/hausdorff.h"
#include "plots/distances.h"

/* Trying so many points against a whole cloud is quicker than sorting it. */
enum { FEW_POINTS = 128 };

typedef struct {
    tc_space space; /* kept only to be drawn */
    tc_kd_tree tree;
} cloud;

typedef struct {
    tc_call *call;
    cloud *clouds;
    bool drawn;
} job;

static const tc_column distance_columns[] = {TC_PAIR_COLUMNS,
                                             {.name = "distance", .kind = TC_COLUMN_REAL},
                                             {.name = "first_to_second", .kind = TC_COLUMN_REAL},
                                             {.name = "second_to_first", .kind = TC_COLUMN_REAL}};

static const tc_column matching_columns[] = {TC_PAIR_COLUMNS,
                                             {.name = "direction", .kind = TC_COLUMN_TEXT},
                                             {.name = "first_point", .kind = TC_COLUMN_INTEGER},
                                             {.name = "second_point", .kind = TC_COLUMN_INTEGER},
                                             {.name = "distance", .kind = TC_COLUMN_REAL}};

static tc_status read_cloud(const job *self, size_t file)
{
    const tc_call *call = self->call;
    const char *path = tc_compared_path(call, file);
    cloud *own = &self->clouds[file];
    TC_TRY(tc_call_read_space(&own->space, NULL, call, path));
    size_t expected = self->clouds[0].space.points.columns;
    if (own->space.kind != TC_SPACE_POINTS)
        return tc_fail(call->context, TC_BAD_INPUT,
                       "%s holds distances, and the Hausdorff distance needs points", path);
    if (file > 0 && own->space.points.columns != expected)
        return tc_fail(call->context, TC_BAD_INPUT, "%s has %zu coordinates, but %s has %zu", path,
                       own->space.points.columns, tc_compared_path(call, 0), expected);
    return TC_OK;
}

static tc_status index_cloud(const job *self, size_t file, size_t all_points)
{
    const tc_call *call = self->call;
    cloud *own = &self->clouds[file];
    tc_status status = all_points - own->space.count <= FEW_POINTS
                           ? tc_kd_tree_init_unsorted(&own->tree, &own->space, call->context)
                           : tc_kd_tree_init(&own->tree, &own->space, call->context);
    if (status == TC_BAD_INPUT || status == TC_LIMIT)
        tc_locate_message(call->context, "%s", tc_compared_path(call, file));
    if (!self->drawn)
        tc_space_clear(&own->space);
    return status;
}

static tc_status add_rows(tc_table *rows, double *distance, const size_t pair[2], void *data,
                          tc_context *context)
{
    const job *self = data;
    const tc_call *call = self->call;
    tc_farthest_point ways[2];
    for (int side = 0; side < 2; side++)
        TC_TRY(tc_directed_hausdorff(&ways[side], &self->clouds[pair[side]].tree,
                                     &self->clouds[pair[1 - side]].tree, context));
    *distance = fmax(ways[0].distance, ways[1].distance);
    const size_t ends[2][2] = {{ways[0].farthest, ways[0].nearest},
                               {ways[1].nearest, ways[1].farthest}};
    if (call->table == TC_DISTANCE_TABLE) {
        tc_begin_pair_row(rows, call, pair);
        tc_table_add_real(rows, *distance);
    }
    for (int side = 0; side < 2; side++) {
        if (call->table == TC_MATCHING_TABLE) {
            tc_begin_pair_row(rows, call, pair);
            tc_table_add_text(rows, side ? "second_to_first" : "first_to_second");
            tc_table_add_integer(rows, (int64_t)ends[side][0]);
            tc_table_add_integer(rows, (int64_t)ends[side][1]);
        }
        tc_table_add_real(rows, ways[side].distance);
    }
    if (self->drawn)
        tc_plot_two_clouds(call->figure,
                           (tc_array[]){self->clouds[0].space.points, self->clouds[1].space.points},
                           call->operands + 1, ends[ways[1].distance > ways[0].distance]);
    return TC_OK;
}

static tc_status compare(job *self)
{
    tc_call *call = self->call;
    size_t all_points = 0;
    for (size_t file = 0; file < tc_compared_files(call); file++) {
        TC_TRY(read_cloud(self, file));
        all_points += self->clouds[file].space.count;
    }
    for (size_t file = 0; file < tc_compared_files(call); file++)
        TC_TRY(index_cloud(self, file, all_points));
    bool matching = call->table == TC_MATCHING_TABLE;
    return tc_compare_pairs(call, matching ? matching_columns : distance_columns,
                            matching ? TC_COUNT(matching_columns) : TC_COUNT(distance_columns),
                            add_rows, self);
}

tc_status tc_compare_clouds(tc_call *call)
{
    size_t files = tc_compared_files(call);
    job self = {call, tc_allocate(files, sizeof(cloud), call->context), call->figure && files == 2};
    if (!self.clouds)
        return TC_NO_MEMORY;
    tc_status status = compare(&self);
    for (cloud *own = self.clouds; own < self.clouds + files; own++) {
        tc_space_clear(&own->space);
        tc_kd_tree_clear(&own->tree);
    }
    free(self.clouds);
    return status;
}
