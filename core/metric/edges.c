#include "core/metric/edges.h"

#include <math.h>
#include <string.h>

#include "core/metric/components.h"
#include "core/metric/distances.h"
#include "core/runtime/parallel.h"

enum { FEW_EDGES = 16, MANY_EDGES = 1 << 15, DIGIT_BITS = 11, TASK_BUCKETS = 8 };

void tc_edge_list_clear(tc_edge_list *list)
{
    free(list->edges);
    *list = (tc_edge_list){0};
}

tc_status tc_edge_list_append(tc_edge_list *list, const tc_edge *edges, size_t count,
                              tc_context *context)
{
    if (count == 0)
        return TC_OK;
    TC_TRY(tc_reserve(&list->edges, &list->capacity, list->count + count, sizeof *edges, context));
    memcpy(list->edges + list->count, edges, count * sizeof *edges);
    list->count += count;
    return TC_OK;
}

/* The source may be `edges` itself. */
static void insertion_sort(tc_edge *edges, const tc_edge *source, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tc_edge edge = source[i];
        size_t j = i;
        for (; j > 0 && tc_edge_precedes(edge, edges[j - 1]); j--)
            edges[j] = edges[j - 1];
        edges[j] = edge;
    }
}

/* Doubles without a sign are ordered as their bits are. */
static uint64_t sort_key(tc_edge edge, bool by_ends)
{
    uint64_t bits;
    memcpy(&bits, &(double){fabs(edge.length)}, sizeof bits);
    return by_ends ? (uint64_t)edge.from << 32 | edge.to : bits;
}

/* Edges dealt out by the highest digit in which their keys differ. */
typedef struct {
    tc_edge *edges, *spare;
    bool by_ends;
    size_t count, starts[(1 << DIGIT_BITS) + 2];
} buckets;

/* Into `spare`. False, with nothing done, if all the keys are equal. */
static bool deal(buckets *self, size_t count)
{
    const tc_edge *edges = self->edges;
    bool by_ends = self->by_ends;
    uint64_t least = UINT64_MAX, greatest = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = sort_key(edges[i], by_ends);
        least = key < least ? key : least;
        greatest = key > greatest ? key : greatest;
    }
    if (least == greatest)
        return false;
    int bits = 65 - __builtin_clzll(count), width = 64 - __builtin_clzll(greatest - least);
    bits = bits < DIGIT_BITS ? bits : DIGIT_BITS;
    int shift = width > bits ? width - bits : 0;
    self->count = ((greatest - least) >> shift) + 1;
    memset(self->starts, 0, (self->count + 2) * sizeof *self->starts);
    size_t *next = self->starts + 1;
    for (size_t i = 0; i < count; i++)
        next[((sort_key(edges[i], by_ends) - least) >> shift) + 1]++;
    for (size_t b = 1; b < self->count; b++)
        next[b] += next[b - 1];
    for (size_t i = 0; i < count; i++)
        self->spare[next[(sort_key(edges[i], by_ends) - least) >> shift]++] = edges[i];
    return true;
}

static tc_status radix_sort(tc_edge *edges, tc_edge *spare, size_t count, tc_context *context);

/* Brings some buckets back, sorted. A run of small ones takes a single insertion sort. */
static tc_status collect(const buckets *self, size_t first, size_t end, tc_context *context)
{
    size_t done = self->starts[first];
    for (size_t b = first; b < end; b++) {
        size_t start = self->starts[b], count = self->starts[b + 1] - start;
        if (count <= FEW_EDGES)
            continue;
        insertion_sort(self->edges + done, self->spare + done, start - done);
        memcpy(self->edges + start, self->spare + start, count * sizeof(tc_edge));
        TC_TRY(radix_sort(self->edges + start, self->spare + start, count, context));
        done = start + count;
    }
    insertion_sort(self->edges + done, self->spare + done, self->starts[end] - done);
    return TC_OK;
}

static tc_status collect_some(size_t index, void *data, tc_context *worker)
{
    const buckets *self = data;
    tc_span span = tc_nth_span(index, TASK_BUCKETS, self->count);
    return collect(self, span.first, span.first + span.count, worker);
}

static tc_status radix_sort(tc_edge *edges, tc_edge *spare, size_t count, tc_context *context)
{
    buckets dealt;
    dealt.edges = edges;
    dealt.spare = spare;
    dealt.by_ends = false;
    if (!deal(&dealt, count)) {
        dealt.by_ends = true;
        if (!deal(&dealt, count))
            return TC_OK;
    }
    if (count < MANY_EDGES)
        return collect(&dealt, 0, dealt.count, context);
    return tc_parallel_for(tc_span_count(TASK_BUCKETS, dealt.count), collect_some, &dealt, NULL,
                           context);
}

tc_status tc_sort_edges(tc_edge *edges, size_t count, tc_context *context)
{
    if (count <= FEW_EDGES) {
        insertion_sort(edges, edges, count);
        return TC_OK;
    }
    tc_edge *spare = tc_allocate(count, sizeof *spare, context);
    tc_status status = spare ? radix_sort(edges, spare, count, context) : TC_NO_MEMORY;
    free(spare);
    return status;
}

tc_status tc_keep_spanning_forest(tc_edge_list *list, size_t points, tc_context *context)
{
    TC_TRY(tc_sort_edges(list->edges, list->count, context));
    uint32_t *parents = tc_new_components(points, context);
    if (!parents)
        return TC_NO_MEMORY;
    size_t kept = 0;
    for (size_t k = 0; k < list->count && kept + 1 < points; k++) {
        tc_edge edge = list->edges[k];
        if (edge.length < INFINITY && tc_join_components(parents, edge.from, edge.to))
            list->edges[kept++] = edge;
    }
    list->count = kept;
    free(parents);
    return TC_OK;
}
