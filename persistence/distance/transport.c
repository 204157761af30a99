#include "persistence/distance/transport.h"

#include "core/metric/distances.h"
#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"

/* Costs are cut off at 1, and counted in steps. An arc must gain more than rounding can: under the
 * norms 1 and infinity, whole regions of arcs tie. */
static const double steps = 0x1p56, least_gain = 0x1p-50;

/* A site of a coarse problem stands for so many in a row. */
enum { COARSENING = 4 };

enum { OFFERS = 3, TASK_SITES = 2048, FEWEST_SITES_TO_COARSEN = 200 };

typedef struct {
    const tc_sites *sides;
    tc_basis *basis;
    tc_costs costs;
    tc_plane_index indexes[2];
    double *rebates[2];
    bool by_distance; /* rather than by reduced cost */
    tc_arc *arcs;
    size_t arc_count, arc_capacity;
} problem;

static tc_site site_of(const problem *self, size_t node)
{
    size_t sources = self->basis->sources;
    return node < sources ? self->sides[0].sites[node] : self->sides[1].sites[node - sources];
}

/* Either node may be the root. */
static double distance_between(const problem *self, size_t a, size_t b)
{
    tc_ground ground = self->costs.metric.ground;
    if (a == self->basis->root || b == self->basis->root)
        return tc_diagonal_distance(ground, site_of(self, a < b ? a : b));
    return tc_site_distance(ground, site_of(self, a), site_of(self, b));
}

static tc_arc arc_between(const problem *self, uint32_t node, uint32_t other)
{
    double cost = tc_cost(&self->costs, distance_between(self, node, other));
    int64_t counted = (int64_t)((cost < 1 ? cost : 1) * steps + 0.5);
    return node < self->basis->sources ? (tc_arc){node, other, counted}
                                       : (tc_arc){other, node, counted};
}

/* The distance that costs 1. */
static void set_unit(problem *self, double unit)
{
    tc_basis *basis = self->basis;
    self->costs = tc_costs_in_units(self->costs.metric, unit);
    for (uint32_t node = basis->next[basis->root]; node != basis->root; node = basis->next[node]) {
        uint32_t parent = basis->nodes[node].parent;
        uint64_t cost = (uint64_t)arc_between(self, node, parent).cost;
        basis->potentials[node] =
            basis->potentials[parent] + (node < basis->sources ? cost : -cost);
    }
    for (tc_arc *arc = self->arcs; arc != self->arcs + self->arc_count; arc++)
        *arc = arc->from == basis->root ? arc_between(self, arc->to, arc->from)
                                        : arc_between(self, arc->from, arc->to);
}

static tc_status reserve_arcs(problem *self, size_t more, tc_context *context)
{
    return tc_reserve(&self->arcs, &self->arc_capacity, self->arc_count + more, sizeof *self->arcs,
                      context);
}

static double dual_of(const problem *self, size_t node)
{
    double potential = (double)(int64_t)self->basis->potentials[node] / steps;
    return self->by_distance ? 0 : node < self->basis->sources ? potential : -potential;
}

/* Each node has its own slots after the arcs. One that stays empty is a loop. */
static tc_status seek_from(size_t index, void *data, tc_context *worker)
{
    (void)worker;
    const problem *self = data;
    uint32_t sources = self->basis->sources;
    tc_span nodes = tc_nth_span(index, TASK_SITES, self->basis->root);
    for (uint32_t node = (uint32_t)nodes.first; node < nodes.first + nodes.count; node++) {
        int far = node < sources;
        tc_offers offers = {.wanted = OFFERS,
                            .limit = self->by_distance ? 1 : dual_of(self, node) - 2 * least_gain};
        tc_plane_searches(&self->indexes[far])
            ->cheapest(&offers, &self->indexes[far], self->rebates[far], site_of(self, node),
                       &self->costs);
        tc_arc *slots = self->arcs + self->arc_count + (size_t)node * OFFERS;
        for (size_t k = 0; k < OFFERS; k++)
            slots[k] = k < offers.count
                           ? arc_between(self, node, offers.sites[k] + (far ? sources : 0))
                           : (tc_arc){0};
    }
    return TC_OK;
}

static tc_status seek_arcs(size_t *found, problem *self, tc_context *context)
{
    for (size_t s = 0, first = 0; s < 2; first += self->sides[s++].count) {
        for (size_t i = 0; i < TC_FAN * self->indexes[s].starts[1]; i++)
            self->rebates[s][i] = i < self->sides[s].count ? dual_of(self, first + i) : -INFINITY;
        tc_complete_rebates(self->rebates[s], &self->indexes[s]);
    }
    size_t nodes = self->basis->root, before = self->arc_count;
    size_t slots = nodes * OFFERS;
    TC_TRY(reserve_arcs(self, slots, context));
    TC_TRY(tc_parallel_for(tc_span_count(TASK_SITES, nodes), seek_from, self, NULL, context));
    for (size_t k = before; k < before + slots; k++)
        if (self->by_distance ? self->arcs[k].from != self->arcs[k].to
                              : tc_reduced_cost(self->basis, self->arcs[k]) < 0)
            self->arcs[self->arc_count++] = self->arcs[k];
    *found = self->arc_count - before;
    return TC_OK;
}

/* Until a search finds at most `enough` arcs. Their number falls by about one factor each round. */
static tc_status optimise(problem *self, size_t enough, tc_context *context)
{
    for (size_t found = self->arc_count; found > enough;) {
        double done = 1 - log((double)found) / log((double)self->arc_count);
        TC_TRY(tc_progress(context, "Wasserstein distance", enough ? 0 : done));
        TC_TRY(tc_optimise_basis(self->basis, self->arcs, self->arc_count,
                                 (int64_t)(least_gain * steps), context));
        TC_TRY(seek_arcs(&found, self, context));
    }
    return TC_OK;
}

static double plan_distance(const problem *self)
{
    tc_norm norm = {.order = self->costs.metric.order};
    for (uint32_t node = 0; node < self->basis->root; node++) {
        tc_basis_node link = self->basis->nodes[node];
        if (link.flow > 0)
            tc_norm_add(&norm, distance_between(self, node, link.parent), link.flow);
    }
    return tc_norm_value(&norm);
}

/* Shrinks the unit until the steps are fine beside the plan's cost. No optimal plan takes an arc
 * that costs twice as much as a known plan, so cutting costs off there is harmless. */
static tc_status refine(problem *self, tc_context *context)
{
    for (;;) {
        TC_TRY(optimise(self, 0, context));
        double distance = plan_distance(self), inverse_unit = self->costs.inverse_unit;
        if (distance == 0 || tc_cost(&self->costs, distance) >= 0.125 ||
            inverse_unit == 1 / DBL_MIN)
            return tc_progress(context, "Wasserstein distance", 1);
        set_unit(self, distance * exp2(1 / self->costs.metric.order));
    }
}

static tc_status coarsen(tc_sites *coarse, tc_sites fine, tc_context *context)
{
    coarse->count = tc_span_count(COARSENING, fine.count);
    coarse->sites = tc_allocate(coarse->count, sizeof *coarse->sites, context);
    if (!coarse->sites)
        return TC_NO_MEMORY;
    for (size_t i = 0; i < fine.count; i++) {
        tc_site *centre = &coarse->sites[i / COARSENING], site = fine.sites[i];
        centre->mass += site.mass;
        double share = (double)site.mass / centre->mass;
        centre->birth += share * (site.birth - centre->birth);
        centre->death += share * (site.death - centre->death);
    }
    return TC_OK;
}

/* Adds the arcs between the parts of any two coarse sites that the coarse basis joins. */
static tc_status inherit_arcs(problem *self, const tc_basis *coarse, tc_context *context)
{
    TC_TRY(reserve_arcs(self, (size_t)coarse->root * COARSENING * COARSENING, context));
    for (size_t node = 0; node < coarse->root; node++) {
        size_t parent = coarse->nodes[node].parent;
        if (parent == coarse->root)
            continue;
        size_t source = node < parent ? node : parent, sink = node + parent - source;
        tc_span from = tc_nth_span(source, COARSENING, self->sides[0].count);
        tc_span to = tc_nth_span(sink - coarse->sources, COARSENING, self->sides[1].count);
        for (size_t i = from.first; i < from.first + from.count; i++)
            for (size_t j = to.first; j < to.first + to.count; j++)
                self->arcs[self->arc_count++] =
                    arc_between(self, (uint32_t)i, (uint32_t)j + self->basis->sources);
    }
    return TC_OK;
}

static tc_status solve(tc_basis *basis, const tc_sites sides[2], tc_diagram_metric metric,
                       double reach, bool exactly, tc_context *context);

static tc_status add_coarse_arcs(problem *self, double reach, tc_context *context)
{
    tc_sites coarse[2] = {0};
    tc_basis basis = {0};
    tc_status status = coarsen(&coarse[0], self->sides[0], context);
    if (status == TC_OK)
        status = coarsen(&coarse[1], self->sides[1], context);
    if (status == TC_OK)
        status = solve(&basis, coarse, self->costs.metric, reach, false, context);
    if (status == TC_OK)
        status = inherit_arcs(self, &basis, context);
    tc_basis_clear(&basis);
    free(coarse[0].sites);
    free(coarse[1].sites);
    return status;
}

/* The first arcs go to the diagonal, to near neighbours, and where a coarser plan goes. */
static tc_status prepare(problem *self, double reach, tc_context *context)
{
    tc_basis *basis = self->basis;
    TC_TRY(tc_basis_init(basis, self->sides[0].count, self->sides[1].count, context));
    for (int s = 0; s < 2; s++) {
        TC_TRY(tc_plane_index_init(&self->indexes[s], self->sides[s], context));
        self->rebates[s] =
            tc_allocate(TC_FAN * tc_index_nodes(&self->indexes[s]), sizeof(double), context);
        if (!self->rebates[s])
            return TC_NO_MEMORY;
    }
    TC_TRY(reserve_arcs(self, basis->root, context));
    set_unit(self, reach);
    for (uint32_t node = 0; node < basis->root; node++) {
        basis->nodes[node].flow = site_of(self, node).mass;
        self->arcs[self->arc_count++] = arc_between(self, node, basis->root);
    }
    size_t found;
    self->by_distance = true;
    TC_TRY(seek_arcs(&found, self, context));
    self->by_distance = false;
    return basis->root < FEWEST_SITES_TO_COARSEN ? TC_OK : add_coarse_arcs(self, reach, context);
}

static tc_status solve(tc_basis *basis, const tc_sites sides[2], tc_diagram_metric metric,
                       double reach, bool exactly, tc_context *context)
{
    problem self = {.sides = sides, .basis = basis, .costs.metric = metric};
    tc_status status = prepare(&self, reach, context);
    if (status == TC_OK)
        status = exactly ? refine(&self, context) : optimise(&self, basis->root / 16 + 1, context);
    for (int s = 0; s < 2; s++) {
        tc_plane_index_clear(&self.indexes[s]);
        free(self.rebates[s]);
    }
    free(self.arcs);
    return status;
}

tc_status tc_transport(tc_basis *basis, const tc_sites sides[2], tc_diagram_metric metric,
                       double reach, tc_context *context)
{
    return solve(basis, sides, metric, reach, true, context);
}
