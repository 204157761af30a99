/* A training set with its test set: one of the papers', or the user's own. */
#ifndef TC_TRAINER_DATA_DATASET_H
#define TC_TRAINER_DATA_DATASET_H

#include "trainer/data/scaling.h"

typedef enum {
    TC_DATASET_SPHERES,
    TC_DATASET_MNIST,
    TC_DATASET_FASHION_MNIST,
    TC_DATASET_CIFAR10,
    TC_DATASET_SVHN,
    TC_DATASET_OWN
} tc_dataset_kind;

/* Indexed by tc_dataset_kind, with NULL for TC_DATASET_OWN. */
extern const char *const tc_dataset_names[];

typedef struct {
    tc_dataset_kind kind;
    /* A named set's folder, or NULL: SPHERES is then drawn from the seed, and Fashion-MNIST is
     * Debian's. For the user's own data, the training file. */
    const char *path;
    uint64_t seed;
    bool classifies; /* labels are needed; or else samples are flattened for an autoencoder */

    /* For the user's own data. Each may be NULL. */
    const char *labels, *test, *test_labels, *shape;
    tc_table_options table;
    tc_header labels_header;
} tc_dataset_source;

/* Starts as {0}. */
typedef struct {
    /* test.count is 0 if no test file was given. The two have one extent and, for a
     * classifier, the same classes. */
    tc_samples training, test;
    /* What suits the data and the kind of model, unless the user says otherwise. An autoencoder is
     * `bounded` exactly when its scaling is TC_SCALING_BYTES. */
    tc_scaling_kind scaling;
    uint64_t fingerprint; /* the training samples' checksum, then the test samples' */
} tc_dataset;

/* Of the values, extent and labels, whatever their files' format. */
uint32_t tc_samples_checksum(const tc_samples *samples);

void tc_dataset_clear(tc_dataset *dataset);

/* Replaces the data set; it is left empty on failure. */
tc_status tc_load_dataset(tc_dataset *dataset, const tc_dataset_source *source,
                          tc_context *context);

#endif
