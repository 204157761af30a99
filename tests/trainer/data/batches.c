#include "trainer/data/batches.h"

#include <stdlib.h>

#include "tests/trainer/data/fixtures.h"

enum { ROWS = 46, PART = ROWS / 2, SIZE = 12, MOST_VALUES = 5 * 6 * 3 };

/* The part is the odd rows. Scaling takes 1000 from each value. */
typedef struct {
    tc_samples samples;
    uint32_t rows[PART];
    tc_part part;
    tc_scaling scaling;
} fixture;

static void set_up(fixture *self, tc_extent extent, tc_storage storage)
{
    tc_random random = test_random(0);
    *self = (fixture){.samples = random_samples(ROWS, extent, storage, 4, &random)};
    for (uint32_t i = 0; i < PART; i++)
        self->rows[i] = 2 * i + 1;
    self->part = (tc_part){&self->samples, PART, self->rows};
    REQUIRE(tc_scaling_set(&self->scaling, (double[]){1000, 1000, 1000}, (double[]){1, 1, 1},
                           extent.channels, test_context()) == TC_OK);
}

/* Each sample is the number of its row. */
static void set_up_numbered(fixture *self)
{
    set_up(self, (tc_extent){1, 1, 1}, TC_STORED_BYTES);
    for (size_t row = 0; row < ROWS; row++)
        ((uint8_t *)self->samples.values)[row] = (uint8_t)row;
}

static void tear_down(fixture *self)
{
    tc_samples_clear(&self->samples);
    tc_scaling_clear(&self->scaling);
}

static tc_status create(tc_batcher **batcher, const fixture *self, tc_batch_options options)
{
    return tc_batcher_create(batcher, &self->part, &self->scaling, &options, test_context());
}

static tc_batcher *batcher_of(const fixture *self, tc_batch_options options)
{
    tc_batcher *batcher;
    REQUIRE(create(&batcher, self, options) == TC_OK);
    return batcher;
}

static size_t row_of(const tc_model_batch *batch, size_t member)
{
    return (size_t)(batch->samples[batch->picks ? batch->picks[member] : member] + 1000);
}

TEST(an_epoch_takes_each_sample_once_and_drops_the_rest)
{
    fixture data;
    set_up_numbered(&data);
    for (size_t run = 1; run <= 3; run += 2) {
        tc_batch_options options = {.size = 5 * run, .sub_batch = run};
        tc_batcher *batcher = batcher_of(&data, options);
        CHECK(tc_batches_per_epoch(PART, &options) == 4);
        size_t last_epoch[ROWS] = {0}, times[ROWS] = {0};
        for (size_t step = 0; step < 4 * (size_t)200; step++) {
            tc_model_batch batch = tc_training_batch(batcher, step);
            REQUIRE(batch.count == options.size && !batch.picks && !batch.classes);
            for (size_t i = 0; i < batch.count; i += run) {
                size_t row = row_of(&batch, i);
                CHECK(last_epoch[row] != 1 + step / 4);
                last_epoch[row] = 1 + step / 4;
                times[row]++;
            }
        }
        for (size_t row = 0; row < ROWS; row++)
            CHECK(row % 2 ? 150 < times[row] && times[row] < 195 : times[row] == 0);
        tc_batcher_free(batcher);
    }
    tear_down(&data);
}

TEST(sub_batches_draw_from_the_anchors_class_and_picks_change_nothing)
{
    fixture data;
    set_up_numbered(&data);
    const uint32_t *classes = data.samples.labels.classes;
    tc_batcher *plain = batcher_of(&data, (tc_batch_options){1, SIZE, 4, .classes = true});
    tc_batcher *picking = batcher_of(&data, (tc_batch_options){1, SIZE, 4, true, .picks = true});
    bool drawn[ROWS] = {0};
    for (size_t step = 0; step < 100; step++) {
        tc_model_batch all = tc_training_batch(plain, step);
        tc_model_batch few = tc_training_batch(picking, step);
        REQUIRE(few.picks && few.count == SIZE && all.sample_count == SIZE);
        bool seen[ROWS] = {0};
        size_t distinct = 0;
        for (size_t i = 0; i < SIZE; i++) {
            size_t row = row_of(&all, i);
            CHECK(row_of(&few, i) == row && classes[row] == classes[row_of(&all, i / 4 * 4)]);
            CHECK(all.classes[i] == classes[row] && few.classes[few.picks[i]] == classes[row]);
            distinct += !seen[row];
            seen[row] = true;
            drawn[row] |= i % 4 > 0;
        }
        CHECK(few.sample_count == distinct);
    }
    for (size_t row = 0; row < ROWS; row++)
        CHECK(drawn[row] == row % 2);
    tc_batcher_free(plain);
    tc_batcher_free(picking);
    tear_down(&data);
}

TEST(a_batch_depends_on_the_seed_and_the_step_alone)
{
    fixture data;
    set_up(&data, (tc_extent){5, 6, 3}, TC_STORED_BYTES);
    tc_batch_options options = {4, SIZE, 3, true, true, 2, true};
    tc_batcher *running = batcher_of(&data, options);
    uint64_t noise = 0;
    for (uint64_t step = 0; step < 12; step++) {
        tc_plain_batch(running, &data.part, step);
        tc_model_batch batch = tc_training_batch(running, step);
        CHECK(!batch.picks && batch.noise != noise);
        noise = batch.noise;
        for (options.seed = 4; options.seed <= 5; options.seed++) {
            tc_batcher *resumed = batcher_of(&data, options);
            tc_model_batch again = tc_training_batch(resumed, step);
            bool same = memcmp((const char *)again.samples, (const char *)batch.samples,
                               sizeof(float[SIZE][MOST_VALUES])) == 0;
            CHECK(same == (options.seed == 4) && same == (again.noise == noise));
            tc_batcher_free(resumed);
        }
    }
    tc_batcher_free(running);
    tear_down(&data);
}

static bool is_crop(const float *crop, const float *image, tc_extent extent, int down, int right,
                    bool flip)
{
    int height = (int)extent.height, width = (int)extent.width, channels = (int)extent.channels;
    for (int k = 0; k < height * width * channels; k++) {
        int x = k / channels % width, y = k / channels / width + down;
        x = (flip ? width - 1 - x : x) + right;
        bool inside = 0 <= y && y < height && 0 <= x && x < width;
        if (crop[k] != (inside ? image[(y * width + x) * channels + k % channels] : -1000))
            return false;
    }
    return true;
}

TEST(every_crop_and_flip_turns_up_with_zeros_before_scaling)
{
    enum { SHIFTS = 5, CHOICES = 2 * SHIFTS * SHIFTS };
    for (size_t kind = 0; kind < 6; kind++) {
        fixture data;
        tc_extent extent = {5, 6, kind % 2 ? 3 : 1};
        set_up(&data, extent, (tc_storage)(kind / 2));
        tc_batcher *plain = batcher_of(&data, (tc_batch_options){.size = SIZE});
        tc_batcher *cropping =
            batcher_of(&data, (tc_batch_options){.size = SIZE, .crop_padding = 2, .flip = true});
        size_t times[CHOICES] = {0}, size = tc_extent_floats(extent), found = 0, steps = 50;
        for (size_t step = 0; step < steps; step++) {
            const float *images = tc_training_batch(plain, step).samples;
            const float *crops = tc_training_batch(cropping, step).samples;
            for (size_t at = 0; at < SIZE * size; at += size)
                for (int choice = 0; choice < CHOICES; choice++)
                    times[choice] +=
                        is_crop(crops + at, images + at, extent, choice / 2 % SHIFTS - 2,
                                choice / 2 / SHIFTS - 2, choice % 2);
        }
        for (int choice = 0; choice < CHOICES; found += times[choice++])
            CHECK(times[choice] > 0);
        CHECK(found == steps * SIZE);
        tc_batcher_free(plain);
        tc_batcher_free(cropping);
        tear_down(&data);
    }
}

TEST(plain_batches_go_through_any_part_in_order)
{
    fixture data;
    set_up_numbered(&data);
    data.part.count = 0;
    tc_batcher *batcher = batcher_of(&data, (tc_batch_options){.size = SIZE, .classes = true});
    tc_part all = tc_all_samples(&data.samples);
    size_t row = 0;
    for (size_t first = 0; first < ROWS; first += SIZE) {
        tc_model_batch batch = tc_plain_batch(batcher, &all, first);
        for (size_t i = 0; i < batch.count; i++, row++)
            CHECK(row_of(&batch, i) == row && batch.classes[i] == tc_part_class(&all, row));
    }
    CHECK(row == ROWS);
    tc_batcher_free(batcher);
    tear_down(&data);
}

TEST(impossible_batches_are_refused)
{
    fixture data;
    tc_batcher *batcher;
    set_up_numbered(&data);
    CHECK(refused_with(create(&batcher, &data, (tc_batch_options){.size = PART + 1}), "only 23"));
    CHECK(refused_with(create(&batcher, &data, (tc_batch_options){.size = 9, .sub_batch = 4}),
                       "sub-batches of 4"));
    CHECK(refused_with(create(&batcher, &data, (tc_batch_options){.size = 2, .flip = true}),
                       "--shape"));
    tear_down(&data);
    set_up(&data, (tc_extent){5, 6, 1}, TC_STORED_BYTES);
    CHECK(refused_with(create(&batcher, &data, (tc_batch_options){.size = 2, .crop_padding = 5}),
                       "too much"));
    tear_down(&data);
}
