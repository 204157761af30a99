#include "core/shapes.h"

#include <math.h>
#include <stdio.h>

#include "core/numbers/random.h"
#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"

const char *const tc_shape_names[] = {"spheres", "gaussian", "sphere", "torus", "circle", NULL};

/* SPHERES: each small sphere has a twentieth of the points, and the large one has the rest. */
enum { SMALL_SPHERES = 10, SHARES = 20, LARGE_RADIUS_RATIO = 5 };

enum { BLOCK_NUMBERS = 1 << 16 };

typedef struct {
    const tc_sample_options *options;
    uint64_t seed;
    tc_array *points, centres;
    size_t block_rows;
} sampler;

tc_sample_options tc_sample_defaults(tc_shape_kind kind)
{
    const tc_sample_options defaults[] = {[TC_SHAPE_SPHERES] = {kind, 10000, 101, 5, 0, 0},
                                          [TC_SHAPE_GAUSSIAN] = {kind, 1000, 2, 1, 0, 0},
                                          [TC_SHAPE_SPHERE] = {kind, 1000, 3, 1, 0, 0},
                                          [TC_SHAPE_TORUS] = {kind, 1000, 3, 2, 1, 0},
                                          [TC_SHAPE_CIRCLE] = {kind, 1000, 2, 1, 0, 0}};
    return defaults[kind];
}

static void add_gaussian(double *point, size_t count, double deviation, tc_random *random)
{
    for (size_t k = 0; k < count; k++)
        point[k] += deviation * tc_random_normal(random);
}

static void draw_on_sphere(double *point, size_t count, double radius, tc_random *random)
{
    double square = 0;
    while (square == 0) {
        for (size_t k = 0; k < count; k++) {
            point[k] = tc_random_normal(random);
            square += point[k] * point[k];
        }
    }
    double length = sqrt(square);
    for (size_t k = 0; k < count; k++)
        point[k] = point[k] / length * radius;
}

/* Area is proportional to the distance from the axis, so a place on the tube is kept with that
 * probability. */
static void draw_on_torus(double *point, double radius, double tube, tc_random *random)
{
    double across[2] = {0};
    do
        draw_on_sphere(across, 2, tube, random);
    while (tc_random_uniform(random) * (radius + tube) > radius + across[0]);
    draw_on_sphere(point, 2, radius + across[0], random);
    point[2] = across[1];
}

static uint32_t sphere_of(size_t row, size_t count)
{
    size_t sphere = row / (count / SHARES);
    return sphere < SMALL_SPHERES ? (uint32_t)sphere : SMALL_SPHERES;
}

static void draw_point(const sampler *self, size_t row)
{
    const tc_sample_options *options = self->options;
    double *point = tc_array_row(self->points, row), radius = options->radius;
    size_t count = options->coordinates;
    tc_random random = tc_random_stream(self->seed, row + 1);
    if (options->kind == TC_SHAPE_GAUSSIAN) {
        add_gaussian(point, count, radius, &random);
    } else if (options->kind == TC_SHAPE_TORUS) {
        draw_on_torus(point, radius, options->tube, &random);
    } else if (options->kind != TC_SHAPE_SPHERES) {
        draw_on_sphere(point, options->kind == TC_SHAPE_CIRCLE ? 2 : count, radius, &random);
    } else {
        uint32_t sphere = sphere_of(row, options->count);
        bool small = sphere < SMALL_SPHERES;
        draw_on_sphere(point, count, small ? radius : LARGE_RADIUS_RATIO * radius, &random);
        for (size_t k = 0; small && k < count; k++)
            point[k] += tc_array_row(&self->centres, sphere)[k];
    }
    if (options->noise > 0)
        add_gaussian(point, count, options->noise, &random);
}

static tc_status draw_block(size_t index, void *data, tc_context *worker)
{
    (void)worker;
    const sampler *self = data;
    size_t first = index * self->block_rows;
    for (size_t row = first; row < first + self->block_rows && row < self->points->rows; row++)
        draw_point(self, row);
    return TC_OK;
}

static tc_status label_spheres(tc_labels *labels, size_t count, tc_context *context)
{
    *labels = (tc_labels){.count = count,
                          .classes = tc_allocate(count, sizeof(uint32_t), context),
                          .names = tc_allocate(SMALL_SPHERES + 1, sizeof(char *), context)};
    if (!labels->classes || !labels->names)
        return TC_NO_MEMORY;
    for (size_t row = 0; row < count; row++)
        labels->classes[row] = sphere_of(row, count);
    for (; labels->class_count <= SMALL_SPHERES; labels->class_count++)
        if (asprintf(&labels->names[labels->class_count], "%zu", labels->class_count) < 0)
            return tc_fail(context, TC_NO_MEMORY, "out of memory");
    return TC_OK;
}

static tc_status check_options(const tc_sample_options *options, tc_context *context)
{
    tc_shape_kind kind = options->kind;
    size_t least_count = kind == TC_SHAPE_SPHERES ? SHARES : 1;
    size_t least_coordinates = kind == TC_SHAPE_TORUS ? 3 : kind == TC_SHAPE_CIRCLE ? 2 : 1;
    if (options->count < least_count)
        return tc_fail(context, TC_BAD_INPUT, "this shape needs at least %zu points", least_count);
    if (options->coordinates < least_coordinates)
        return tc_fail(context, TC_BAD_INPUT, "this shape needs at least %zu coordinates",
                       least_coordinates);
    if (options->count > TC_MAX_SAMPLE_NUMBERS / options->coordinates)
        return tc_fail(context, TC_LIMIT, "the sample is past the limit of %d numbers",
                       TC_MAX_SAMPLE_NUMBERS);
    if (kind == TC_SHAPE_TORUS && options->tube > options->radius)
        return tc_fail(context, TC_BAD_INPUT, "the tube's radius, %g, exceeds the ring's, %g",
                       options->tube, options->radius);
    return TC_OK;
}

static tc_status sample(sampler *self, tc_labels *labels, tc_context *context)
{
    size_t count = self->options->count, coordinates = self->options->coordinates;
    TC_TRY(tc_array_init(self->points, count, coordinates, context));
    if (self->options->kind == TC_SHAPE_SPHERES) {
        double variance = 10 / sqrt((double)coordinates);
        tc_random random = tc_random_stream(self->seed, 0);
        TC_TRY(tc_array_init(&self->centres, SMALL_SPHERES, coordinates, context));
        add_gaussian(self->centres.values, SMALL_SPHERES * coordinates, sqrt(variance), &random);
        if (labels)
            TC_TRY(label_spheres(labels, count, context));
    }
    self->block_rows = BLOCK_NUMBERS / coordinates + 1;
    return tc_parallel_for((count - 1) / self->block_rows + 1, draw_block, self, "sampling",
                           context);
}

tc_status tc_sample_shape(tc_array *points, tc_labels *labels, const tc_sample_options *options,
                          uint64_t seed, tc_context *context)
{
    TC_TRY(check_options(options, context));
    sampler self = {.options = options, .seed = seed, .points = points};
    tc_status status = sample(&self, labels, context);
    tc_array_clear(&self.centres);
    if (status != TC_OK)
        tc_array_clear(points);
    if (status != TC_OK && labels)
        tc_labels_clear(labels);
    return status;
}
