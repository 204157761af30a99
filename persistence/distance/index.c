#include "persistence/distance/index.h"

#include <string.h>

#include "core/runtime/memory.h"
#include "core/select.h"

typedef struct {
    double least, greatest;
} range;

static const range empty_range = {INFINITY, -INFINITY};

static void widen(range *self, double least, double greatest)
{
    self->least = least < self->least ? least : self->least;
    self->greatest = greatest > self->greatest ? greatest : self->greatest;
}

static void arrange(tc_keyed *entries, size_t count, const tc_site *sites)
{
    if (count <= 4)
        return;
    range births = empty_range, deaths = empty_range;
    for (size_t i = 0; i < count; i++) {
        tc_site site = sites[entries[i].item];
        widen(&births, site.birth, site.birth);
        widen(&deaths, site.death, site.death);
    }
    bool by_birth = births.greatest - births.least > deaths.greatest - deaths.least;
    for (size_t i = 0; i < count; i++)
        entries[i].key = by_birth ? sites[entries[i].item].birth : sites[entries[i].item].death;
    size_t left = (size_t)1 << (63 - __builtin_clzll(count - 1));
    tc_select(entries, count, left);
    arrange(entries, left, sites);
    arrange(entries + left, count - left, sites);
}

tc_status tc_arrange_sites(tc_sites sites, tc_context *context)
{
    tc_keyed *entries = tc_allocate(sites.count, sizeof *entries, context);
    tc_site *copy = tc_allocate(sites.count, sizeof *copy, context);
    tc_status status = entries && copy ? tc_check_cancelled(context) : TC_NO_MEMORY;
    if (status == TC_OK) {
        memcpy(copy, sites.sites, sites.count * sizeof *copy);
        for (size_t i = 0; i < sites.count; i++)
            entries[i].item = (uint32_t)i;
        arrange(entries, sites.count, copy);
        for (size_t i = 0; i < sites.count; i++)
            sites.sites[i] = copy[entries[i].item];
    }
    free(entries);
    free(copy);
    return status;
}

/* The boxes after the last are its copies, which no subset holds. */
static void set_box(tc_boxes *level, size_t box, range births, range deaths)
{
    tc_boxes *node = &level[box / TC_FAN];
    for (size_t k = box % TC_FAN; k < TC_FAN; k++) {
        node->least_birth[k] = births.least;
        node->greatest_birth[k] = births.greatest;
        node->least_death[k] = deaths.least;
        node->greatest_death[k] = deaths.greatest;
    }
}

static size_t level_nodes(const tc_plane_index *index, int level)
{
    return index->starts[level + 1] - index->starts[level];
}

tc_status tc_plane_index_init(tc_plane_index *index, tc_sites sites, tc_context *context)
{
    *index = (tc_plane_index){.top = -1, .isa = context->isa};
    size_t nodes = sites.count;
    do {
        nodes = (nodes + TC_FAN - 1) / TC_FAN;
        index->top++;
        index->starts[index->top + 1] = index->starts[index->top] + nodes;
    } while (nodes > 1);
    index->nodes = tc_allocate(tc_index_nodes(index), sizeof *index->nodes, context);
    if (!index->nodes)
        return TC_NO_MEMORY;

    for (size_t i = 0; i < sites.count; i++) {
        tc_site site = sites.sites[i];
        set_box(index->nodes, i, (range){site.birth, site.birth}, (range){site.death, site.death});
    }
    for (int level = 0; level < index->top; level++)
        for (size_t i = 0; i < level_nodes(index, level); i++) {
            const tc_boxes *node = &index->nodes[index->starts[level] + i];
            range births = empty_range, deaths = empty_range;
            for (size_t k = 0; k < TC_FAN; k++) {
                widen(&births, node->least_birth[k], node->greatest_birth[k]);
                widen(&deaths, node->least_death[k], node->greatest_death[k]);
            }
            set_box(index->nodes + index->starts[level + 1], i, births, deaths);
        }
    return TC_OK;
}

void tc_plane_index_clear(tc_plane_index *index)
{
    free(index->nodes);
    *index = (tc_plane_index){0};
}

void tc_complete_subset(uint8_t *subset, const tc_plane_index *index)
{
    memset(subset + index->starts[1], 0, tc_index_nodes(index) - index->starts[1]);
    for (int level = 0; level < index->top; level++)
        for (size_t i = 0; i < level_nodes(index, level); i++)
            subset[index->starts[level + 1] + i / TC_FAN] |= (subset[index->starts[level] + i] != 0)
                                                             << i % TC_FAN;
}

void tc_remove_from_subset(uint8_t *subset, const tc_plane_index *index, size_t site)
{
    for (int level = 0; level <= index->top; level++, site /= TC_FAN) {
        uint8_t *members = &subset[index->starts[level] + site / TC_FAN];
        *members &= ~(1U << site % TC_FAN);
        if (*members)
            return;
    }
}

void tc_complete_rebates(double *rebates, const tc_plane_index *index)
{
    for (int level = 0; level < index->top; level++) {
        const double *below = rebates + TC_FAN * index->starts[level];
        double *above = rebates + TC_FAN * index->starts[level + 1];
        for (size_t i = 0; i < TC_FAN * level_nodes(index, level + 1); i++)
            above[i] = -INFINITY;
        for (size_t i = 0; i < TC_FAN * level_nodes(index, level); i++)
            above[i / TC_FAN] = below[i] > above[i / TC_FAN] ? below[i] : above[i / TC_FAN];
    }
}
