#include "core/numbers/format.h"
#include "tests/core/input/files.h"
#include "tests/trainer/data/fixtures.h"

/* Clears the content. */
static tc_status read_from(tc_samples *samples, tc_text content, tc_samples_format format)
{
    const char *path = file_holding(content.bytes, content.length);
    tc_text_clear(&content);
    return tc_read_samples(samples, path, &format, test_context());
}

/* `expected` is the extent and the start of the last sample, or "!" and part of a refusal. */
static void check_reading(tc_text content, tc_samples_format format, const char *expected)
{
    tc_samples samples = {0};
    tc_status status = read_from(&samples, content, format);
    if (*expected == '!') {
        CHECK(refused_with(status, expected + 1) && !samples.values);
        return;
    }
    test_describe("%s: %s", expected, test_context()->message);
    REQUIRE(status == TC_OK);
    tc_extent extent = samples.extent;
    tc_text found = {0};
    tc_text_printf(&found, "%zux%zux%zu", extent.height, extent.width, extent.channels);
    for (size_t k = 0, size = tc_extent_floats(extent); k < size && k < 4; k++) {
        tc_text_add_char(&found, ' ');
        tc_format_double(&found, tc_stored_value(samples.values, (samples.count - 1) * size + k,
                                                 samples.storage));
    }
    test_describe("wanted %s, and got %s", expected, tc_text_string(&found));
    CHECK(strcmp(tc_text_string(&found), expected) == 0);
    tc_text_clear(&found);
    tc_samples_clear(&samples);
}

TEST(images_get_their_channels_last_or_are_flattened_with_them_first)
{
    static const struct {
        size_t sizes[6];
        const char *expected;
        tc_samples_format format;
    } examples[] = {
        {{3}, .expected = "1x1x1 2"},
        {{2, 6}, .expected = "1x1x6 6 7 8 9"},
        {{2, 2, 3}, .expected = "2x3x1 6 7 8 9"},
        {{1, 5, 6, 3}, .expected = "5x6x3 0 1 2 3"},
        {{2, 3, 5, 6}, .expected = "5x6x3 90 120 150 91"},
        {{1, 5, 6, 3}, "1x1x90 0 3 6 9", {.flatten = true}},
        {{1, 3, 5, 6}, "1x1x90 0 1 2 3", {.flatten = true}},
        {{1, 90}, "5x6x3 0 30 60 1", {.shape = "3x5x6"}},
        {{1, 90}, "5x6x3 0 1 2 3", {.shape = "5, 6, 3"}},
        {{1, 5, 6}, "5x6x1 0 1 2 3", {.shape = "1x5x6"}},
        {{1, 3, 5, 6}, "5x6x3 0 30 60 1", {.shape = "5x6x3"}},
        {{1, 2, 2, 2}, "2x2x2 0 4 1 5", {.shape = "2cx2x2"}},
        {{1, 2, 2, 2}, "2x2x2 0 1 2 3", {.shape = "2x2x2c"}},
        {{1, 2, 2, 2, 2}, "1x1x16 0 1 2 3", {.shape = "16"}},
        {{1, 5, 6, 7}, "6x7x5 0 42 84 126", {.extent = {6, 7, 5}}},
        {{1, 30}, "5x6x1 0 1 2 3", {.extent = {5, 6, 1}}},
        {{1, 5, 6}, "1x1x2 7 2", {.table.columns = "8,3"}},
        {{1, 90}, "1x1x90 0 3 6 9", {.shape = "5x6x3", .flatten = true, .colours = 3}},
        {{1, 90}, "!images of 3 colours", {.flatten = true, .colours = 3}},
        {{1, 5, 6, 3}, "!--shape 90 reads them", {.flatten = true, .colours = 1}},
        {{1, 5, 6}, "1x1x30 0 1 2 3", {.flatten = true, .colours = 1}},
        {{1, 3, 3, 3}, .expected = "!--shape 3cx3x3 or --shape 3x3x3c"},
        {{1, 5, 6, 7}, .expected = "!--shape 5cx6x7 or"},
        {{1, 8}, "!--shape 2cx2x2", {.shape = "2x2x2"}},
        {{1, 2, 2, 2, 2}, .expected = "!--shape 16"},
        {{1, 90}, "!order of the values with --shape", {.extent = {5, 6, 3}}},
        {{1, 6, 5}, "!6x5x1c, but the training data have 5x6x1c", {.extent = {5, 6, 1}}},
        {{1, 7}, "!7 values a sample, but the training data have 8", {.extent = {1, 1, 8}}},
        {{1, 30}, "!30 values a sample, but --shape 5x5 has 25", {.shape = "5x5"}},
        {{1, 5, 6}, "!other sizes", {.shape = "6x5"}},
        {{1, 30}, "!is written as", {.shape = "5x"}},
        {{1, 30}, "!is written as", {.shape = "5x3cx2"}},
        {{1, 30}, "!is written as", {.shape = "-5x-6"}},
        {{1, 30}, "!is written as", {.shape = "1x1x5x6"}}};
    for (size_t i = 0; i < TC_COUNT(examples); i++)
        check_reading(counting_idx(examples[i].sizes), examples[i].format, examples[i].expected);
}

TEST(tables_keep_every_digit_within_the_range_of_floats)
{
    tc_samples_format plain = {0};
    check_reading(text_of("1,2\n1700000000.25,255\n"), plain, "1x1x2 1700000000.25 255");
    check_reading(text_of("1,2\n256,-1\n"), plain, "1x1x2 256 -1");
    check_reading(text_of("1,2\n0.5,1\n"), plain, "1x1x2 0.5 1");
    check_reading(text_of("label,x,y\na,1,2\nb,3,-4e38\n"), plain,
                  "!line 3, column 3: -4e+38 is too large");
    check_reading(text_of("n,x\n1,.5\n2,.5\n3,.5\n4,.5\n5,.5\n"), plain, "!counts the rows");
    check_reading(text_of("label\na\n"), plain, "!no column");
    tc_text nan = {0};
    tc_text_add_bytes(&nan, "\0\0\x0d\1\0\0\0\2\0\0\0\0\x7f\xc0\0\0", 16);
    check_reading(nan, plain, "!row 2, column 1: NaN");
}

TEST(columns_are_matched_by_name)
{
    tc_samples_format format = {.extent = {1, 1, 3},
                                .columns = &(tc_names){3, (char *[]){"x", "y", "z"}}};
    check_reading(text_of("y,label,z,x\n2,a,3,1\n"), format, "1x1x3 1 2 3");
    check_reading(text_of("1,2,3\n"), format, "1x1x3 1 2 3");
    check_reading(text_of("y,z,x\n2,1e39,1\n"), format, "!column 2: 1e+39");
    check_reading(text_of("x,y,w\n1,2,3\n"), format, "!'w' is not in the training data");
    check_reading(text_of("x,y,x\n1,2,3\n"), format, "!'x' comes twice");
}

TEST(a_cifar_batch_has_planes_of_red_green_and_blue)
{
    tc_samples samples = {0};
    REQUIRE(read_from(&samples, cifar_batch(3, 8), (tc_samples_format){0}) == TC_OK);
    REQUIRE(samples.count == 3 && samples.extent.channels == 3 && samples.extent.width == 32);
    size_t wrong = 0;
    for (size_t i = 0; i < 3; i++) {
        CHECK(*samples.labels.names[samples.labels.classes[i]] == "890"[i]);
        for (size_t k = 0; k < 3072; k++)
            wrong += ((uint8_t *)samples.values)[i * 3072 + k % 1024 * 3 + k / 1024] !=
                     (uint8_t)(i + k * k / 7);
    }
    CHECK(wrong == 0);
    tc_samples_clear(&samples);
}
