/* The network simplex method, for transport from sources to sinks with a root that can give and
 * take any amount. Costs are integers, so it is exact and it ends. The basis names no arcs, so the
 * caller may add and drop arcs between runs. */
#ifndef TC_PERSISTENCE_DISTANCE_SIMPLEX_H
#define TC_PERSISTENCE_DISTANCE_SIMPLEX_H

#include <stddef.h>
#include <stdint.h>

#include "core/runtime/context.h"

/* From a source or the root, to a sink or the root. */
typedef struct {
    uint32_t from, to;
    int64_t cost;
} tc_arc;

typedef struct {
    uint32_t parent;
    uint32_t flow; /* on the arc to the parent, which leaves a source and enters a sink */
    uint32_t size; /* of the subtree */
    uint32_t last; /* of the subtree, in preorder */
} tc_basis_node;

/* Starts as {0}. The sources are numbered first, then the sinks, then the root. */
typedef struct {
    uint32_t sources, root;
    tc_basis_node *nodes;
    uint32_t *next, *previous; /* a ring in preorder */
    uint64_t *potentials;      /* signed, modulo 2^64; the root's is 0 */
} tc_basis;

/* Every node hangs from the root. The caller sets each flow to the node's mass, which is positive,
 * and then the potentials. */
tc_status tc_basis_init(tc_basis *basis, size_t sources, size_t sinks, tc_context *context);
void tc_basis_clear(tc_basis *basis);

/* Zero on the arcs of the basis. */
static inline int64_t tc_reduced_cost(const tc_basis *basis, tc_arc arc)
{
    return (int64_t)((uint64_t)arc.cost - basis->potentials[arc.from] + basis->potentials[arc.to]);
}

/* Pivots until none of these arcs has a reduced cost below -tolerance. */
tc_status tc_optimise_basis(tc_basis *basis, const tc_arc *arcs, size_t count, int64_t tolerance,
                            tc_context *context);

#endif
