#include "persistence/betti.h"

#include <math.h>
#include <string.h>

#include "core/runtime/memory.h"

typedef struct {
    double scale;
    int dim, change;
} event;

static int compare_events(const void *a, const void *b)
{
    double x = ((const event *)a)->scale, y = ((const event *)b)->scale;
    return (x > y) - (x < y);
}

static size_t list_events(event *events, const tc_diagram *diagram, int top_dim)
{
    size_t count = 0;
    for (size_t i = 0; i < diagram->count; i++) {
        tc_bar bar = diagram->bars[i];
        if (bar.dim > top_dim || bar.birth >= bar.death)
            continue;
        events[count++] = (event){bar.birth, bar.dim, 1};
        if (isfinite(bar.death))
            events[count++] = (event){bar.death, bar.dim, -1};
    }
    qsort(events, count, sizeof *events, compare_events);
    return count;
}

tc_status tc_betti_curves(tc_array *curves, const tc_diagram *diagram, int top_dim,
                          tc_context *context)
{
    event *events = tc_allocate(2 * diagram->count, sizeof *events, context);
    if (!events)
        return TC_NO_MEMORY;
    size_t count = list_events(events, diagram, top_dim), rows = 1, width = (size_t)top_dim + 2;
    for (size_t i = 0; i < count; i++)
        rows += events[i].scale > (i ? events[i - 1].scale : 0);
    tc_status status = tc_array_init(curves, rows, width, context);
    double *row = curves->values;
    for (size_t i = 0; status == TC_OK && i < count; i++) {
        if (events[i].scale > row[0]) {
            row = memcpy(row + width, row, width * sizeof *row);
            row[0] = events[i].scale;
        }
        row[1 + events[i].dim] += events[i].change;
    }
    free(events);
    return status;
}

const double *tc_betti_numbers(const tc_array *curves, double scale)
{
    size_t low = 0, high = curves->rows;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(tc_array_row(curves, middle)[0] <= scale ? &low : &high) = middle;
    }
    return tc_array_row(curves, low) + 1;
}
