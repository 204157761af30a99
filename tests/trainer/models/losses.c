/* Each loss on plain arrays: worked cases, brute force and finite differences. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/metric/edges.h"
#include "tests/harness.h"
#include "trainer/losses/batch_tree.h"
#include "trainer/losses/fit.h"
#include "trainer/losses/penalty.h"

enum { MOST_ROWS = 24, MOST_COLUMNS = 40, MOST_ITEMS = MOST_ROWS * MOST_COLUMNS };

static tc_engine nth_engine(size_t index)
{
    return (tc_engine){(tc_isa)(index % (tc_best_isa() + 1)), 1, .naive = index % 5 == 4};
}

static void measure(tc_penalty_output *output, const tc_penalty_kind *kind,
                    const tc_penalty_input *input, tc_engine engine)
{
    size_t bytes;
    REQUIRE(kind->plan(&bytes, input, test_context()) == TC_OK);
    void *scratch = malloc(bytes);
    REQUIRE(scratch);
    memset(scratch, 0xFF, bytes);
    kind->measure(output, input, scratch, &engine);
    free(scratch);
}

TEST(the_signature_loss_of_three_points_is_as_worked_by_hand)
{
    const float inputs[] = {0, 1, 3}, codes[] = {0, 2, 3};
    tc_edge edges[6];
    tc_penalty_output output = {.edges = edges};
    tc_penalty_input input = {{codes, 3, 1}, {inputs, 3, 1}, .code_scale = 1};
    measure(&output, &tc_signature_penalty, &input, nth_engine(0));
    CHECK(fabs(output.value - 52.0 / 27) < 1e-15);
    const tc_edge trees[] = {{0, 1, 1}, {1, 2, 2}, {0, 1, 2}, {1, 2, 1}};
    REQUIRE(output.edge_count == 4);
    for (size_t k = 0; k < 4; k++)
        CHECK(!tc_edge_precedes(edges[k], trees[k]) && !tc_edge_precedes(trees[k], edges[k]));
}

TEST(equal_points_give_every_edge_and_no_gradient)
{
    const float points[8] = {0};
    float gradient[8] = {0};
    tc_edge edges[8];
    tc_penalty_input input = {{points, 4, 2}, {points, 4, 2}, .code_scale = 1, 2, .beta = 0.5};
    tc_penalty_output output = {1, gradient, .edges = edges};
    measure(&output, &tc_signature_penalty, &input, nth_engine(0));
    CHECK(output.edge_count == 6 && output.value == 0 && output.scale_gradient == 0);
    measure(&output, &tc_connectivity_penalty, &input, nth_engine(0));
    CHECK(output.edge_count == 2 && output.value == 0.5);
    CHECK(edges[1].from == 2 && edges[1].to == 3);
    for (size_t k = 0; k < TC_COUNT(gradient); k++)
        CHECK(gradient[k] == 0);
}

#define ADDRESS_OF(name) &tc_##name##_penalty,
static const tc_penalty_kind *const penalties[] = {TC_PENALTIES(ADDRESS_OF) NULL};

TEST(a_code_that_is_not_finite_shows_in_every_penalty)
{
    const float inputs[] = {0, 1, 3, 7}, bad[] = {NAN, INFINITY};
    const uint32_t classes[4] = {0};
    for (size_t k = 0; penalties[k / 8]; k++) {
        float codes[] = {0, 1, 2, 3, 4, 5, 6, 7}, gradient[8] = {0};
        codes[k % 4 * 2] = bad[k / 4 % 2];
        tc_edge edges[8];
        tc_penalty_input input = {{codes, 4, 2}, {inputs, 4, 1}, 0, 1, 2, 0.5, classes};
        tc_penalty_output output = {1, gradient, .edges = edges};
        measure(&output, penalties[k / 8], &input, nth_engine(k));
        CHECK(!isfinite(output.value));
    }
}

static double square_between(tc_rows points, size_t i, size_t j)
{
    double sum = 0;
    for (size_t k = 0; k < points.columns; k++)
        sum += pow(tc_nth_row(points, i)[k] - tc_nth_row(points, j)[k], 2);
    return sum;
}

/* An edge is in the tree if it precedes all others that leave its side of the tree. */
static void check_tree(const tc_edge *tree, tc_batch_distances distances, size_t count)
{
    bool reached[MOST_ROWS * 2] = {true};
    for (const tc_edge *edge = tree; edge < tree + count - 1; edge++) {
        tc_edge first = {.length = INFINITY};
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; reached[i] && j < count; j++) {
                tc_edge next = tc_edge_between(i, j, distances.squares[i * distances.stride + j]);
                first = !reached[j] && tc_edge_precedes(next, first) ? next : first;
            }
        CHECK(edge->from == first.from && edge->to == first.to);
        CHECK(edge->length == sqrt(first.length));
        reached[first.from] = reached[first.to] = true;
    }
}

/* Small whole numbers far from zero: every distance is exact, many are equal, and products of the
 * coordinates would cancel. */
TEST(batch_distances_are_exact_and_ties_go_to_the_lowest_pair)
{
    const size_t widths[] = {1, 2, 8, 9, 16, 33, 101, 1024, 1025, 2100};
    for (size_t index = 0; index < test_cases(60); index++) {
        tc_random random = test_random(index);
        size_t columns = widths[index % TC_COUNT(widths)];
        size_t count = 1 + tc_random_below(&random, columns > 200 ? MOST_ROWS : 2 * MOST_ROWS);
        float *values = malloc(count * columns * sizeof *values);
        double *room = malloc(tc_batch_distance_room(count) * sizeof *room);
        REQUIRE(values && room);
        for (size_t k = 0; k < count * columns; k++)
            values[k] = (float)(4096 + tc_random_below(&random, 3));
        tc_rows points = {values, count, columns};
        tc_engine engine = nth_engine(index);
        engine.threads = 1 + (int)(index % 4);
        tc_batch_distances distances = tc_measure_batch(room, points, &engine);
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < count; j++)
                CHECK(room[i * distances.stride + j] == square_between(points, i, j));
        tc_edge tree[2 * MOST_ROWS];
        CHECK(tc_batch_tree(tree, distances, count, engine.isa));
        check_tree(tree, distances, count);
        free(values);
        free(room);
    }
}

/* A random case. The last of every four rows repeats the second, in the direction too: a loss has
 * a kink where copies part. */
typedef struct {
    size_t count, columns;
    float values[MOST_ITEMS], direction[MOST_ITEMS], targets[MOST_ITEMS];
    uint32_t classes[MOST_ROWS];
    const tc_penalty_kind *penalty;
    tc_engine engine;
} trial;

static trial draw_trial(size_t index)
{
    tc_random random = test_random(index);
    trial self = {4 + 4 * tc_random_below(&random, MOST_ROWS / 4),
                  2 + 2 * tc_random_below(&random, MOST_COLUMNS / 2), .engine = nth_engine(index)};
    float *arrays[] = {self.values, self.direction, self.targets};
    for (size_t a = 0; a < TC_COUNT(arrays); a++)
        for (size_t k = 0; k < self.count * self.columns; k++)
            arrays[a][k] = k / self.columns % 4 == 3 ? arrays[a][k - 2 * self.columns]
                                                     : (float)tc_random_normal(&random);
    for (size_t i = 0; i < self.count; i++)
        self.classes[i] = (uint32_t)tc_random_below(&random, 2);
    return self;
}

/* The loss, its slope along the direction by its own gradient, and a hash of its choices. */
typedef struct {
    double value, slope, choices;
} reading;

/* Sets the gradient, which starts as zeros. Any other variable is moved by `step` as well. */
typedef reading loss_reader(float *gradient, tc_rows moved, double step, const trial *self);

static reading read_at(double step, loss_reader *reader, const trial *self, double *steepness)
{
    float moved[MOST_ITEMS], gradient[MOST_ITEMS] = {0};
    size_t items = self->count * self->columns;
    for (size_t k = 0; k < items; k++)
        moved[k] = (float)(self->values[k] + step * self->direction[k]);
    reading found = reader(gradient, (tc_rows){moved, self->count, self->columns}, step, self);
    *steepness = fabs(found.slope);
    for (size_t k = 0; k < items; k++) {
        found.slope += (double)gradient[k] * self->direction[k];
        *steepness = hypot(*steepness, gradient[k]);
    }
    return found;
}

static void check_slopes(loss_reader *reader, const tc_penalty_kind *penalty)
{
    const double step = 0x1p-9;
    size_t cases = test_cases(40), smooth = 0;
    for (size_t index = 0; index < cases; index++) {
        trial self = draw_trial(index);
        self.penalty = penalty;
        double steepness;
        reading here = read_at(0, reader, &self, &steepness);
        /* The second difference has twice the step, which tells how good the first is. */
        double differences[2], changes = 0, ignored;
        for (int k = 0; k < 2; k++) {
            reading below = read_at(-(k + 1) * step, reader, &self, &ignored);
            reading above = read_at((k + 1) * step, reader, &self, &ignored);
            differences[k] = (above.value - below.value) / (2 * (k + 1) * step);
            changes += fabs(below.choices - here.choices) + fabs(above.choices - here.choices);
        }
        if (changes > 1e-9)
            continue;
        smooth++;
        test_describe("slope %g, difference %g, of %g", here.slope, differences[0], here.value);
        CHECK(fabs(here.slope - differences[0]) <=
              3e-4 * steepness + 3e-7 * here.value / step + fabs(differences[1] - differences[0]));
    }
    CHECK(smooth > cases / 3);
}

static reading read_penalty(float *gradient, tc_rows moved, double step, const trial *self)
{
    tc_rows inputs = {self->targets, self->count, self->columns};
    tc_penalty_input input = {moved,
                              inputs,
                              .input_scale = self->classes[0] ? 3 : 0,
                              .code_scale = 1.5 + step,
                              .sub_batch = 4,
                              .beta = sqrt(2.0 * (double)self->columns),
                              .classes = self->classes};
    tc_edge edges[2 * MOST_ROWS];
    tc_penalty_output output = {0.3, .edges = edges};
    output.code_gradient = gradient;
    measure(&output, self->penalty, &input, self->engine);
    reading found = {output.weight * output.value, .slope = output.scale_gradient};
    for (const tc_edge *edge = edges; edge < edges + output.edge_count; edge++)
        found.choices += sin(edge->from * MOST_ROWS + edge->to + (edge->length > input.beta) * 0.5);
    return found;
}

TEST(penalties_have_the_gradients_of_their_values)
{
    for (size_t k = 0; penalties[k]; k++)
        check_slopes(read_penalty, penalties[k]);
}

static reading read_squared_error(float *gradient, tc_rows moved, double step, const trial *self)
{
    (void)step;
    tc_rows targets = {self->targets, moved.count, moved.columns};
    return (reading){.value = TC_SELECT_KERNEL(tc_squared_error,
                                               self->engine.isa)(gradient, moved.values, targets)
                                  .loss};
}

static reading read_likelihood(float *gradient, tc_rows moved, double step, const trial *self)
{
    (void)step;
    tc_rows targets = {self->targets, moved.count, moved.columns / 2};
    return (reading){.value = TC_SELECT_KERNEL(tc_gaussian_likelihood,
                                               self->engine.isa)(gradient, moved.values, targets)
                                  .loss};
}

static reading read_cross_entropy(float *gradient, tc_rows moved, double step, const trial *self)
{
    (void)step;
    float copies[MOST_ROWS];
    for (size_t i = 0; i < moved.count; i++)
        copies[i] = (float)(i % 3);
    return (reading){.value = tc_cross_entropy(gradient, moved, self->classes, copies).loss};
}

/* With the squared error of the sampled codes as the other loss. */
static reading read_divergence(float *gradient, tc_rows moved, double step, const trial *self)
{
    float codes[MOST_ITEMS], draws[MOST_ITEMS], code_gradient[MOST_ITEMS];
    tc_random random = tc_random_stream(0, moved.count);
    tc_sample_codes(codes, draws, moved, &random);
    reading found = read_squared_error(
        code_gradient, (tc_rows){codes, moved.count, moved.columns / 2}, step, self);
    found.value += tc_code_divergence(gradient, moved, draws, code_gradient, 3);
    return found;
}

TEST(fits_have_the_gradients_of_their_values)
{
    loss_reader *readers[] = {read_squared_error, read_likelihood, read_cross_entropy,
                              read_divergence};
    for (size_t k = 0; k < TC_COUNT(readers); k++)
        check_slopes(readers[k], NULL);
}

TEST(extreme_logits_and_variances_keep_losses_finite)
{
    const float logits[] = {1e30F, -1e30F}, gaussians[] = {1, 1, -500, 500}, zeros[2] = {0};
    float gradient[4];
    tc_fit fit = tc_cross_entropy(gradient, (tc_rows){logits, 1, 2}, (uint32_t[]){1}, NULL);
    CHECK(fit.loss == 2.0 * logits[0] && fit.error == 1 && gradient[0] == 1 && gradient[1] == -1);

    double large = exp(TC_MOST_LOG_VARIANCE);
    for (tc_isa isa = 0; isa <= tc_best_isa(); isa++) {
        fit = TC_SELECT_KERNEL(tc_gaussian_likelihood, isa)(gradient, gaussians,
                                                            (tc_rows){zeros, 1, 2});
        CHECK(fabs(4 * fit.loss / large - 1) < 1e-6 && gradient[2] == 0 && gradient[3] == 0);
    }
    double divergence = tc_code_divergence(gradient, (tc_rows){gaussians, 1, 4}, zeros, zeros, 1);
    CHECK(fabs(2 * divergence / large - 1) < 1e-6 && gradient[2] == 0 && gradient[3] == 0);
}
