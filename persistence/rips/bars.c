#include "persistence/rips/bars.h"

#include <string.h>

#include "core/metric/components.h"
#include "persistence/rips/bits.h"

static const tc_edge no_edge = {TC_RIPS_NO_VERTEX, TC_RIPS_NO_VERTEX, INFINITY};

static void cocycle_clear(tc_cocycle *cocycle)
{
    free(cocycle->vertices);
    free(cocycle->coefficients);
}

void tc_bar_list_clear(tc_bar_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        cocycle_clear(&list->bars[i].cocycle);
    free(list->bars);
    *list = (tc_bar_list){.options = list->options};
}

void tc_rips_result_clear(tc_rips_result *result)
{
    for (size_t i = 0; result->cocycles && i < result->diagram.count; i++)
        cocycle_clear(&result->cocycles[i]);
    tc_diagram_clear(&result->diagram);
    free(result->ends);
    free(result->cocycles);
    *result = (tc_rips_result){0};
}

static bool is_wanted(const tc_bar_list *list, tc_edge birth, tc_edge death)
{
    return birth.length < death.length || list->options->keep_zero_length;
}

static tc_status add_bar(tc_bar_list *list, int dim, tc_edge birth, tc_edge death,
                         tc_context *context)
{
    TC_TRY(tc_reserve(&list->bars, &list->capacity, list->count + 1, sizeof *list->bars, context));
    list->bars[list->count++] =
        (tc_found_bar){.bar = {dim, birth.length, death.length},
                       .ends = {{birth.from, birth.to}, {death.from, death.to}}};
    return TC_OK;
}

static int compare_sequences(const void *a, const void *b, void *length)
{
    const uint32_t *left = a, *right = b;
    for (size_t i = 0; i < *(const size_t *)length; i++)
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
    return 0;
}

/* Gives the newest bar its cocycle. A row is a term's vertices, then its coefficient. */
static tc_status set_cocycle(tc_bar_list *list, uint32_t *rows, size_t count, tc_context *context)
{
    tc_found_bar *found = &list->bars[list->count - 1];
    size_t size = (size_t)found->bar.dim + 1, one = 1;
    for (size_t i = 0; i < count; i++)
        qsort_r(rows + i * (size + 1), size, sizeof *rows, compare_sequences, &one);
    qsort_r(rows, count, (size + 1) * sizeof *rows, compare_sequences, &size);
    found->cocycle = (tc_cocycle){count, rows, tc_allocate(count, sizeof(uint32_t), context)};
    if (!found->cocycle.coefficients)
        return TC_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        found->cocycle.coefficients[i] = rows[i * (size + 1) + size];
        memmove(rows + i * size, rows + i * (size + 1), size * sizeof *rows);
    }
    return tc_tally_memory(&list->unchecked_bytes, count * (size + 2) * sizeof *rows, context);
}

/* `next` leads round each component in a ring. */
static tc_status add_component(tc_bar_list *list, const uint32_t *next, uint32_t root,
                               tc_edge death, tc_context *context)
{
    tc_edge birth = {root, root, 0};
    if (!is_wanted(list, birth, death))
        return TC_OK;
    TC_TRY(add_bar(list, 0, birth, death, context));
    if (!list->options->want_cocycles)
        return TC_OK;
    TC_TRY(tc_check_cancelled(context));
    size_t count = 1;
    for (uint32_t member = next[root]; member != root; member = next[member])
        count++;
    uint32_t *rows = tc_allocate(count, 2 * sizeof *rows, context), member = root;
    if (!rows)
        return TC_NO_MEMORY;
    for (size_t i = 0; i < count; i++, member = next[member]) {
        rows[2 * i] = member;
        rows[2 * i + 1] = 1;
    }
    return set_cocycle(list, rows, count, context);
}

static tc_status join_all(tc_bar_list *list, uint64_t *forest, const tc_filtration *filtration,
                          uint32_t *parents, uint32_t *next, tc_context *context)
{
    size_t components = filtration->vertices;
    for (tc_rank rank = 0; rank < filtration->count && components > 1; rank++) {
        tc_edge edge = filtration->edges[rank];
        uint32_t a = tc_component_of(parents, edge.from), b = tc_component_of(parents, edge.to);
        if (a == b)
            continue;
        TC_TRY(add_component(list, next, a > b ? a : b, edge, context));
        tc_join_rings(parents, next, a, b);
        components--;
        if (forest)
            forest[rank / 64] |= tc_bit((size_t)rank);
    }
    for (uint32_t vertex = 0; vertex < filtration->vertices; vertex++)
        if (parents[vertex] == vertex)
            TC_TRY(add_component(list, next, vertex, no_edge, context));
    return TC_OK;
}

tc_status tc_add_components(tc_bar_list *list, uint64_t *forest, const tc_filtration *filtration,
                            tc_context *context)
{
    uint32_t *parents = tc_new_components(filtration->vertices, context);
    uint32_t *next = tc_new_components(filtration->vertices, context);
    tc_status status = TC_NO_MEMORY;
    if (parents && next)
        status = join_all(list, forest, filtration, parents, next, context);
    free(parents);
    free(next);
    return status;
}

tc_status tc_add_bar(tc_bar_list *list, const tc_filtration *filtration, int dim, tc_rank birth,
                     tc_rank death, tc_context *context)
{
    tc_edge first = tc_filtration_cause(filtration, birth);
    tc_edge last = death == TC_NEVER ? no_edge : tc_filtration_cause(filtration, death);
    return is_wanted(list, first, last) ? add_bar(list, dim, first, last, context) : TC_OK;
}

tc_status tc_add_cocycle(tc_bar_list *list, const tc_filtration *filtration,
                         const tc_packing *packing, const uint64_t *terms, size_t count,
                         tc_rank death, tc_context *context)
{
    size_t before = list->count;
    TC_TRY(tc_add_bar(list, filtration, packing->size - 1, tc_key_rank(packing, terms), death,
                      context));
    if (list->count == before || !list->options->want_cocycles)
        return TC_OK;
    size_t size = (size_t)packing->size;
    uint32_t *rows = tc_allocate(count, (size + 1) * sizeof *rows, context);
    if (!rows)
        return TC_NO_MEMORY;
    for (size_t i = 0; i < count; i++, terms += packing->width) {
        tc_flag simplex;
        tc_unpack(&simplex, packing, terms);
        uint32_t *row = rows + i * (size + 1);
        row[size] = tc_key_coefficient(packing, terms);
        /* Each pair that the renumbering has swapped turns the orientation over. */
        for (size_t k = 0; k < size; k++) {
            row[k] = tc_filtration_name(filtration, simplex.vertices[k]);
            for (size_t j = 0; j < k; j++)
                if ((row[j] < row[k]) != (simplex.vertices[j] < simplex.vertices[k]))
                    row[size] = list->options->modulus - row[size];
        }
    }
    return set_cocycle(list, rows, count, context);
}

static int compare_bars(const void *left, const void *right)
{
    const tc_found_bar *a = *(const tc_found_bar *const *)left;
    const tc_found_bar *b = *(const tc_found_bar *const *)right;
    if (a->bar.dim != b->bar.dim)
        return a->bar.dim < b->bar.dim ? -1 : 1;
    if (a->bar.birth != b->bar.birth)
        return a->bar.birth < b->bar.birth ? -1 : 1;
    if (a->bar.death != b->bar.death)
        return a->bar.death < b->bar.death ? -1 : 1;
    int order = compare_sequences(a->ends.birth, b->ends.birth, &(size_t){2});
    order = order ? order : compare_sequences(a->ends.death, b->ends.death, &(size_t){2});
    return order ? order : (a > b) - (a < b);
}

tc_status tc_bar_list_deliver(tc_rips_result *result, tc_bar_list *list, tc_context *context)
{
    const tc_rips_options *options = list->options;
    size_t count = list->count;
    TC_TRY(tc_check_cancelled(context));
    size_t bar_bytes = sizeof(tc_bar) + sizeof(void *) + options->want_ends * sizeof(tc_rips_ends) +
                       options->want_cocycles * sizeof(tc_cocycle);
    TC_TRY(tc_check_memory(count, bar_bytes, context));
    result->diagram = (tc_diagram){tc_allocate(count, sizeof(tc_bar), context), 0, count};
    if (!result->diagram.bars ||
        (options->want_ends &&
         !(result->ends = tc_allocate(count, sizeof *result->ends, context))) ||
        (options->want_cocycles &&
         !(result->cocycles = tc_allocate(count, sizeof *result->cocycles, context))))
        return TC_NO_MEMORY;
    const tc_found_bar **order = tc_allocate(count, sizeof(void *), context);
    if (!order)
        return TC_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        order[i] = &list->bars[i];
    qsort(order, count, sizeof(void *), compare_bars);
    for (size_t i = 0; i < count; i++) {
        result->diagram.bars[i] = order[i]->bar;
        if (result->ends)
            result->ends[i] = order[i]->ends;
        if (result->cocycles)
            result->cocycles[i] = order[i]->cocycle;
    }
    result->diagram.count = count;
    list->count = 0;
    free(order);
    return TC_OK;
}
