#include "persistence/distance/simplex.h"

#include <math.h>

#include "core/runtime/memory.h"

tc_status tc_basis_init(tc_basis *basis, size_t sources, size_t sinks, tc_context *context)
{
    uint32_t root = (uint32_t)(sources + sinks), count = root + 1;
    *basis = (tc_basis){(uint32_t)sources,
                        root,
                        tc_allocate(count, sizeof *basis->nodes, context),
                        tc_allocate(count, sizeof *basis->next, context),
                        tc_allocate(count, sizeof *basis->previous, context),
                        tc_allocate(count, sizeof *basis->potentials, context)};
    if (!basis->nodes || !basis->next || !basis->previous || !basis->potentials) {
        tc_basis_clear(basis);
        return TC_NO_MEMORY;
    }
    for (uint32_t node = 0; node < count; node++) {
        basis->nodes[node] = (tc_basis_node){.parent = root, .size = 1, .last = node};
        basis->next[node] = node == root ? 0 : node + 1;
        basis->previous[node] = node == 0 ? root : node - 1;
    }
    basis->nodes[root].size = count;
    basis->nodes[root].last = root - 1;
    return TC_OK;
}

void tc_basis_clear(tc_basis *basis)
{
    free(basis->nodes);
    free(basis->next);
    free(basis->previous);
    free(basis->potentials);
    *basis = (tc_basis){0};
}

/* The cycle that an entering arc closes. */
typedef struct {
    uint32_t apex, amount;
    uint32_t cut;     /* the node whose arc to its parent leaves */
    bool cut_at_tail; /* whether the entering arc's tail is under it */
} cycle;

/* Of the arcs that would run dry first, the last on the way round from the apex leaves. That keeps
 * the basis strongly feasible, which rules out cycling (Cunningham). */
static cycle trace(const tc_basis *basis, tc_arc arc)
{
    const tc_basis_node *nodes = basis->nodes;
    uint32_t tail = arc.from, head = arc.to, tail_cut = 0, head_cut = 0;
    uint32_t tail_flow = UINT32_MAX, head_flow = UINT32_MAX;
    while (tail != head) {
        if (nodes[tail].size < nodes[head].size) {
            uint32_t flow = tail < basis->sources ? nodes[tail].flow : UINT32_MAX;
            tail_cut = flow < tail_flow ? tail : tail_cut;
            tail_flow = flow < tail_flow ? flow : tail_flow;
            tail = nodes[tail].parent;
        } else {
            uint32_t flow = head >= basis->sources ? nodes[head].flow : UINT32_MAX;
            head_cut = flow <= head_flow ? head : head_cut;
            head_flow = flow <= head_flow ? flow : head_flow;
            head = nodes[head].parent;
        }
    }
    return tail_flow < head_flow ? (cycle){tail, tail_flow, tail_cut, true}
                                 : (cycle){tail, head_flow, head_cut, false};
}

static void push(tc_basis *basis, tc_arc arc, cycle loop)
{
    tc_basis_node *nodes = basis->nodes;
    for (uint32_t node = arc.from; node != loop.apex; node = nodes[node].parent)
        nodes[node].flow += node < basis->sources ? -loop.amount : loop.amount;
    for (uint32_t node = arc.to; node != loop.apex; node = nodes[node].parent)
        nodes[node].flow += node < basis->sources ? loop.amount : -loop.amount;
}

static void link_nodes(tc_basis *basis, uint32_t first, uint32_t second)
{
    basis->next[first] = second;
    basis->previous[second] = first;
}

/* In the subtrees from `node` up that end with `old`. */
static void replace_last(tc_basis *basis, uint32_t node, uint32_t old, uint32_t last)
{
    for (; old != last && basis->nodes[node].last == old; node = basis->nodes[node].parent)
        basis->nodes[node].last = last;
}

static void resize_path(tc_basis *basis, uint32_t node, uint32_t apex, uint32_t change)
{
    for (; node != apex; node = basis->nodes[node].parent)
        basis->nodes[node].size += change;
}

static void detach(tc_basis *basis, uint32_t top, uint32_t apex)
{
    tc_basis_node node = basis->nodes[top];
    uint32_t before = basis->previous[top];
    link_nodes(basis, before, basis->next[node.last]);
    replace_last(basis, node.parent, node.last, before);
    resize_path(basis, node.parent, apex, -node.size);
}

/* Turns the detached subtree of `top` so that `start` is its top. In the new preorder, each node
 * of the path between them comes after the subtree that it used to hold, with the rest of its own.
 */
static void turn(tc_basis *basis, uint32_t start, uint32_t top)
{
    tc_basis_node *nodes = basis->nodes, below = nodes[start];
    uint32_t total = nodes[top].size, end = below.last;
    uint32_t before = basis->previous[start], after = basis->next[below.last];
    for (uint32_t child = start; child != top;) {
        uint32_t node = below.parent, earlier = basis->previous[node];
        tc_basis_node old = nodes[node];
        link_nodes(basis, end, node);
        end = before;
        if (old.last != below.last) {
            uint32_t later = basis->next[old.last];
            link_nodes(basis, end, after);
            end = old.last;
            after = later;
        }
        nodes[node] = (tc_basis_node){child, below.flow, total - below.size, 0};
        before = earlier;
        below = old;
        child = node;
    }
    for (uint32_t node = top; node != start; node = nodes[node].parent)
        nodes[node].last = end;
    nodes[start].last = end;
    nodes[start].size = total;
}

static void attach(tc_basis *basis, uint32_t top, uint32_t parent, cycle loop)
{
    tc_basis_node *node = &basis->nodes[top];
    node->parent = parent;
    node->flow = loop.amount;
    link_nodes(basis, node->last, basis->next[parent]);
    link_nodes(basis, parent, top);
    replace_last(basis, parent, parent, node->last);
    resize_path(basis, parent, loop.apex, node->size);
}

/* From both ends, since each step waits for a load. */
static void shift_potentials(tc_basis *basis, uint32_t top, uint64_t change)
{
    uint32_t front = top, back = basis->nodes[top].last, size = basis->nodes[top].size;
    for (uint32_t steps = size / 2; steps > 0; steps--) {
        basis->potentials[front] += change;
        basis->potentials[back] += change;
        front = basis->next[front];
        back = basis->previous[back];
    }
    basis->potentials[front] += size % 2 ? change : 0;
}

static void pivot(tc_basis *basis, tc_arc arc)
{
    uint64_t reduced = (uint64_t)tc_reduced_cost(basis, arc);
    cycle loop = trace(basis, arc);
    if (loop.amount > 0)
        push(basis, arc, loop);
    uint32_t start = loop.cut_at_tail ? arc.from : arc.to;
    detach(basis, loop.cut, loop.apex);
    turn(basis, start, loop.cut);
    attach(basis, start, loop.cut_at_tail ? arc.to : arc.from, loop);
    shift_potentials(basis, start, loop.cut_at_tail ? reduced : -reduced);
}

/* The best arc of each block enters. Arcs that are near in the list should be near in the plane,
 * so that pivots work within the cache. */
tc_status tc_optimise_basis(tc_basis *basis, const tc_arc *arcs, size_t count, int64_t tolerance,
                            tc_context *context)
{
    size_t block = (size_t)sqrt((double)count) / 8 + 8;
    for (size_t first = 0, idle = 0; idle < count;) {
        size_t end = first + block < count ? first + block : count, best = first;
        int64_t least = -tolerance;
        for (size_t k = first; k < end; k++) {
            int64_t reduced = tc_reduced_cost(basis, arcs[k]);
            best = reduced < least ? k : best;
            least = reduced < least ? reduced : least;
        }
        idle = least < -tolerance ? 0 : idle + end - first;
        first = end < count ? end : 0;
        if (least < -tolerance) {
            TC_TRY(tc_check_cancelled(context));
            pivot(basis, arcs[best]);
        }
    }
    return TC_OK;
}
