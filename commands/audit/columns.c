#include "commands/audit/columns.h"

#include <string.h>
#include <strings.h>

#include "core/input/columns.h"
#include "core/runtime/memory.h"

typedef struct {
    const char *name;
    size_t place;
} feature;

static int compare_names(const void *first, const void *second)
{
    return strcasecmp(((const feature *)first)->name, ((const feature *)second)->name);
}

/* The feature that each column names, or TC_NO_COLUMN. A repeated name always finds the same. */
static tc_status look_up(size_t *places, const tc_names *own, const tc_names *features,
                         tc_context *context)
{
    feature *sorted = tc_allocate(features->count, sizeof *sorted, context);
    if (!sorted)
        return TC_NO_MEMORY;
    for (size_t k = 0; k < features->count; k++)
        sorted[k] = (feature){features->names[k], k};
    qsort(sorted, features->count, sizeof *sorted, compare_names);
    for (size_t k = 0; k < own->count; k++) {
        const feature *found = bsearch(&(feature){own->names[k], 0}, sorted, features->count,
                                       sizeof *sorted, compare_names);
        places[k] = found ? found->place : TC_NO_COLUMN;
    }
    free(sorted);
    return TC_OK;
}

static size_t find_bias(const size_t *places, const tc_names *own)
{
    static const char *const names[] = {"bias",        "biases", "intercept",
                                        "(Intercept)", "const",  NULL};
    for (size_t k = 0; k < own->count; k++) {
        tc_field name = {own->names[k], strchr(own->names[k], 0), false};
        if (places[k] == TC_NO_COLUMN && tc_field_is_among(name, names))
            return k;
    }
    return TC_NO_COLUMN;
}

/* Whether the columns besides the bias have exactly the features' names, repeated ones and all. */
static bool is_in_order(const tc_names *own, const tc_names *features, size_t bias)
{
    for (size_t k = 0; k < features->count; k++)
        if (strcmp(own->names[k + (k >= bias)], features->names[k]) != 0)
            return false;
    return true;
}

static tc_status check_places(const size_t *places, const tc_names *own, size_t dimension,
                              tc_context *context)
{
    bool *taken = tc_allocate(own->count, sizeof *taken, context);
    tc_status status = taken ? TC_OK : TC_NO_MEMORY;
    for (size_t k = 0; k < own->count && status == TC_OK; k++) {
        if (places[k] == TC_NO_COLUMN)
            status = tc_fail(
                context, TC_BAD_INPUT,
                "shares names with the features, but they have no column '%.60s'%s", own->names[k],
                own->count > dimension ? "; head biases 'bias', and classes 'label'" : "");
        else if (taken[places[k]])
            status =
                tc_fail(context, TC_BAD_INPUT,
                        "has two columns named '%.60s', so they cannot be matched to the features",
                        own->names[k]);
        else
            taken[places[k]] = true;
    }
    free(taken);
    return status;
}

static tc_status find_places(size_t *places, const tc_names *own, const tc_names *features,
                             size_t dimension, tc_context *context)
{
    TC_TRY(look_up(places, own, features, context));
    bool shares = false;
    for (size_t k = 0; k < own->count; k++)
        shares |= places[k] != TC_NO_COLUMN;

    size_t bias = TC_NO_COLUMN;
    if (own->count > dimension) {
        /* pandas numbers the columns of an array, the bias among them. */
        const char *last = own->names[dimension];
        bool numbered = places[dimension] == TC_NO_COLUMN && !last[strspn(last, "0123456789")];
        bias = find_bias(places, own);
        if (bias == TC_NO_COLUMN && (!shares || numbered))
            bias = dimension;
    }
    bool is_settled = own->count == dimension || bias != TC_NO_COLUMN;
    if (!shares || (is_settled && is_in_order(own, features, bias)))
        for (size_t k = 0; k < own->count; k++)
            places[k] = k - (k > bias);
    if (bias != TC_NO_COLUMN)
        places[bias] = dimension;
    return check_places(places, own, dimension, context);
}

tc_status tc_align_columns(tc_array *table, const tc_names *own, const tc_names *features,
                           size_t dimension, tc_context *context)
{
    if (own->count == 0)
        return TC_OK;
    size_t *places = tc_allocate(own->count, sizeof *places, context);
    double *copy = tc_allocate(own->count, sizeof *copy, context);
    tc_status status =
        places && copy ? find_places(places, own, features, dimension, context) : TC_NO_MEMORY;
    for (size_t row = 0; row < table->rows && status == TC_OK; row++) {
        double *values = tc_array_row(table, row);
        memcpy(copy, values, own->count * sizeof *copy);
        for (size_t k = 0; k < own->count; k++)
            values[places[k]] = copy[k];
    }
    free(places);
    free(copy);
    return status;
}
