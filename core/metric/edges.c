#include "core/metric/edges.h"

#include <math.h>
#include <string.h>

#include "core/metric/components.h"

enum { FEW_EDGES = 24, DIGIT_BITS = 10 };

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

static void insertion_sort(tc_edge *edges, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        tc_edge edge = edges[i];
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

/* From the highest digit in which the keys differ. */
static void radix_sort(tc_edge *edges, tc_edge *spare, size_t count, bool by_ends)
{
    if (count <= FEW_EDGES) {
        insertion_sort(edges, count);
        return;
    }
    uint64_t least = UINT64_MAX, greatest = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = sort_key(edges[i], by_ends);
        least = key < least ? key : least;
        greatest = key > greatest ? key : greatest;
    }
    if (least == greatest) {
        if (!by_ends)
            radix_sort(edges, spare, count, true);
        return;
    }
    int bits = 63 - __builtin_clzll(count), width = 64 - __builtin_clzll(greatest - least);
    bits = bits < DIGIT_BITS ? bits : DIGIT_BITS;
    int shift = width > bits ? width - bits : 0;
    size_t buckets = ((greatest - least) >> shift) + 1, ends[(1 << DIGIT_BITS) + 1];
    memset(ends, 0, (buckets + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[((sort_key(edges[i], by_ends) - least) >> shift) + 1]++;
    for (size_t b = 1; b < buckets; b++)
        ends[b] += ends[b - 1];
    for (size_t i = 0; i < count; i++)
        spare[ends[(sort_key(edges[i], by_ends) - least) >> shift]++] = edges[i];
    memcpy(edges, spare, count * sizeof *edges);
    for (size_t b = 0, start = 0; b < buckets; start = ends[b++])
        if (ends[b] - start > 1)
            radix_sort(edges + start, spare, ends[b] - start, by_ends);
}

tc_status tc_sort_edges(tc_edge *edges, size_t count, tc_context *context)
{
    tc_edge *spare = tc_allocate(count, sizeof *spare, context);
    if (!spare)
        return TC_NO_MEMORY;
    radix_sort(edges, spare, count, false);
    free(spare);
    return TC_OK;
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
