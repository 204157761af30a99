/* Files and samples for the tests of the trainer's data. */
#ifndef TC_TESTS_TRAINER_DATA_FIXTURES_H
#define TC_TESTS_TRAINER_DATA_FIXTURES_H

#include "core/runtime/text.h"
#include "tests/harness.h"
#include "trainer/data/dataset.h"

enum { CIFAR_RECORD_BYTES = 3073 };

/* Bytes that count from 0, in an IDX array. The sizes end with 0. */
tc_text counting_idx(const size_t *sizes);

/* Value k of image i is (i + k * k / 7) % 256, and its class is first_class + i. */
tc_text cifar_batch(size_t count, unsigned first_class);

/* Random values of the storage's kind, and classes of unequal sizes. */
tc_samples random_samples(size_t count, tc_extent extent, tc_storage storage, size_t classes,
                          tc_random *random);

/* A new folder, to be removed with all that is in it. */
typedef struct {
    char path[32];
} scratch;

scratch make_scratch(void);
void remove_scratch(const scratch *folder);

/* Makes any subfolders, and clears the content. */
void put_file(const scratch *folder, const char *name, tc_text content);

static inline tc_text text_of(const char *string)
{
    tc_text text = {0};
    tc_text_add(&text, string);
    return text;
}

static inline bool refused_with(tc_status status, const char *cause)
{
    test_describe("wanted '%s', and got '%s'", cause, test_context()->message);
    return status == TC_BAD_INPUT && strstr(test_context()->message, cause);
}

#endif
