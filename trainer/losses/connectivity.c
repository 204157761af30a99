/* The loss of Hofer et al., Topologically Densified Distributions: every edge of each sub-batch's
 * spanning tree is drawn to the length beta. */
#include <math.h>

#include "trainer/losses/batch_tree.h"
#include "trainer/losses/penalty.h"

static tc_status plan(size_t *scratch_bytes, const tc_penalty_input *input, tc_context *context)
{
    if (input->sub_batch < 2)
        return tc_fail(context, TC_BAD_INPUT,
                       "the topological penalty needs sub-batches of at least 2");
    if (input->codes.count % input->sub_batch != 0)
        return tc_fail(context, TC_BAD_INPUT, "a batch of %zu is not made of sub-batches of %zu",
                       input->codes.count, input->sub_batch);
    TC_TRY(tc_check_tree_points(input->sub_batch, "sub-batch", context));
    *scratch_bytes = tc_batch_distance_room(input->sub_batch) * sizeof(double);
    return TC_OK;
}

static void measure(tc_penalty_output *output, const tc_penalty_input *input, void *scratch,
                    const tc_engine *engine)
{
    size_t size = input->sub_batch, runs = input->codes.count / size;
    double slope = output->weight / (double)runs;
    output->value = output->scale_gradient = 0;
    output->edge_count = 0;
    for (size_t first = 0; first < runs * size; first += size) {
        tc_rows points = {tc_nth_row(input->codes, first), size, input->codes.columns};
        tc_edge *tree = output->edges + output->edge_count;
        if (!tc_batch_tree(tree, tc_measure_batch(scratch, points, engine), size, engine->isa)) {
            output->value = NAN;
            return;
        }
        output->edge_count += size - 1;
        for (tc_edge *edge = tree; edge < tree + size - 1; edge++) {
            edge->from += (uint32_t)first;
            edge->to += (uint32_t)first;
            double excess = edge->length - input->beta;
            output->value += fabs(excess) / (double)runs;
            if (output->code_gradient && excess != 0)
                tc_add_length_gradient(output->code_gradient, input->codes, *edge, edge->length,
                                       excess > 0 ? slope : -slope);
        }
    }
}

const tc_penalty_kind tc_connectivity_penalty = {plan, measure};
