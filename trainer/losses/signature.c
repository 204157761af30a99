/* The loss of Moor et al., Topological Autoencoders: each space's spanning tree picks the pairs on
 * which the two spaces' distances are compared. */
#include <math.h>

#include "trainer/losses/batch_tree.h"
#include "trainer/losses/penalty.h"

static tc_status plan(size_t *scratch_bytes, const tc_penalty_input *input, tc_context *context)
{
    TC_TRY(tc_check_tree_points(input->codes.count, "batch", context));
    *scratch_bytes = 2 * tc_batch_distance_room(input->codes.count) * sizeof(double);
    return TC_OK;
}

static double greatest_distance(tc_batch_distances distances, size_t count)
{
    double greatest = 0;
    for (size_t i = 1; i < count; i++) {
        double in_row = 0;
        for (size_t j = 0; j < i; j++) {
            double square = distances.squares[i * distances.stride + j];
            in_row = square > in_row ? square : in_row;
        }
        greatest = in_row > greatest ? in_row : greatest;
    }
    return sqrt(greatest);
}

static double length_in(tc_batch_distances distances, tc_edge edge)
{
    return sqrt(distances.squares[edge.from * distances.stride + edge.to]);
}

static void measure(tc_penalty_output *output, const tc_penalty_input *input, void *scratch,
                    const tc_engine *engine)
{
    size_t count = input->codes.count;
    double *room = scratch;
    tc_batch_distances of_inputs = tc_measure_batch(room, input->inputs, engine);
    tc_batch_distances of_codes =
        tc_measure_batch(room + tc_batch_distance_room(count), input->codes, engine);
    bool finite = tc_batch_tree(output->edges, of_inputs, count, engine->isa) &&
                  tc_batch_tree(output->edges + count - 1, of_codes, count, engine->isa);
    output->edge_count = finite ? 2 * (count - 1) : 0;

    double span = input->input_scale > 0 ? input->input_scale : greatest_distance(of_inputs, count);
    double per_input = span > 0 ? 1 / span : 0, per_code = 1 / input->code_scale;
    double steepness = 2 * output->weight * per_code / (double)count, squares = 0, stretch = 0;
    for (size_t k = 0; k < output->edge_count; k++) {
        tc_edge edge = output->edges[k];
        bool from_inputs = k < count - 1;
        double length = from_inputs ? length_in(of_codes, edge) : edge.length;
        double wanted = from_inputs ? edge.length : length_in(of_inputs, edge);
        double gap = length * per_code - wanted * per_input;
        squares += gap * gap;
        stretch += gap * length;
        if (output->code_gradient)
            tc_add_length_gradient(output->code_gradient, input->codes, edge, length,
                                   steepness * gap);
    }
    output->value = finite ? squares / (double)count : NAN;
    output->scale_gradient = -steepness * per_code * stretch;
}

const tc_penalty_kind tc_signature_penalty = {plan, measure};
