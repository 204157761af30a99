#include "trainer/data/batches.h"

#include "core/runtime/memory.h"
#include "trainer/data/augment.h"
#include "trainer/data/draws.h"

struct tc_batcher {
    tc_batch_options options;
    tc_part training;
    const tc_scaling *scaling;
    tc_isa isa;
    size_t batches_per_epoch;

    /* These hold indices into the part. */
    uint32_t *order; /* shuffled for the epoch, if epochs_begun is not 0 */
    uint64_t epochs_begun;
    uint32_t *by_class;
    size_t *class_starts;

    uint32_t
        *slots; /* for each index, 1 + its place among the batch's samples; 0 between batches */
    uint32_t *members, *rows, *picks, *classes;
    void *cropped;
    float *room, *samples; /* the second is the first, aligned */
};

static size_t run_length(const tc_batch_options *options)
{
    return options->sub_batch > 1 ? options->sub_batch : 1;
}

static bool augments(const tc_batch_options *options)
{
    return options->crop_padding > 0 || options->flip;
}

size_t tc_batches_per_epoch(size_t training_count, const tc_batch_options *options)
{
    size_t anchors = options->size / run_length(options);
    return anchors ? training_count / anchors : 0;
}

tc_status tc_check_batch_options(const tc_part *training, const tc_batch_options *options,
                                 tc_context *context)
{
    const tc_samples *samples = training->samples;
    size_t run = run_length(options), floats;
    if (options->size == 0 || options->size % run != 0)
        return tc_fail(context, TC_BAD_INPUT, "a batch of %zu is no whole number of %s of %zu",
                       options->size, run > 1 ? "sub-batches" : "runs", run);
    if (__builtin_mul_overflow(options->size, tc_extent_floats(samples->extent), &floats) ||
        floats > TC_MAX_INPUT_NUMBERS)
        return tc_fail(context, TC_LIMIT, "a batch is past the limit of %d numbers",
                       TC_MAX_INPUT_NUMBERS);
    if (training->count == 0)
        return TC_OK;
    if (tc_batches_per_epoch(training->count, options) == 0)
        return tc_fail(context, TC_BAD_INPUT,
                       "a batch takes %zu %s, but there are only %zu training samples; choose a "
                       "smaller --batch",
                       options->size / run, run > 1 ? "anchors" : "samples", training->count);
    if ((run > 1 || options->classes) && samples->labels.count == 0)
        return tc_fail(context, TC_BAD_INPUT, "these batches need labels");
    if (augments(options) && samples->extent.height * samples->extent.width == 1)
        return tc_fail(context, TC_BAD_INPUT,
                       "only a classifier's images can be cropped or flipped; a table of images "
                       "needs --shape");
    if (options->crop_padding >= samples->extent.height ||
        options->crop_padding >= samples->extent.width)
        return tc_fail(context, TC_BAD_INPUT, "a padding of %zu is too much for images of %zux%zu",
                       options->crop_padding, samples->extent.height, samples->extent.width);
    return TC_OK;
}

/* A counting sort. Class c ends up from class_starts[c] to class_starts[c + 1]. */
static void group_by_class(tc_batcher *self)
{
    const tc_part *part = &self->training;
    for (size_t i = 0; i < part->count; i++)
        self->class_starts[tc_part_class(part, i)]++;
    for (size_t c = 0; c < part->samples->labels.class_count; c++)
        self->class_starts[c + 1] += self->class_starts[c];
    for (size_t i = part->count; i-- > 0;)
        self->by_class[--self->class_starts[tc_part_class(part, i)]] = (uint32_t)i;
}

static tc_status allocate(tc_batcher *self, tc_context *context)
{
    const tc_samples *samples = self->training.samples;
    size_t count = self->training.count, size = self->options.size;
    size_t floats = size * tc_extent_floats(samples->extent);
    self->order = tc_allocate(3 * count + 4 * size, sizeof *self->order, context);
    self->class_starts = tc_allocate(samples->labels.class_count + 1, sizeof(size_t), context);
    self->cropped = tc_allocate(tc_sample_bytes(samples), 1, context);
    self->room = tc_allocate(TC_LINE_FLOATS + floats + TC_SLACK_FLOATS, sizeof(float), context);
    if (!self->order || !self->class_starts || !self->cropped || !self->room)
        return TC_NO_MEMORY;
    self->by_class = self->order + count;
    self->slots = self->by_class + count;
    self->members = self->slots + count;
    self->rows = self->members + size;
    self->picks = self->rows + size;
    self->classes = self->picks + size;
    self->samples = self->room + -((uintptr_t)self->room / sizeof(float)) % TC_LINE_FLOATS;
    return TC_OK;
}

tc_status tc_batcher_create(tc_batcher **batcher, const tc_part *training,
                            const tc_scaling *scaling, const tc_batch_options *options,
                            tc_context *context)
{
    *batcher = NULL;
    TC_TRY(tc_check_batch_options(training, options, context));
    tc_batcher *self = tc_allocate(1, sizeof *self, context);
    if (!self)
        return TC_NO_MEMORY;
    *self = (tc_batcher){*options, *training, scaling, context->isa,
                         .batches_per_epoch = tc_batches_per_epoch(training->count, options)};
    tc_status status = allocate(self, context);
    if (status != TC_OK) {
        tc_batcher_free(self);
        return status;
    }
    if (options->sub_batch > 1)
        group_by_class(self);
    *batcher = self;
    return TC_OK;
}

void tc_batcher_free(tc_batcher *batcher)
{
    if (!batcher)
        return;
    free(batcher->order);
    free(batcher->class_starts);
    free(batcher->cropped);
    free(batcher->room);
    free(batcher);
}

static void draw_members(tc_batcher *self, uint64_t step, tc_random *random)
{
    size_t count = self->training.count, run = run_length(&self->options);
    size_t anchors = self->options.size / run;
    size_t batches = self->batches_per_epoch;
    uint64_t epoch = step / batches;
    if (self->epochs_begun != epoch + 1) {
        for (uint32_t i = 0; i < count; i++)
            self->order[i] = i;
        tc_shuffle_rows(self->order, count,
                        tc_draw_stream(self->options.seed, TC_DRAW_EPOCH, epoch));
        self->epochs_begun = epoch + 1;
    }
    const uint32_t *next = self->order + step % batches * anchors;
    for (size_t i = 0; i < anchors; i++) {
        uint32_t *members = self->members + i * run;
        members[0] = next[i];
        for (size_t k = 1; k < run; k++) {
            const size_t *starts = self->class_starts + tc_part_class(&self->training, next[i]);
            members[k] = self->by_class[starts[0] + tc_random_below(random, starts[1] - starts[0])];
        }
    }
}

/* Leaves each member once, in the order of first appearance, and returns their number. */
static size_t merge_repeats(tc_batcher *self)
{
    uint32_t count = 0;
    for (size_t i = 0; i < self->options.size; i++) {
        uint32_t member = self->members[i];
        if (!self->slots[member]) {
            self->members[count] = member;
            self->slots[member] = ++count;
        }
        self->picks[i] = self->slots[member] - 1;
    }
    for (size_t i = 0; i < count; i++)
        self->slots[self->members[i]] = 0;
    return count;
}

static ptrdiff_t draw_shift(size_t padding, tc_random *random)
{
    return (ptrdiff_t)tc_random_below(random, 2 * padding + 1) - (ptrdiff_t)padding;
}

static void scale_augmented(tc_batcher *self, const tc_part *drawn, tc_random *random)
{
    const tc_samples *samples = drawn->samples;
    tc_samples cropped = {1, samples->extent, .storage = samples->storage, .values = self->cropped};
    tc_part one = tc_all_samples(&cropped);
    for (size_t i = 0; i < drawn->count; i++) {
        tc_crop crop = {.down = draw_shift(self->options.crop_padding, random)};
        crop.right = draw_shift(self->options.crop_padding, random);
        crop.flip = self->options.flip && tc_random_below(random, 2);
        tc_crop_image(self->cropped, tc_part_sample(drawn, i), samples, crop);
        tc_scale_samples(self->samples + i * tc_extent_floats(samples->extent), &one, 0, 1,
                         self->scaling, self->isa);
    }
}

/* All but the values. */
static tc_model_batch describe(tc_batcher *self, const tc_part *part, size_t first, size_t count)
{
    bool has_classes = self->options.classes && part->samples->labels.count > 0;
    for (size_t i = 0; has_classes && i < count; i++)
        self->classes[i] = tc_part_class(part, first + i);
    return (tc_model_batch){.samples = self->samples,
                            .sample_count = count,
                            .count = count,
                            .classes = has_classes ? self->classes : NULL};
}

tc_model_batch tc_training_batch(tc_batcher *batcher, uint64_t step)
{
    const tc_batch_options *options = &batcher->options;
    tc_random random = tc_draw_stream(options->seed, TC_DRAW_STEP, step);
    uint64_t noise = tc_random_bits(&random);
    draw_members(batcher, step, &random);
    bool merges = options->picks && options->sub_batch > 1 && !augments(options);
    tc_part drawn = {batcher->training.samples, merges ? merge_repeats(batcher) : options->size,
                     batcher->rows};
    for (size_t i = 0; i < drawn.count; i++)
        drawn.rows[i] = (uint32_t)tc_part_row(&batcher->training, batcher->members[i]);
    if (augments(options))
        scale_augmented(batcher, &drawn, &random);
    else
        tc_scale_samples(batcher->samples, &drawn, 0, drawn.count, batcher->scaling, batcher->isa);

    tc_model_batch batch = describe(batcher, &drawn, 0, drawn.count);
    batch.count = options->size;
    batch.picks = merges ? batcher->picks : NULL;
    batch.noise = noise;
    return batch;
}

tc_model_batch tc_plain_batch(tc_batcher *batcher, const tc_part *part, size_t first)
{
    size_t left = part->count - first;
    size_t count = left < batcher->options.size ? left : batcher->options.size;
    tc_scale_samples(batcher->samples, part, first, count, batcher->scaling, batcher->isa);
    return describe(batcher, part, first, count);
}
