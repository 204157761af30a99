#include "analysis/claims/families/spaces.h"

#include <limits.h>
#include <math.h>

#include "persistence/rips/rips.h"
#include "persistence/spanning/tree.h"

typedef struct {
    tc_inquiry *inquiry;
    const tc_space_family *family;
    const char *name;
    tc_space_test *test;
    void *data;
} walk;

tc_words tc_set_words(const tc_small_space *space, tc_point_set set)
{
    tc_words words = {"{"};
    for (int i = 0; i < space->count; i++) {
        const char *comma = words.text[1] ? ", " : "";
        if (tc_has_point(set, i) && space->on_line)
            tc_words_add(&words, "%s%d", comma, space->distance[0][i]);
        else if (tc_has_point(set, i))
            tc_words_add(&words, "%s%c", comma, 'a' + i);
    }
    tc_words_add(&words, "}");
    return words;
}

static tc_words space_words(const tc_small_space *space)
{
    tc_words words = tc_set_words(space, tc_all_points(space));
    for (int i = 1; i < space->count && !space->on_line; i++)
        for (int j = 0; j < i; j++)
            tc_words_add(&words, "%s %c%c = %d", i == 1 ? " with" : ",", 'a' + j, 'a' + i,
                         space->distance[i][j]);
    return words;
}

static tc_status visit(const walk *self, const tc_small_space *space)
{
    TC_TRY(tc_check_cancelled(self->inquiry->context));
    TC_TRY_AT(self->inquiry, self->test(self->inquiry, space, self->data), "%s = %s", self->name,
              space_words(space).text);
    return TC_OK;
}

tc_small_space tc_cloud_on_line(const int *places, int count)
{
    tc_small_space space = {.count = count, .diameter = places[count - 1], .on_line = true};
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            space.distance[i][j] = abs(places[i] - places[j]);
    return space;
}

static tc_status walk_clouds(const walk *self, int count)
{
    for (unsigned taken = 1; taken < 2u << self->family->span; taken += 2) {
        if (tc_set_size(taken) != count)
            continue;
        int places[TC_FEW_POINTS] = {0};
        for (int place = 0, i = 0; i < count; place++)
            if (tc_has_point(taken, place))
                places[i++] = place;
        tc_small_space space = tc_cloud_on_line(places, count);
        TC_TRY(visit(self, &space));
    }
    return TC_OK;
}

/* Whether a numbering that starts with order[0..row) makes the lower triangle, read row by row,
 * smaller than it is. The rows so far are equal. */
static bool can_renumber_lower(const tc_small_space *space, int *order, int row, tc_point_set used)
{
    for (int point = 0; point < space->count; point++) {
        if (tc_has_point(used, point))
            continue;
        int change = 0;
        for (int j = 0; j < row && change == 0; j++)
            change = space->distance[point][order[j]] - space->distance[row][j];
        order[row] = point;
        if (change < 0 ||
            (change == 0 && can_renumber_lower(space, order, row + 1, used | 1u << point)))
            return true;
    }
    return false;
}

static bool keeps_triangles(const tc_small_space *space, int row, int column)
{
    const int *from = space->distance[row];
    for (int j = 0; j < column; j++)
        if (from[column] > from[j] + space->distance[j][column] ||
            from[column] < abs(from[j] - space->distance[j][column]))
            return false;
    return true;
}

/* Fills the lower triangle from (row, column) on. The least numbering of a space starts with the
 * least numbering of its first points, so any other is dropped as soon as a row is whole. */
static tc_status walk_metrics(const walk *self, tc_small_space space, int count, int column)
{
    int row = space.count, order[TC_FEW_POINTS];
    if (column == row) {
        space.count++;
        if (can_renumber_lower(&space, order, 0, 0))
            return TC_OK;
        return space.count == count ? visit(self, &space) : walk_metrics(self, space, count, 0);
    }
    int greatest = count <= self->family->metric_points ? self->family->greatest_distance : 2;
    for (int length = 1; length <= greatest; length++) {
        space.distance[row][column] = space.distance[column][row] = length;
        space.diameter = FLINT_MAX(space.diameter, length);
        if (keeps_triangles(&space, row, column))
            TC_TRY(walk_metrics(self, space, count, column + 1));
    }
    return TC_OK;
}

tc_status tc_each_other_space(tc_inquiry *inquiry, const tc_space_family families[2],
                              const char *name, tc_space_test *test, void *data)
{
    const tc_space_family *family = &families[inquiry->thorough];
    walk self = {inquiry, family, name, test, data};
    for (int count = 1; count <= family->cloud_points; count++)
        TC_TRY(walk_clouds(&self, count));
    for (int count = 1; count <= FLINT_MAX(family->metric_points, family->graph_points); count++)
        TC_TRY(walk_metrics(&self, (tc_small_space){0}, count, 0));
    return TC_OK;
}

tc_status tc_each_space(tc_inquiry *inquiry, const tc_space_family families[2], tc_space_test *test,
                        void *data)
{
    const tc_space_family *family = &families[inquiry->thorough];
    tc_words members = {""};
    if (family->cloud_points)
        tc_words_add(&members, ", line(%d, %d)", family->cloud_points, family->span);
    if (family->metric_points)
        tc_words_add(&members, ", metric(%d, %d)", family->metric_points,
                     family->greatest_distance);
    if (family->graph_points)
        tc_words_add(&members, ", metric(%d, 2)", family->graph_points);
    tc_cover(inquiry, TC_VERDICT_CHECKED, "%s", members.text + strlen(", "));
    return tc_each_other_space(inquiry, families, "X", test, data);
}

int tc_distance_to_set(const tc_small_space *space, int point, tc_point_set set)
{
    int least = INT_MAX;
    for (; set; set &= set - 1)
        least = FLINT_MIN(least, space->distance[point][__builtin_ctz(set)]);
    return least;
}

int tc_set_margin(const tc_small_space *space, tc_point_set first, tc_point_set second)
{
    int least = INT_MAX;
    for (; first; first &= first - 1) {
        int gap = tc_distance_to_set(space, __builtin_ctz(first), second);
        least = FLINT_MIN(least, gap);
    }
    return least;
}

int tc_set_excess(const tc_small_space *space, tc_point_set from, tc_point_set to)
{
    int greatest = 0;
    for (; from; from &= from - 1) {
        int gap = tc_distance_to_set(space, __builtin_ctz(from), to);
        greatest = FLINT_MAX(greatest, gap);
    }
    return greatest;
}

int tc_set_hausdorff(const tc_small_space *space, tc_point_set first, tc_point_set second)
{
    int there = tc_set_excess(space, first, second), back = tc_set_excess(space, second, first);
    return FLINT_MAX(there, back);
}

void tc_view_points(tc_space_view *view, const tc_small_space *space, tc_point_set set)
{
    size_t count = (size_t)tc_set_size(set);
    double *next = view->values;
    for (int i = 0; i < space->count; i++) {
        if (tc_has_point(set, i) && space->on_line)
            *next++ = space->distance[0][i];
        for (int j = 0; j < i && !space->on_line; j++)
            if (tc_has_point(set, i) && tc_has_point(set, j))
                *next++ = space->distance[i][j];
    }
    if (space->on_line)
        view->space = (tc_space){TC_SPACE_POINTS, count, .points = {count, 1, view->values}};
    else
        view->space = (tc_space){TC_SPACE_MATRIX, count, .lower = view->values};
}

tc_status tc_longest_link(int *length, const tc_small_space *space, tc_point_set set,
                          tc_context *context)
{
    tc_space_view view;
    tc_edge_list tree = {0};
    tc_view_points(&view, space, set);
    tc_status status = tc_spanning_tree(&tree, &view.space, context);
    *length = tree.count ? (int)tree.edges[tree.count - 1].length : 0;
    tc_edge_list_clear(&tree);
    return status;
}

tc_status tc_small_barcode(tc_diagram *diagram, const tc_small_space *space, tc_point_set set,
                           int top_dim, uint32_t modulus, tc_context *context)
{
    tc_space_view view;
    tc_rips_result result = {0};
    tc_view_points(&view, space, set);
    tc_rips_options options = {.dim = top_dim, .threshold = INFINITY, .modulus = modulus};
    tc_status status = tc_rips(&result, &view.space, &options, context);
    tc_diagram_clear(diagram);
    *diagram = result.diagram;
    result.diagram = (tc_diagram){0};
    tc_rips_result_clear(&result);
    return status;
}
