#include "persistence/distance/index.h"

#include "persistence/distance/plane_simd.h"

enum { LANES = TC_DOUBLE_LANES };

TC_INLINE tc_vd gaps(double from, const double *least, const double *greatest)
{
    return tc_vd_max(tc_vd_max(tc_vd_load(least) - from, from - tc_vd_load(greatest)),
                     tc_vd_all(0));
}

/* To a vector's worth of boxes, from box k. */
TC_INLINE tc_vd distances_to(const tc_boxes *node, int k, tc_site from, tc_ground ground)
{
    return tc_vd_ground_norm(ground,
                             gaps(from.birth, node->least_birth + k, node->greatest_birth + k),
                             gaps(from.death, node->least_death + k, node->greatest_death + k));
}

static uint32_t find(const tc_plane_index *index, const uint8_t *subset, tc_site from,
                     tc_ground ground, double radius, bool last)
{
    unsigned pending[TC_MAX_LEVELS];
    size_t node = 0;
    for (int level = index->top;; level--) {
        size_t at = index->starts[level] + node;
        unsigned boxes = 0;
#pragma GCC unroll 4
        for (int k = 0; k < TC_FAN; k += LANES)
            boxes |= tc_vl_bits(distances_to(&index->nodes[at], k, from, ground) <= radius) << k;
        for (boxes &= subset[at]; !boxes; boxes = pending[++level], node /= TC_FAN)
            if (level == index->top)
                return TC_NO_SITE;
        int box = last ? 31 - __builtin_clz(boxes) : __builtin_ctz(boxes);
        node = node * TC_FAN + (size_t)box;
        if (level == 0)
            return (uint32_t)node;
        pending[level] = boxes & ~(1U << box);
    }
}

/* Removes from `boxes` the one with the least value, and returns it. */
TC_INLINE int take_least(unsigned *boxes, const double *values)
{
    int least = __builtin_ctz(*boxes);
    double value = values[least];
    for (unsigned rest = *boxes & (*boxes - 1); rest; rest &= rest - 1) {
        int box = __builtin_ctz(rest);
        least = values[box] < value ? box : least;
        value = values[box] < value ? values[box] : value;
    }
    *boxes &= ~(1U << least);
    return least;
}

typedef struct {
    const tc_plane_index *index;
    tc_site from;
    tc_costs costs;
    const uint8_t *subset;
    const double *rebates;
    unsigned whole_order; /* rounded up, which lowers any cost up to 1 */
    tc_offers *offers;
} query;

static double nearest_in(const query *self, int level, size_t node, double limit)
{
    size_t at = self->index->starts[level] + node;
    double distances[TC_FAN];
    unsigned boxes = 0;
    for (int k = 0; k < TC_FAN; k += LANES) {
        tc_vd part =
            distances_to(&self->index->nodes[at], k, self->from, self->costs.metric.ground);
        tc_vd_store(distances + k, part);
        boxes |= tc_vl_bits(part < limit) << k;
    }
    for (boxes &= self->subset[at]; boxes;) {
        int box = take_least(&boxes, distances);
        if (distances[box] >= limit)
            break;
        limit = level ? nearest_in(self, level - 1, node * TC_FAN + (size_t)box, limit)
                      : distances[box];
    }
    return limit;
}

static double nearest(const tc_plane_index *index, const uint8_t *subset, tc_site from,
                      tc_ground ground, double limit)
{
    query self = {.index = index, .from = from, .costs.metric.ground = ground, .subset = subset};
    return nearest_in(&self, index->top, 0, limit);
}

static void add_offer(tc_offers *offers, size_t site, double price)
{
    size_t k = offers->count < offers->wanted ? offers->count++ : offers->count - 1;
    for (; k > 0 && offers->prices[k - 1] > price; k--) {
        offers->prices[k] = offers->prices[k - 1];
        offers->sites[k] = offers->sites[k - 1];
    }
    offers->prices[k] = price;
    offers->sites[k] = (uint32_t)site;
    if (offers->count == offers->wanted)
        offers->limit = offers->prices[offers->count - 1];
}

/* Returns the boxes that may hold an offer, and sets the least price in each. */
TC_INLINE unsigned price_boxes(double prices[TC_FAN], const query *self, size_t at)
{
    const double *rebates = self->rebates + at * TC_FAN;
    double distances[TC_FAN];
    unsigned boxes = 0;
#pragma GCC unroll 4
    for (int k = 0; k < TC_FAN; k += LANES) {
        tc_vd part =
            distances_to(&self->index->nodes[at], k, self->from, self->costs.metric.ground);
        tc_vd base = part * self->costs.inverse_unit;
        tc_vd price = tc_vd_power(base, self->whole_order) - tc_vd_load(rebates + k);
        tc_vd_store(distances + k, part);
        tc_vd_store(prices + k, price);
        boxes |= (tc_vl_bits(price < self->offers->limit) & tc_vl_bits(base <= 1)) << k;
    }
    if (self->whole_order != self->costs.metric.order)
        for (unsigned rest = boxes; rest; rest &= rest - 1) {
            int box = __builtin_ctz(rest);
            prices[box] = tc_cost(&self->costs, distances[box]) - rebates[box];
        }
    return boxes;
}

/* `boxes` of this node are still to be searched. */
static void search_boxes(const query *self, int level, size_t node, unsigned boxes,
                         const double *prices)
{
    while (boxes) {
        /* Order only matters once the limit can fall. */
        int box = __builtin_ctz(boxes);
        if (self->offers->count > 0 || level > 1)
            box = take_least(&boxes, prices);
        else
            boxes &= boxes - 1;
        size_t child = node * TC_FAN + (size_t)box;
        if (prices[box] >= self->offers->limit)
            continue;
        if (level == 0) {
            add_offer(self->offers, child, prices[box]);
            continue;
        }
        double below[TC_FAN];
        unsigned inner = price_boxes(below, self, self->index->starts[level - 1] + child);
        if (inner)
            search_boxes(self, level - 1, child, inner, below);
    }
}

static void cheapest(tc_offers *offers, const tc_plane_index *index, const double *rebates,
                     tc_site from, const tc_costs *costs)
{
    query self = {index, from, *costs, NULL, rebates, (unsigned)ceil(costs->metric.order), offers};
    double prices[TC_FAN];
    search_boxes(&self, index->top, 0, price_boxes(prices, &self, index->starts[index->top]),
                 prices);
}

const tc_plane_kernels TC_KERNEL(tc_plane) = {find, nearest, cheapest};
