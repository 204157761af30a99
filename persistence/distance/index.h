/* A tree of boxes over sites in the plane, eight to a node, so that one vector tests a node. */
#ifndef TC_PERSISTENCE_DISTANCE_INDEX_H
#define TC_PERSISTENCE_DISTANCE_INDEX_H

#include "persistence/distance/plane.h"

enum { TC_FAN = 8, TC_MAX_LEVELS = 11, TC_MAX_OFFERS = 8 };

typedef struct {
    double least_birth[TC_FAN], greatest_birth[TC_FAN], least_death[TC_FAN], greatest_death[TC_FAN];
} tc_boxes;

/* Starts as {0}. The boxes of level 0 are the sites, and box k of a higher level holds node k of
 * the level below. */
typedef struct {
    tc_boxes *nodes;
    size_t starts[TC_MAX_LEVELS + 1]; /* each level's first node, then the number of nodes */
    int top;
    tc_isa isa;
} tc_plane_index;

/* Orders sites so that each aligned run of 2^k is a cell of a k-d tree. */
tc_status tc_arrange_sites(tc_sites sites, tc_context *context);

/* There is at least one site. Searches are quick if they are arranged. */
tc_status tc_plane_index_init(tc_plane_index *index, tc_sites sites, tc_context *context);
void tc_plane_index_clear(tc_plane_index *index);

static inline size_t tc_index_nodes(const tc_plane_index *index)
{
    return index->starts[index->top + 1];
}

/* A subset is a byte for each node, with a bit for each box that holds a member. Set the bytes of
 * level 0, then complete it. */
void tc_complete_subset(uint8_t *subset, const tc_plane_index *index);
void tc_remove_from_subset(uint8_t *subset, const tc_plane_index *index, size_t site);

/* Rebates are TC_FAN numbers for each node: the greatest in each box. Set those of the sites, and
 * the rest of level 0 to -INFINITY, then complete them. */
void tc_complete_rebates(double *rebates, const tc_plane_index *index);

/* The sites whose cost less their rebate is least, cheapest first. */
typedef struct {
    size_t wanted, count;
    double limit; /* only prices below it count */
    double prices[TC_MAX_OFFERS];
    uint32_t sites[TC_MAX_OFFERS];
} tc_offers;

typedef struct {
    /* The first or last member within the radius, or TC_NO_SITE. */
    uint32_t (*find)(const tc_plane_index *index, const uint8_t *subset, tc_site from,
                     tc_ground ground, double radius, bool last);
    /* The distance to the nearest member, or `limit` if that is less. */
    double (*nearest)(const tc_plane_index *index, const uint8_t *subset, tc_site from,
                      tc_ground ground, double limit);
    /* Leaves out sites whose cost is above 1. */
    void (*cheapest)(tc_offers *offers, const tc_plane_index *index, const double *rebates,
                     tc_site from, const tc_costs *costs);
} tc_plane_kernels;
TC_DECLARE_KERNEL(const tc_plane_kernels, tc_plane);

static inline const tc_plane_kernels *tc_plane_searches(const tc_plane_index *index)
{
    return TC_SELECT_KERNEL(tc_plane, index->isa);
}

#endif
