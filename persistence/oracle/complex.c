#include "persistence/oracle/complex.h"

#include <math.h>
#include <string.h>

#include "core/runtime/memory.h"

void tc_complex_clear(tc_complex *complex)
{
    for (size_t dim = 0; dim < TC_COUNT(complex->of_dim); dim++) {
        free(complex->of_dim[dim].simplices);
        free(complex->of_dim[dim].faces);
    }
    free(complex->levels);
    *complex = (tc_complex){0};
}

size_t tc_complex_size(const tc_complex *complex, int dim, size_t level)
{
    if (dim < 0 || dim >= TC_SIMPLEX_MAX_VERTICES)
        return 0;
    const tc_simplices *list = &complex->of_dim[dim];
    size_t count = 0;
    while (count < list->count && list->simplices[count].value <= complex->levels[level])
        count++;
    return count;
}

tc_status tc_complex_check_size(size_t count, int dim, tc_context *context)
{
    if (count <= TC_COMPLEX_MAX_SIMPLICES && dim < TC_SIMPLEX_MAX_VERTICES)
        return TC_OK;
    return tc_fail(context, TC_LIMIT,
                   "the complex is past the oracle's limit of %d simplices in one dimension",
                   TC_COMPLEX_MAX_SIMPLICES);
}

static int compare_numbers(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static int compare_indices(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static int compare_vertices(const void *a, const void *b)
{
    const tc_simplex *x = a, *y = b;
    int order = 0;
    for (int k = 0; order == 0 && k <= x->dim; k++)
        order = compare_indices(&x->vertices[k], &y->vertices[k]);
    return order;
}

static int compare_entries(const void *a, const void *b)
{
    int order = compare_numbers(&((const tc_simplex *)a)->value, &((const tc_simplex *)b)->value);
    return order ? order : compare_vertices(a, b);
}

static tc_simplex face_of(const tc_simplex *simplex, int without)
{
    tc_simplex face = {.dim = simplex->dim - 1, .value = simplex->value};
    for (int k = 0; k <= face.dim; k++)
        face.vertices[k] = simplex->vertices[k + (k >= without)];
    return face;
}

static tc_status append(tc_simplices *list, tc_simplex simplex, tc_context *context)
{
    TC_TRY(tc_reserve(&list->simplices, &list->capacity, list->count + 1, sizeof simplex, context));
    list->simplices[list->count++] = simplex;
    return TC_OK;
}

static tc_status add_listed(tc_complex *complex, tc_simplex simplex, tc_context *context)
{
    if (simplex.dim < 0 || !isfinite(simplex.value))
        return tc_fail(context, TC_BAD_INPUT, "a simplex needs a vertex and a finite value");
    TC_TRY(tc_complex_check_size(1, simplex.dim, context));
    qsort(simplex.vertices, (size_t)simplex.dim + 1, sizeof *simplex.vertices, compare_indices);
    for (int k = 0; k < simplex.dim; k++)
        if (simplex.vertices[k] == simplex.vertices[k + 1])
            return tc_fail(context, TC_BAD_INPUT, "a simplex has the vertex %u twice",
                           simplex.vertices[k]);
    return append(&complex->of_dim[simplex.dim], simplex, context);
}

/* Keeps one copy of each simplex, at its least value, in the order of their vertices. */
static void merge_copies(tc_simplices *list)
{
    qsort(list->simplices, list->count, sizeof *list->simplices, compare_vertices);
    tc_simplex *last = list->simplices;
    for (size_t i = 1; i < list->count; i++) {
        if (compare_vertices(last, &list->simplices[i]) != 0)
            *++last = list->simplices[i];
        else
            last->value = fmin(last->value, list->simplices[i].value);
    }
    list->count = (size_t)(last - list->simplices) + 1;
}

/* Sorts a merged list by value, and tells each simplex a dimension up where its faces went. */
static tc_status sort_and_link(tc_simplices *list, tc_simplices *above, tc_context *context)
{
    size_t size = sizeof(tc_simplex), corners = (size_t)list->simplices->dim + 2;
    tc_simplex *merged = tc_allocate(list->count, size, context);
    if (!merged)
        return TC_NO_MEMORY;
    memcpy(merged, list->simplices, list->count * size);
    qsort(list->simplices, list->count, size, compare_entries);

    above->faces = tc_allocate(above->count * corners, sizeof *above->faces, context);
    for (size_t i = 0; above->faces && i < above->count * corners; i++) {
        tc_simplex face = face_of(&above->simplices[i / corners], (int)(i % corners));
        const tc_simplex *found = bsearch(&face, merged, list->count, size, compare_vertices);
        found = bsearch(found, list->simplices, list->count, size, compare_entries);
        above->faces[i] = (size_t)(found - list->simplices);
    }
    free(merged);
    return above->faces ? TC_OK : TC_NO_MEMORY;
}

static tc_status close_under_faces(tc_complex *complex, tc_context *context)
{
    for (int dim = TC_SIMPLEX_MAX_VERTICES - 1; dim >= 0; dim--) {
        tc_simplices *list = &complex->of_dim[dim], *above = list + 1;
        for (size_t i = 0; i < above->count; i++)
            for (int k = 0; k <= dim + 1; k++)
                TC_TRY(append(list, face_of(&above->simplices[i], k), context));
        if (list->count == 0)
            continue;
        merge_copies(list);
        TC_TRY(tc_complex_check_size(list->count, dim, context));
        TC_TRY(sort_and_link(list, above, context));
    }
    return TC_OK;
}

static tc_status find_levels(tc_complex *complex, tc_context *context)
{
    size_t count = 1;
    for (int dim = 0; dim < TC_SIMPLEX_MAX_VERTICES; dim++)
        count += complex->of_dim[dim].count;
    double *levels = complex->levels = tc_allocate(count, sizeof *levels, context);
    if (!levels)
        return TC_NO_MEMORY;
    levels[0] = -INFINITY;
    count = 1;
    for (int dim = 0; dim < TC_SIMPLEX_MAX_VERTICES; dim++)
        for (size_t i = 0; i < complex->of_dim[dim].count; i++)
            levels[count++] = complex->of_dim[dim].simplices[i].value;
    qsort(levels, count, sizeof *levels, compare_numbers);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || levels[i] != levels[complex->level_count - 1])
            levels[complex->level_count++] = levels[i];
    return TC_OK;
}

tc_status tc_complex_from_simplices(tc_complex *complex, const tc_simplex *simplices, size_t count,
                                    tc_context *context)
{
    tc_complex_clear(complex);
    tc_status status = TC_OK;
    for (size_t i = 0; status == TC_OK && i < count; i++)
        status = add_listed(complex, simplices[i], context);
    if (status == TC_OK)
        status = close_under_faces(complex, context);
    if (status == TC_OK)
        status = find_levels(complex, context);
    if (status != TC_OK)
        tc_complex_clear(complex);
    return status;
}
