#include "tests/trainer/data/fixtures.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/output/file.h"

tc_text counting_idx(const size_t *sizes)
{
    tc_text file = {0};
    tc_text_add_bytes(&file, "\0\0\x08", 4);
    size_t count = 1;
    for (; *sizes; count *= *sizes++, file.bytes[3]++)
        tc_text_add_bytes(&file, (char[]){0, 0, (char)(*sizes >> 8), (char)*sizes}, 4);
    for (size_t k = 0; k < count; k++)
        tc_text_add_char(&file, (char)k);
    return file;
}

tc_text cifar_batch(size_t count, unsigned first_class)
{
    tc_text file = {0};
    for (size_t i = 0; i < count; i++) {
        tc_text_add_char(&file, (char)((first_class + i) % 10));
        for (size_t k = 0; k < CIFAR_RECORD_BYTES - 1; k++)
            tc_text_add_char(&file, (char)(i + k * k / 7));
    }
    return file;
}

tc_samples random_samples(size_t count, tc_extent extent, tc_storage storage, size_t classes,
                          tc_random *random)
{
    tc_samples samples = {count, extent, true, .storage = storage};
    samples.values = calloc(count, tc_sample_bytes(&samples));
    samples.labels = (tc_labels){count, calloc(count, sizeof(uint32_t)), classes,
                                 calloc(classes, sizeof(char *))};
    REQUIRE(samples.values && samples.labels.classes && samples.labels.names);
    for (size_t k = 0; k < count * tc_extent_floats(extent); k++) {
        double value = (double)(k % extent.channels + 1) * (3 + tc_random_normal(random));
        if (storage == TC_STORED_BYTES)
            ((uint8_t *)samples.values)[k] = (uint8_t)(1 + tc_random_below(random, UINT8_MAX));
        else if (storage == TC_STORED_FLOATS)
            ((float *)samples.values)[k] = (float)value;
        else
            ((double *)samples.values)[k] = value;
    }
    for (size_t row = 0; row < count; row++)
        samples.labels.classes[row] =
            (uint32_t)tc_random_below(random, 1 + tc_random_below(random, classes));
    return samples;
}

scratch make_scratch(void)
{
    scratch folder = {"/tmp/topocert-data-XXXXXX"};
    REQUIRE(mkdtemp(folder.path));
    return folder;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

void remove_scratch(const scratch *folder)
{
    CHECK(nftw(folder->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
}

void put_file(const scratch *folder, const char *name, tc_text content)
{
    tc_text path = {0};
    tc_text_printf(&path, "%s/%s", folder->path, name);
    char *slash = strrchr(tc_text_string(&path), '/');
    *slash = '\0';
    REQUIRE(tc_make_folder(path.bytes, test_context()) == TC_OK);
    *slash = '/';
    FILE *file = fopen(path.bytes, "w");
    REQUIRE(file);
    CHECK(fwrite(content.bytes, 1, content.length, file) == content.length);
    CHECK(fclose(file) == 0);
    tc_text_clear(&content);
    tc_text_clear(&path);
}
