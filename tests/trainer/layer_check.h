/* Checks that any layer, or short network, must pass. */
#ifndef TC_TESTS_TRAINER_LAYER_CHECK_H
#define TC_TESTS_TRAINER_LAYER_CHECK_H

#include "tests/harness.h"
#include "trainer/network/network.h"

typedef struct {
    const tc_layer_spec *layers;
    size_t layer_count;
    tc_extent input;
    size_t count; /* of samples */
} test_network;

/* On random parameters and inputs, some of them equal, with NaN in all slack and scratch:
 * - every instruction set agrees with the naive engine, and writes nothing past an array's end;
 * - one to three threads give the same bits, and so do a replay and a second backward pass;
 * - gradients agree with finite differences, in a replay away from the training pass too;
 * - `copies` gives what the expanded batch does;
 * - an update is what the kept gradient would have given;
 * - evaluation does not depend on the rest of the batch, or on whether the network learns.
 * Rounding can change a rectifier's side, so keep networks that have one to thousands of items. */
void check_network(const test_network *shape, tc_random *random);

/* Only the check of threads, for large networks. */
void check_network_threads(const test_network *shape, tc_random *random);

/* A network with random parameters of either sign, and arrays to put through it. */
typedef struct {
    tc_network network;
    size_t count, inputs, outputs;  /* samples, and the floats of all of them */
    float *input, *output_gradient; /* random, with NaN for slack */
    const float *output;
    float *input_gradient;
} test_rig;

/* What is drawn depends on `seed` alone. */
test_rig rig_open(const test_network *shape, tc_engine engine, uint64_t seed);
void rig_close(test_rig *rig);

/* Forward, and backward unless it evaluates. Each parameter's `gradient` is then this pass's. */
void rig_run(test_rig *rig, const float *input, tc_pass_kind kind, const float *copies);

/* Uniform with a variance of 1, and NaN for slack. The caller frees them. */
float *random_floats(size_t count, tc_random *random);

/* No item is NaN, or further off than `tolerance` times the larger of 1 and the largest expected.
 */
bool floats_agree(const float *found, const float *expected, size_t count, double tolerance);

#endif
