#include "persistence/rips/collapse.h"

#include <string.h>

#include "persistence/rips/bits.h"

enum { CHUNK_EDGES = 64, REPORT_CHUNKS = 64 };

/* Whole rows are used up to this many words, and beyond it if they take no more room than edges. */
enum { SHORT_ROW_WORDS = 64 };

/* In the order of the leaves of the single-linkage tree, which keeps near vertices together. */
static tc_status number_vertices(tc_collapser *self, tc_context *context)
{
    const tc_filtration *filtration = self->filtration;
    uint32_t *parents = tc_new_components(filtration->vertices, context);
    uint32_t *next = tc_new_components(filtration->vertices, context);
    if (parents && next) {
        size_t components = filtration->vertices;
        for (tc_rank rank = 0; rank < filtration->count && components > 1; rank++) {
            uint32_t a = tc_component_of(parents, filtration->edges[rank].from);
            uint32_t b = tc_component_of(parents, filtration->edges[rank].to);
            if (a != b) {
                tc_join_rings(parents, next, a, b);
                components--;
            }
        }
        for (uint32_t root = 0, label = 0; root < filtration->vertices; root++) {
            if (parents[root] != root)
                continue;
            uint32_t member = root;
            do {
                member = next[member];
                self->labels[member] = label++;
            } while (member != root);
        }
    }
    tc_status status = parents && next ? TC_OK : TC_NO_MEMORY;
    free(parents);
    free(next);
    return status;
}

static void fill_matrix(tc_collapser *self)
{
    const tc_filtration *filtration = self->filtration;
    for (tc_rank rank = 0; rank < filtration->count; rank++) {
        uint32_t u = self->labels[filtration->edges[rank].from];
        uint32_t v = self->labels[filtration->edges[rank].to];
        self->matrix[2 * self->stride * u + v / 64] |= tc_bit(v);
        self->matrix[2 * self->stride * v + u / 64] |= tc_bit(u);
    }
    for (size_t vertex = 0; vertex < filtration->vertices; vertex++) {
        uint64_t *now = self->matrix + 2 * self->stride * vertex;
        now[vertex / 64] |= tc_bit(vertex);
        memcpy(now + self->stride, now, self->stride * sizeof *now);
    }
}

/* Afterwards the neighbours of vertex v end at ends[v], where those of the next start. */
static void list_neighbours(uint32_t *neighbours, size_t *ends, const tc_collapser *self)
{
    const tc_filtration *filtration = self->filtration;
    for (tc_rank rank = 0; rank < filtration->count; rank++) {
        ends[self->labels[filtration->edges[rank].from] + 1]++;
        ends[self->labels[filtration->edges[rank].to] + 1]++;
    }
    for (uint32_t vertex = 0; vertex < filtration->vertices; vertex++) {
        ends[vertex + 1] += ends[vertex] + 1;
        neighbours[ends[vertex]++] = vertex;
    }
    for (tc_rank rank = 0; rank < filtration->count; rank++) {
        uint32_t u = self->labels[filtration->edges[rank].from];
        uint32_t v = self->labels[filtration->edges[rank].to];
        neighbours[ends[u]++] = v;
        neighbours[ends[v]++] = u;
    }
}

static tc_status gather_words(tc_collapser *self, const uint32_t *neighbours, const size_t *ends,
                              tc_context *context)
{
    size_t capacity = 0, at = 0;
    for (size_t vertex = 0; vertex < self->filtration->vertices; vertex++) {
        size_t start = self->starts[vertex];
        TC_TRY(tc_reserve(&self->words, &capacity, start + ends[vertex] - at, sizeof *self->words,
                          context));
        tc_neighbour_word *words = self->words + start;
        uint32_t count = 0;
        for (; at < ends[vertex]; at++) {
            uint32_t *slot = &self->slots[neighbours[at] / 64];
            if (!*slot) {
                words[count] = (tc_neighbour_word){.column = neighbours[at] / 64};
                *slot = ++count;
            }
            words[*slot - 1].now |= tc_bit(neighbours[at]);
        }
        for (uint32_t k = 0; k < count; k++) {
            words[k].ever = words[k].now;
            self->slots[words[k].column] = 0;
        }
        self->starts[vertex + 1] = start + count;
        self->stride = tc_whole_lines(count) > self->stride ? tc_whole_lines(count) : self->stride;
        TC_TRY(tc_check_cancelled(context));
    }
    return TC_OK;
}

static tc_status fill_words(tc_collapser *self, tc_context *context)
{
    size_t vertices = self->filtration->vertices, edges = (size_t)self->filtration->count;
    uint32_t *neighbours = tc_allocate(2 * edges + vertices, sizeof *neighbours, context);
    size_t *ends = tc_allocate(vertices + 1, sizeof *ends, context);
    self->starts = tc_allocate(vertices + 1, sizeof *self->starts, context);
    self->slots = tc_allocate(tc_words_for(vertices), sizeof *self->slots, context);
    tc_status status = TC_NO_MEMORY;
    if (neighbours && ends && self->starts && self->slots) {
        list_neighbours(neighbours, ends, self);
        status = gather_words(self, neighbours, ends, context);
    }
    free(neighbours);
    free(ends);
    return status;
}

/* `memory` receives the two blocks in which the matrix and the sets are aligned. */
static tc_status prepare(tc_collapser *self, uint64_t **memory, bool allow_matrix,
                         tc_context *context)
{
    size_t vertices = self->filtration->vertices, words = tc_words_for(vertices);
    if (!(self->labels = tc_allocate(vertices, sizeof *self->labels, context)))
        return TC_NO_MEMORY;
    TC_TRY(number_vertices(self, context));
    if (allow_matrix &&
        (words <= SHORT_ROW_WORDS || words * vertices <= (size_t)self->filtration->count)) {
        self->stride = tc_whole_lines(words);
        memory[0] = tc_allocate(vertices + 1, 2 * self->stride * sizeof(uint64_t), context);
        if (!memory[0])
            return TC_NO_MEMORY;
        self->matrix = tc_next_line(memory[0]);
        fill_matrix(self);
    } else {
        TC_TRY(fill_words(self, context));
    }
    memory[1] = tc_allocate(TC_COLLAPSE_SETS + 1,
                            (self->stride + TC_COLLAPSE_PADDING) * sizeof(uint64_t), context);
    self->late = tc_allocate(64 * self->stride, sizeof *self->late, context);
    if (!memory[1] || !self->late)
        return TC_NO_MEMORY;
    self->sets = tc_next_line(memory[1]);
    return TC_OK;
}

/* Leaves in `untouched` the number of edges that it did not reach. */
static tc_status sweep(tc_rank *untouched, tc_collapser *self, double patience, tc_context *context)
{
    tc_rank count = self->filtration->count, end = count;
    /* The longest edges may be the hardest, so a sixteenth of all counts as dropped in advance. */
    double credit = count / 16.0;
    for (size_t chunk = 0; end > 0 && (double)self->steps <= patience * credit; chunk++) {
        if (chunk % REPORT_CHUNKS == 0)
            TC_TRY(tc_progress(context, "edge collapse", 1 - (double)end / count));
        tc_rank first = end > CHUNK_EDGES ? end - CHUNK_EDGES : 0;
        size_t kept = self->kept.count;
        TC_TRY(TC_SELECT_KERNEL(tc_collapse_edges, context->isa)(self, first, end, context));
        credit += end - first - (double)(self->kept.count - kept);
        end = first;
    }
    *untouched = end;
    return tc_progress(context, "edge collapse", 1);
}

static tc_status replace_edges(tc_filtration *filtration, tc_rank untouched, tc_edge_list *kept,
                               tc_context *context)
{
    TC_TRY(tc_sort_edges(kept->edges, kept->count, context));
    size_t count = (size_t)untouched + kept->count;
    TC_TRY(tc_check_memory(count, 2 * sizeof(tc_edge), context));
    tc_filtration smaller = {filtration->vertices, (tc_rank)count,
                             .edges = tc_allocate(count, sizeof(tc_edge), context),
                             .causes = tc_allocate(count, sizeof(tc_edge), context)};
    if (!smaller.edges || !smaller.causes) {
        tc_filtration_clear(&smaller);
        return TC_NO_MEMORY;
    }
    for (tc_rank rank = 0; rank < smaller.count; rank++) {
        tc_edge edge = rank < untouched ? filtration->edges[rank] : kept->edges[rank - untouched];
        smaller.causes[rank] =
            tc_filtration_cause(filtration, rank < untouched ? rank : (tc_rank)edge.length);
        smaller.edges[rank] = (tc_edge){edge.from, edge.to, smaller.causes[rank].length};
    }
    tc_filtration_clear(filtration);
    *filtration = smaller;
    return TC_OK;
}

tc_status tc_collapse(tc_filtration *filtration, double patience, bool allow_matrix,
                      tc_context *context)
{
    tc_collapser self = {.filtration = filtration, .times = {.width = 1}};
    uint64_t *memory[2] = {0};
    tc_rank untouched = 0;
    tc_status status = prepare(&self, memory, allow_matrix, context);
    if (status == TC_OK)
        status = sweep(&untouched, &self, patience, context);
    free(memory[0]);
    free(memory[1]);
    free(self.labels);
    free(self.starts);
    free(self.words);
    free(self.slots);
    free(self.late);
    free(self.times.slots);
    /* A small gain is not worth a second list of edges. */
    size_t remaining = (size_t)untouched + self.kept.count;
    if (status == TC_OK && (double)remaining < 0.95 * filtration->count)
        status = replace_edges(filtration, untouched, &self.kept, context);
    tc_edge_list_clear(&self.kept);
    return status;
}
