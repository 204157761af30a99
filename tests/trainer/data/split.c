#include "trainer/data/split.h"

#include <math.h>

#include "tests/trainer/data/fixtures.h"

enum { MOST_ROWS = 300, MOST_CLASSES = 12 };

static tc_dataset random_dataset(size_t count, size_t classes, tc_random *random)
{
    return (tc_dataset){
        .training = random_samples(count, (tc_extent){1, 1, 1}, TC_STORED_BYTES, classes, random)};
}

static tc_split split_of(const tc_dataset *data, tc_split_options options)
{
    tc_split split = {0};
    REQUIRE(tc_split_dataset(&split, data, &options, test_context()) == TC_OK);
    return split;
}

static bool same_rows(const tc_part *a, const tc_part *b)
{
    return a->count == b->count && memcmp(a->rows, b->rows, a->count * sizeof *a->rows) == 0;
}

/* Against the rows that are not yet used, which the part's then are. */
static void check_part(bool *used, const tc_part *part, bool stratified)
{
    double left[MOST_CLASSES] = {0}, taken[MOST_CLASSES] = {0}, total = 0;
    for (size_t row = 0; row < part->samples->count; row++) {
        left[part->samples->labels.classes[row]] += !used[row];
        total += !used[row];
    }
    for (size_t i = 0; i < part->count; i++) {
        CHECK(!used[part->rows[i]] && (i == 0 || part->rows[i - 1] < part->rows[i]));
        used[part->rows[i]] = true;
        taken[tc_part_class(part, i)]++;
    }
    for (size_t c = 0; stratified && c < MOST_CLASSES; c++)
        CHECK(fabs(taken[c] * total - left[c] * (double)part->count) < total);
}

TEST(parts_are_disjoint_of_their_sizes_and_in_proportion)
{
    for (size_t index = 0; index < test_cases(100); index++) {
        tc_random random = test_random(index);
        size_t count = 20 + tc_random_below(&random, MOST_ROWS - 20);
        tc_dataset data = random_dataset(count, 1 + index % MOST_CLASSES, &random);
        tc_split_options options = {index, .stratified = index % 3, .test_share = 0.2,
                                    .validation_share = 0.15};
        size_t test = (size_t)lround(0.2 * (double)count);
        size_t validation = (size_t)lround(0.15 * (double)(count - test));
        size_t training = count - test - validation;
        if (index % 2) {
            training = options.training_count = 1 + tc_random_below(&random, count / 3);
            validation = options.validation_count = 1 + tc_random_below(&random, count / 3);
        }
        tc_split split = split_of(&data, options);
        CHECK(split.test.count == test && split.training.count == training &&
              split.validation.count == validation);
        bool used[MOST_ROWS] = {0};
        check_part(used, &split.test, options.stratified);
        check_part(used, index % 2 ? &split.training : &split.validation, options.stratified);
        check_part(used, index % 2 ? &split.validation : &split.training, options.stratified);
        tc_split_clear(&split);
        tc_dataset_clear(&data);
    }
}

TEST(each_part_depends_on_no_more_than_it_should)
{
    tc_random random = test_random(0);
    tc_dataset data = random_dataset(MOST_ROWS, 4, &random);
    tc_split_options options = {7, 0, true, 0.2, .training_count = 50, .validation_count = 50};
    tc_split first = split_of(&data, options);
    options.validation_count = 0;
    memset(data.training.values, 0, MOST_ROWS);
    tc_split unvalidated = split_of(&data, options);
    options.number = 1;
    tc_split second = split_of(&data, options);
    options.seed = 8;
    tc_split reseeded = split_of(&data, options);
    CHECK(same_rows(&first.training, &unvalidated.training) && unvalidated.validation.count == 0);
    CHECK(same_rows(&first.test, &second.test) && !same_rows(&first.training, &second.training));
    CHECK(!same_rows(&second.test, &reseeded.test));
    tc_split_clear(&unvalidated);
    tc_split_clear(&second);
    tc_split_clear(&reseeded);

    data.test = random_samples(5, data.training.extent, TC_STORED_BYTES, 4, &random);
    options.training_count = MOST_ROWS;
    CHECK(tc_split_dataset(&first, &data, &options, test_context()) == TC_OK);
    CHECK(first.test.samples == &data.test && first.test.count == 5);
    options.validation_count = 1;
    CHECK(refused_with(tc_split_dataset(&first, &data, &options, test_context()), "too few"));
    options.test_share = NAN;
    CHECK(refused_with(tc_split_dataset(&first, &data, &options, test_context()), "share"));
    tc_dataset_clear(&data);
}

TEST(every_row_is_as_likely_to_be_drawn_and_a_lone_one_stays_in_training)
{
    enum { ROWS = 21, SPLITS = 1000 };
    tc_random random = test_random(0);
    tc_dataset data = random_dataset(ROWS, 3, &random);
    for (uint32_t row = 0; row < ROWS; row++)
        data.training.labels.classes[row] = row / 10;
    double times[ROWS] = {0};
    for (uint64_t number = 0; number < SPLITS; number++) {
        tc_split split =
            split_of(&data, (tc_split_options){0, number, true, .validation_count = 9});
        for (size_t i = 0; i < split.validation.count; i++)
            times[split.validation.rows[i]]++;
        tc_split_clear(&split);
    }
    for (size_t row = 0; row < ROWS - 1; row++)
        CHECK(fabs(times[row] / SPLITS - 0.45) < 0.07);
    CHECK(times[ROWS - 1] == 0);
    tc_dataset_clear(&data);
}
