#include "trainer/data/names.h"

#include <string.h>
#include <strings.h>

#include "core/runtime/memory.h"
#include "trainer/data/samples.h"

typedef struct {
    const char *name;
    size_t place;
} entry;

static int compare_in_any_case(const void *first, const void *second)
{
    return strcasecmp(((const entry *)first)->name, ((const entry *)second)->name);
}

static int compare_entries(const void *first, const void *second)
{
    int order = compare_in_any_case(first, second);
    return order ? order : strcmp(((const entry *)first)->name, ((const entry *)second)->name);
}

/* NULL unless exactly one fits. */
static const entry *find_in_any_case(const entry *wanted, const entry *sorted, size_t count)
{
    const entry *found = bsearch(wanted, sorted, count, sizeof *sorted, compare_in_any_case);
    bool several =
        found && ((found > sorted && !compare_in_any_case(found - 1, wanted)) ||
                  (found + 1 < sorted + count && !compare_in_any_case(found + 1, wanted)));
    return several ? NULL : found;
}

tc_status tc_find_names(size_t *places, tc_names names, tc_names known, bool any_case,
                        tc_context *context)
{
    entry *sorted = tc_allocate(known.count, sizeof *sorted, context);
    if (!sorted)
        return TC_NO_MEMORY;
    for (size_t i = 0; i < known.count; i++)
        sorted[i] = (entry){known.names[i], i};
    qsort(sorted, known.count, sizeof *sorted, compare_entries);
    for (size_t i = 0; i < names.count; i++) {
        const entry wanted = {names.names[i], 0};
        const entry *found = bsearch(&wanted, sorted, known.count, sizeof *sorted, compare_entries);
        if (!found && any_case)
            found = find_in_any_case(&wanted, sorted, known.count);
        places[i] = found ? found->place : known.count;
    }
    free(sorted);
    return TC_OK;
}

/* `copy` gets the known names, and is then swapped for the labels' own. */
static tc_status renumber(tc_labels *labels, tc_names *copy, size_t *places, tc_names known,
                          tc_context *context)
{
    tc_names own = {labels->class_count, labels->names};
    TC_TRY(tc_find_names(places, own, known, false, context));
    for (size_t i = 0; i < own.count; i++)
        if (places[i] == known.count)
            return tc_fail(context, TC_BAD_INPUT, "the class '%.40s' is not in the training data",
                           own.names[i]);
    for (; copy->count < known.count; copy->count++)
        if (!(copy->names[copy->count] = strdup(known.names[copy->count])))
            return tc_fail(context, TC_NO_MEMORY, "out of memory");
    for (size_t row = 0; row < labels->count; row++)
        labels->classes[row] = (uint32_t)places[labels->classes[row]];
    labels->class_count = copy->count;
    labels->names = copy->names;
    *copy = own;
    return TC_OK;
}

tc_status tc_match_classes(tc_labels *labels, char *const *names, size_t class_count,
                           tc_context *context)
{
    size_t *places = tc_allocate(labels->class_count, sizeof *places, context);
    tc_names copy = {0, tc_allocate(class_count, sizeof *names, context)};
    tc_status status =
        places && copy.names
            ? renumber(labels, &copy, places, (tc_names){class_count, (char **)names}, context)
            : TC_NO_MEMORY;
    tc_names_clear(&copy);
    free(places);
    return status;
}
