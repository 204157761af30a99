/* At a radius r, a point is needy if it is farther than r from the diagonal. The distance is at
 * most r when a matching within r covers the needy points. Augmenting paths cover those of one
 * side, then of the other, which uncovers none of the first. The radius is bisected, and one
 * matching is carried through. Both ends of the bracket move to distances that occur: the upper to
 * the cost of a matching, the lower to the first radius that relieves a set of needy points with
 * too few neighbours. */
#include <string.h>

#include "core/runtime/memory.h"
#include "persistence/distance/index.h"

typedef struct {
    const tc_site *sites;
    size_t count;
    tc_plane_index index;
    uint32_t *mates;
    uint8_t *all, *available, *unvisited; /* subsets */
} side;

typedef struct {
    side sides[2];
    tc_ground ground;
    double radius, lower, upper;
    uint32_t *roots, *path;
} search;

static bool is_needy(const search *self, const side *own, size_t site)
{
    return tc_diagonal_distance(self->ground, own->sites[site]) > self->radius;
}

static uint32_t find(const search *self, const side *other, const uint8_t *subset, tc_site from,
                     bool last)
{
    return tc_plane_searches(&other->index)
        ->find(&other->index, subset, from, self->ground, self->radius, last);
}

/* The distance to the diagonal or to a member of the subset, if either is below the limit. */
static double way_out(const search *self, const side *other, const uint8_t *subset, tc_site from,
                      double limit)
{
    return tc_plane_searches(&other->index)
        ->nearest(&other->index, subset, from, self->ground,
                  fmin(limit, tc_diagonal_distance(self->ground, from)));
}

/* Each point of the path takes the mate of the next, and the last takes `end`. */
static void augment(const search *self, side *own, side *other, size_t length, uint32_t end)
{
    tc_remove_from_subset(other->available, &other->index, end);
    if (other->mates[end] != TC_NO_SITE)
        own->mates[other->mates[end]] = TC_NO_SITE;
    while (length > 0) {
        uint32_t site = self->path[--length], former = own->mates[site];
        own->mates[site] = end;
        other->mates[end] = site;
        end = former;
    }
}

/* Depth first, looking ahead for an available point (Pothen and Fan). */
static bool cover(const search *self, side *own, side *other, uint32_t root, bool last)
{
    size_t length = 1;
    self->path[0] = root;
    for (bool arrived = true; length > 0;) {
        tc_site from = own->sites[self->path[length - 1]];
        uint32_t next = arrived ? find(self, other, other->available, from, last) : TC_NO_SITE;
        if (next != TC_NO_SITE) {
            augment(self, own, other, length, next);
            return true;
        }
        next = find(self, other, other->unvisited, from, last);
        arrived = next != TC_NO_SITE;
        if (arrived) {
            tc_remove_from_subset(other->unvisited, &other->index, next);
            self->path[length++] = other->mates[next];
        } else {
            length--;
        }
    }
    return false;
}

/* The root and the mates of the visited points are one more than their neighbours. */
static void raise_lower(search *self, const side *own, const side *other, uint32_t root)
{
    double lower = way_out(self, other, other->unvisited, own->sites[root], self->upper);
    for (size_t j = 0; j < other->count; j++)
        if (!(other->unvisited[j / TC_FAN] >> j % TC_FAN & 1))
            lower = way_out(self, other, other->unvisited, own->sites[other->mates[j]], lower);
    self->lower = lower;
}

static void mark_available(const search *self, const side *own, side *other)
{
    memset(other->available, 0, tc_index_nodes(&other->index));
    for (size_t j = 0; j < other->count; j++)
        if (other->mates[j] == TC_NO_SITE || !is_needy(self, own, other->mates[j]))
            other->available[j / TC_FAN] |= 1U << j % TC_FAN;
    tc_complete_subset(other->available, &other->index);
}

/* Raises the lower bound past the radius if it fails. The searches of a phase share their marks, so
 * only the first can prove that. */
static tc_status cover_side(search *self, side *own, side *other, tc_context *context)
{
    size_t count = 0;
    for (uint32_t i = 0; i < own->count; i++)
        if (own->mates[i] == TC_NO_SITE && is_needy(self, own, i))
            self->roots[count++] = i;
    mark_available(self, own, other);
    for (bool last = false; count > 0; last = !last) {
        memcpy(other->unvisited, other->all, tc_index_nodes(&other->index));
        size_t left = 0;
        for (size_t k = 0; k < count; k++) {
            TC_TRY(tc_check_cancelled(context));
            if (cover(self, own, other, self->roots[k], last))
                continue;
            if (k == 0) {
                raise_lower(self, own, other, self->roots[0]);
                return TC_OK;
            }
            self->roots[left++] = self->roots[k];
        }
        count = left;
    }
    return TC_OK;
}

/* Parts the pairs that are beyond the radius, or that the diagonal serves as well. Returns the
 * cost of what is left. */
static double trim(search *self)
{
    side *first = &self->sides[0], *second = &self->sides[1];
    double cost = 0;
    for (size_t i = 0; i < first->count; i++) {
        uint32_t j = first->mates[i];
        double distance = tc_diagonal_distance(self->ground, first->sites[i]);
        if (j != TC_NO_SITE) {
            double apart = tc_site_distance(self->ground, first->sites[i], second->sites[j]);
            if (apart <= self->radius &&
                (apart < distance || apart < tc_diagonal_distance(self->ground, second->sites[j])))
                distance = apart;
            else
                first->mates[i] = second->mates[j] = TC_NO_SITE;
        }
        cost = distance > cost ? distance : cost;
    }
    for (size_t j = 0; j < second->count; j++) {
        double distance = tc_diagonal_distance(self->ground, second->sites[j]);
        cost = second->mates[j] == TC_NO_SITE && distance > cost ? distance : cost;
    }
    return cost;
}

/* Every point must reach some point or the diagonal. This is often the answer. */
static void bound_by_neighbours(search *self, const side *own, const side *other)
{
    for (size_t i = 0; i < own->count; i++)
        if (is_needy(self, own, i) &&
            find(self, other, other->all, own->sites[i], false) == TC_NO_SITE)
            self->lower = self->radius = way_out(self, other, other->all, own->sites[i], INFINITY);
}

static tc_status bisect(uint32_t *mates, search *self, tc_context *context)
{
    side *first = &self->sides[0], *second = &self->sides[1];
    self->upper = trim(self);
    memcpy(mates, first->mates, first->count * sizeof *mates);
    bound_by_neighbours(self, first, second);
    bound_by_neighbours(self, second, first);
    for (int step = 0; self->lower < self->upper; step++) {
        double gap = (self->upper - self->lower) / self->upper;
        TC_TRY(tc_progress(context, "bottleneck distance", fmin(-log2(gap) / 30, 0.99)));
        trim(self);
        TC_TRY(cover_side(self, first, second, context));
        if (self->lower <= self->radius)
            TC_TRY(cover_side(self, second, first, context));
        if (self->lower <= self->radius) {
            self->upper = trim(self);
            memcpy(mates, first->mates, first->count * sizeof *mates);
        }
        double middle =
            fmin(self->lower / 2 + self->upper / 2, self->lower * (1 + ldexp(1, step - 2)));
        self->radius = middle < self->upper ? fmax(middle, self->lower) : self->lower;
    }
    return tc_progress(context, "bottleneck distance", 1);
}

static tc_status prepare(side *own, tc_sites sites, tc_context *context)
{
    *own = (side){.sites = sites.sites, .count = sites.count};
    TC_TRY(tc_arrange_sites(sites, context));
    TC_TRY(tc_plane_index_init(&own->index, sites, context));
    size_t nodes = tc_index_nodes(&own->index);
    own->mates = tc_allocate(sites.count, sizeof *own->mates, context);
    own->all = tc_allocate(3, nodes, context);
    if (!own->mates || !own->all)
        return TC_NO_MEMORY;
    own->available = own->all + nodes;
    own->unvisited = own->available + nodes;
    for (size_t i = 0; i < sites.count; i++) {
        own->mates[i] = TC_NO_SITE;
        own->all[i / TC_FAN] |= 1U << i % TC_FAN;
    }
    tc_complete_subset(own->all, &own->index);
    return TC_OK;
}

tc_status tc_match_bottleneck(uint32_t *mates, double *distance, const tc_sites sides[2],
                              tc_ground ground, tc_context *context)
{
    size_t most = sides[0].count > sides[1].count ? sides[0].count : sides[1].count;
    search self = {.ground = ground, .roots = tc_allocate(2 * most, sizeof(uint32_t), context)};
    if (!self.roots)
        return TC_NO_MEMORY;
    self.path = self.roots + most;
    tc_status status = prepare(&self.sides[0], sides[0], context);
    if (status == TC_OK)
        status = prepare(&self.sides[1], sides[1], context);
    if (status == TC_OK)
        status = bisect(mates, &self, context);
    for (int s = 0; s < 2; s++) {
        tc_plane_index_clear(&self.sides[s].index);
        free(self.sides[s].mates);
        free(self.sides[s].all);
    }
    free(self.roots);
    *distance = self.upper;
    return status;
}
