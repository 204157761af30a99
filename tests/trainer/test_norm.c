#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/trainer/layer_check.h"

static const tc_layer_spec NORMS[] = {
    {&tc_norm_layer, .rectifier = TC_RECTIFY_NEVER},
    {&tc_norm_layer, .rectifier = TC_RECTIFY_BEFORE},
    {&tc_norm_layer, .rectifier = TC_RECTIFY_BEFORE, .slope = 0.1F},
    {&tc_norm_layer, .rectifier = TC_RECTIFY_AFTER},
    {&tc_norm_layer, .rectifier = TC_RECTIFY_AFTER, .slope = 0.1F},
    {&tc_norm_layer, .rectifier = TC_RECTIFY_AFTER, .slope = 0.1F, .pools = true},
    {&tc_norm_layer, .rectifier = TC_RECTIFY_NEVER, .pools = true}};
enum { PLAIN = 0, LEAKY = 4, POOLING = 5, KINDS = sizeof NORMS / sizeof *NORMS };

/* Channels that fill a vector, half of one, or neither; tables; odd rows and columns. */
static const tc_extent EXTENTS[] = {{1, 1, 1}, {1, 1, 32}, {1, 1, 37}, {4, 8, 8},
                                    {5, 5, 8}, {3, 6, 8},  {2, 4, 4},  {5, 4, 2},
                                    {6, 5, 3}, {7, 7, 1},  {3, 3, 19}, {2, 2, 32}};
enum { EXTENT_COUNT = sizeof EXTENTS / sizeof *EXTENTS };

TEST(norms_pass_the_layer_checks)
{
    for (size_t k = 0; k < test_cases(KINDS * EXTENT_COUNT); k++) {
        tc_random random = test_random(k);
        test_network shape = {&NORMS[k % KINDS], 1, EXTENTS[k / KINDS % EXTENT_COUNT],
                              3 + tc_random_below(&random, 5)};
        if (shape.input.height == 1)
            shape.count += 25;
        if (shape.input.height > 1 || !shape.layers->pools)
            check_network(&shape, &random);
    }
}

/* A norm may write its gradient over the output of the layer before, unless that is a tanh. */
TEST(norms_pass_the_checks_after_another_layer)
{
    for (size_t k = 0; k < 2 * (size_t)KINDS; k++)
        for (size_t extent = 3; extent < EXTENT_COUNT; extent += 7) {
            tc_random random = test_random(k);
            const tc_layer_spec layers[] = {
                {k % 2 ? &tc_tanh_layer : &tc_dropout_layer, .chance = 0.1F}, NORMS[k / 2]};
            check_network(&(test_network){layers, 2, EXTENTS[extent], 4}, &random);
        }
}

TEST(large_norms_do_not_depend_on_threads)
{
    const test_network shapes[] = {{&NORMS[1], 1, {1, 1, 1000}, 150},
                                   {&NORMS[LEAKY], 1, {9, 9, 13}, 141},
                                   {&NORMS[POOLING], 1, {28, 28, 8}, 25}};
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++) {
        tc_random random = test_random(k);
        check_network_threads(&shapes[k], &random);
    }
}

/* One channel in double precision, from the definition. */
typedef struct {
    double weight, bias, mean, variance;
    double slope_before, slope_after;
} channel;

static double side(double deciding, double slope)
{
    return deciding > 0 ? 1 : slope;
}

static double mapped(const channel *c, double item, double deciding)
{
    return (item * side(deciding, c->slope_before) - c->mean) / sqrt(c->variance + 1e-5) *
               c->weight +
           c->bias;
}

/* With the running statistics. */
static channel channel_of(const tc_layer *layer, size_t c)
{
    const tc_parameter *p = layer->parameters;
    return (channel){p[0].values[c],
                     p[1].values[c],
                     p[2].values[c],
                     p[3].values[c],
                     layer->spec.rectifier == TC_RECTIFY_BEFORE ? layer->spec.slope : 1,
                     layer->spec.rectifier == TC_RECTIFY_AFTER ? layer->spec.slope : 1};
}

static channel measured(channel c, const float *items, const float *deciding, size_t count,
                        size_t stride)
{
    c.mean = c.variance = 0;
    for (size_t k = 0; k < count * stride; k += stride)
        c.mean += items[k] * side(deciding[k], c.slope_before) / (double)count;
    for (size_t k = 0; k < count * stride; k += stride)
        c.variance += pow(items[k] * side(deciding[k], c.slope_before) - c.mean, 2) / (double)count;
    return c;
}

static void check_definition(test_rig *rig, const float *input, tc_pass_kind kind, double tolerance)
{
    const tc_layer *layer = rig->network.layers;
    size_t channels = layer->input.channels, count = rig->inputs / channels;
    channel *old = malloc(channels * sizeof *old);
    REQUIRE(old);
    for (size_t c = 0; c < channels; c++)
        old[c] = channel_of(layer, c);
    rig_run(rig, input, kind, NULL);
    bool right = true;
    for (size_t c = 0; c < channels; c++) {
        channel own = old[c], deciding = old[c], running = old[c];
        if (kind != TC_PASS_EVALUATE) {
            own = measured(own, input + c, rig->input + c, count, channels);
            deciding = measured(own, rig->input + c, rig->input + c, count, channels);
        }
        for (size_t k = c; k < rig->inputs; k += channels) {
            double decider = mapped(&deciding, rig->input[k], rig->input[k]);
            double expected =
                mapped(&own, input[k], rig->input[k]) * side(decider, own.slope_after);
            right &= fabs(rig->output[k] - expected) <= tolerance * (1 + fabs(expected)) ||
                     (kind == TC_PASS_REPLAY && fabs(decider) < tolerance);
        }
        if (kind == TC_PASS_TRAIN) {
            running.mean += 0.1 * (own.mean - running.mean);
            running.variance +=
                0.1 * (own.variance * (double)count / (double)(count - 1) - running.variance);
        }
        channel found = channel_of(layer, c);
        CHECK(fabs(found.mean - running.mean) <= 1e-6 * (1 + fabs(running.mean)));
        CHECK(fabs(found.variance - running.variance) <= 1e-5 * running.variance);
    }
    CHECK(right);
    free(old);
}

TEST(norms_follow_their_definition)
{
    for (size_t k = 0; k < test_cases(POOLING * EXTENT_COUNT); k++)
        for (tc_isa isa = TC_ISA_BASELINE; isa <= tc_best_isa(); isa++) {
            tc_random random = test_random(k);
            test_network shape = {&NORMS[k % POOLING], 1, EXTENTS[k / POOLING % EXTENT_COUNT],
                                  20 + tc_random_below(&random, 50)};
            test_rig rig = rig_open(&shape, (tc_engine){isa, 1, false}, tc_random_bits(&random));
            float *elsewhere = random_floats(rig.inputs, &random);
            check_definition(&rig, rig.input, TC_PASS_EVALUATE, 1e-5);
            check_definition(&rig, rig.input, TC_PASS_TRAIN, 1e-5);
            check_definition(&rig, elsewhere, TC_PASS_REPLAY, 1e-5);
            free(elsewhere);
            rig_close(&rig);
        }
}

TEST(variance_survives_a_large_mean_and_a_bad_guess)
{
    enum { COUNT = 22000 };
    for (tc_isa isa = TC_ISA_BASELINE; isa <= tc_best_isa(); isa++) {
        test_rig rig = rig_open(&(test_network){&NORMS[PLAIN], 1, {1, 1, 2}, COUNT},
                                (tc_engine){isa, 1, false}, 1);
        for (size_t k = 0; k < COUNT; k++) {
            rig.input[2 * k] += 1e4F;
            rig.input[2 * k + 1] += k % (COUNT / 11) == 0 ? 1e3F : 0; /* where it guesses from */
        }
        /* The mean itself is only good to half a unit in the last place of 1e4. */
        check_definition(&rig, rig.input, TC_PASS_TRAIN, 2e-3);
        rig_close(&rig);
    }
}

/* The index of the input that output k comes from: the first of the greatest. */
static size_t source_of(size_t k, const float *input, tc_extent in)
{
    size_t pixel = k / in.channels, x = pixel % (in.width / 2), row = pixel / (in.width / 2);
    size_t y = row / (in.height / 2) * in.height + row % (in.height / 2) * 2;
    size_t start = (y * in.width + 2 * x) * in.channels + k % in.channels, best = start;
    for (size_t corner = 1; corner < 4; corner++) {
        size_t at = start + (corner / 2 * in.width + corner % 2) * in.channels;
        best = input[at] > input[best] ? at : best;
    }
    return best;
}

static tc_status plan_maxima(tc_layer *layer, tc_context *context)
{
    (void)context;
    tc_extent in = layer->input;
    layer->output = (tc_extent){in.height / 2, in.width / 2, in.channels};
    return TC_OK;
}

static void take_maxima(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    for (size_t k = 0; k < pass->count * tc_extent_floats(layer->output); k++)
        flow->output[k] = flow->input[source_of(k, flow->deciding_input, layer->input)];
}

static void give_to_maxima(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    memset(flow->input_gradient, 0, pass->count * tc_extent_floats(layer->input) * sizeof(float));
    for (size_t k = 0; k < pass->count * tc_extent_floats(layer->output); k++)
        flow->input_gradient[source_of(k, flow->deciding_input, layer->input)] =
            flow->output_gradient[k];
}

TEST(a_norm_that_pools_is_a_norm_and_a_maximum)
{
    const tc_layer_kind maximum = {plan_maxima, take_maxima, give_to_maxima};
    const tc_layer_spec apart[] = {NORMS[LEAKY], {.kind = &maximum}};
    for (size_t k = 3; k < EXTENT_COUNT; k++)
        for (tc_isa isa = TC_ISA_BASELINE; isa <= tc_best_isa(); isa++) {
            tc_engine engine = {isa, 1, false};
            test_rig rigs[] = {
                rig_open(&(test_network){&NORMS[POOLING], 1, EXTENTS[k], 9}, engine, k),
                rig_open(&(test_network){apart, 2, EXTENTS[k], 9}, engine, k)};
            tc_random random = test_random(k);
            float *elsewhere = random_floats(rigs->inputs, &random);
            for (tc_pass_kind kind = TC_PASS_EVALUATE; kind <= TC_PASS_REPLAY; kind++) {
                for (test_rig *rig = rigs; rig < rigs + 2; rig++) {
                    for (size_t i = 0; i < rig->inputs; i++)
                        rig->input[i] = roundf(rig->input[i]); /* many ties */
                    if (k % 2)
                        rig->network.parameters[0]->values[0] = 0; /* nothing but ties */
                    rig_run(rig, kind == TC_PASS_REPLAY ? elsewhere : rig->input, kind, NULL);
                }
                CHECK(floats_agree(rigs[0].output, rigs[1].output, rigs->outputs, 1e-5));
                if (kind == TC_PASS_EVALUATE)
                    continue;
                CHECK(floats_agree(rigs[0].input_gradient, rigs[1].input_gradient, rigs->inputs,
                                   1e-5));
                for (size_t p = 0; p < 2; p++)
                    CHECK(floats_agree(rigs[0].network.parameters[p]->gradient,
                                       rigs[1].network.parameters[p]->gradient, EXTENTS[k].channels,
                                       1e-4));
            }
            free(elsewhere);
            rig_close(&rigs[0]);
            rig_close(&rigs[1]);
        }
}

TEST(parameters_are_numbered_as_in_a_sequential)
{
    const tc_layer_spec layers[] = {NORMS[POOLING], NORMS[1], NORMS[PLAIN]};
    test_rig rig = rig_open(&(test_network){layers, 3, {2, 2, 1}, 2}, (tc_engine){.threads = 1}, 0);
    CHECK(strcmp(rig.network.parameters[0]->name, "net.0.weight") == 0);
    CHECK(strcmp(rig.network.parameters[5]->name, "net.4.bias") == 0);
    CHECK(strcmp(rig.network.parameters[11]->name, "net.5.running_var") == 0);
    rig_close(&rig);
}

TEST(norms_pass_nan_on_in_its_own_channel)
{
    for (size_t k = 0; k < KINDS * 4; k++)
        for (tc_isa isa = TC_ISA_BASELINE; isa <= tc_best_isa(); isa++)
            for (tc_pass_kind kind = TC_PASS_EVALUATE; kind <= TC_PASS_TRAIN; kind++) {
                test_rig rig = rig_open(&(test_network){&NORMS[k / 4], 1, {2, 2, 3}, 2},
                                        (tc_engine){isa, 1, false}, k);
                size_t at = k % 4 * 3 + 1;
                rig.input[at] = NAN;
                rig_run(&rig, rig.input, kind, NULL);
                const float *hit = rig.output + (NORMS[k / 4].pools ? 1 : at);
                CHECK(isnan(hit[0]) && isfinite(hit[-1]) && isfinite(hit[1]));
                rig_close(&rig);
            }
}
