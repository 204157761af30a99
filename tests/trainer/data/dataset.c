#include <limits.h>
#include <math.h>
#include <stdio.h>

#include "tests/trainer/data/fixtures.h"

static tc_status load(tc_dataset *dataset, tc_dataset_source source)
{
    return tc_load_dataset(dataset, &source, test_context());
}

/* The files are "train", and "test" and "labels" unless they are NULL. Clears the first. */
static tc_status load_own(tc_dataset *dataset, tc_text training, const char *test,
                          const char *labels, bool classifies)
{
    scratch folder = make_scratch();
    const char *names[] = {"train", "test", "labels"};
    tc_text contents[] = {training, text_of(test ? test : ""), text_of(labels ? labels : "")};
    char paths[TC_COUNT(names)][PATH_MAX];
    for (size_t i = 0; i < TC_COUNT(names); i++) {
        snprintf(paths[i], PATH_MAX, "%s/%s", folder.path, names[i]);
        put_file(&folder, names[i], contents[i]);
    }
    tc_status status =
        load(dataset, (tc_dataset_source){TC_DATASET_OWN, paths[0], .classifies = classifies,
                                          .test = test ? paths[1] : NULL,
                                          .labels = labels ? paths[2] : NULL});
    remove_scratch(&folder);
    return status;
}

#define PETS text_of("x,label\n1,cat\n2,dog\n3,eel\n")

TEST(test_classes_take_the_training_sets_numbers)
{
    tc_dataset data = {0};
    REQUIRE(load_own(&data, PETS, "x,label\n1,eel\n2,dog\n", NULL, true) == TC_OK);
    const tc_labels *labels = &data.test.labels;
    CHECK(labels->class_count == 3 && labels->classes[0] == 2 && labels->classes[1] == 1);
    CHECK(strcmp(labels->names[0], "cat") == 0);

    CHECK(refused_with(load_own(&data, PETS, "x,label\n1,fox\n", NULL, true), "'fox' is not in"));
    CHECK(load_own(&data, PETS, "x,label\n1,fox\n", NULL, false) == TC_OK);
    CHECK(refused_with(load_own(&data, PETS, "x\n1\n", NULL, true), "--test-labels"));
    CHECK(refused_with(load_own(&data, text_of("1\n2\n"), NULL, NULL, true), "--labels"));
    CHECK(refused_with(load_own(&data, PETS, NULL, "a\nb\n", true), "has 2 labels, but"));
    CHECK(refused_with(load_own(&data, PETS, NULL, "a\na\na\n", true), "two classes"));
    CHECK(data.training.count == 0);
}

static uint64_t fingerprint_of(tc_text training, const char *test, const char *labels)
{
    tc_dataset data = {0};
    CHECK(load_own(&data, training, test, labels, false) == TC_OK);
    uint64_t fingerprint = data.fingerprint;
    tc_dataset_clear(&data);
    return fingerprint;
}

TEST(the_fingerprint_follows_the_content_and_not_the_format)
{
    uint64_t same = fingerprint_of(counting_idx((size_t[]){2, 2, 0}), NULL, "a\nb\n");
    CHECK(fingerprint_of(text_of("x;y;label\n0,0;1;a\n2;3;b\n"), NULL, NULL) == same);
    CHECK(fingerprint_of(text_of("0 1\n2 4\n"), NULL, "a\nb\n") != same);
    CHECK(fingerprint_of(text_of("0 1\n2 3\n"), NULL, "b\na\n") != same);
    CHECK(fingerprint_of(text_of("0 1\n2 3\n"), NULL, "a\nc\n") != same);
    CHECK(fingerprint_of(text_of("0 1\n2 3\n"), "5 6\n", "a\nb\n") != same);
    CHECK(fingerprint_of(text_of("0 1 2 3\n"), NULL, NULL) !=
          fingerprint_of(text_of("0 1\n2 3\n"), NULL, NULL));
}

TEST(only_an_autoencoders_images_of_bytes_are_scaled_as_bytes)
{
    tc_dataset data = {0};
    for (int classifies = 0; classifies < 2; classifies++) {
        CHECK(load_own(&data, cifar_batch(2, 0), NULL, NULL, classifies) == TC_OK);
        CHECK(data.scaling == (classifies ? TC_SCALING_STANDARD : TC_SCALING_BYTES));
        CHECK(data.training.extent.channels == (classifies ? 3 : 3072));
    }
    CHECK(load_own(&data, counting_idx((size_t[]){2, 2, 2, 0}), NULL, NULL, false) == TC_OK);
    CHECK(data.scaling == TC_SCALING_STANDARD);
    CHECK(load_own(&data, text_of("0 255\n9 9\n"), NULL, NULL, false) == TC_OK);
    CHECK(data.scaling == TC_SCALING_STANDARD);
    tc_dataset_clear(&data);
}

TEST(mnist_is_found_where_torchvision_keeps_it)
{
    scratch folder = make_scratch();
    tc_dataset data = {0};
    tc_dataset_source source = {TC_DATASET_MNIST, .classifies = true};
    CHECK(refused_with(load(&data, source), "--data DIR; get MNIST's"));
    source.path = "/nowhere/at/all";
    CHECK(refused_with(load(&data, source), "no folder /nowhere/at/all; get"));
    source.path = folder.path;
    put_file(&folder, "MNIST/raw/train-images.idx3-ubyte", counting_idx((size_t[]){3, 4, 5, 0}));
    put_file(&folder, "MNIST/raw/train-labels-idx1-ubyte.gz", counting_idx((size_t[]){3, 0}));
    put_file(&folder, "MNIST/raw/t10k-images-idx3-ubyte", counting_idx((size_t[]){2, 4, 5, 0}));
    CHECK(refused_with(load(&data, source), "no file MNIST/raw/t10k-labels-idx1-ubyte; get"));
    put_file(&folder, "MNIST/raw/t10k-labels-idx1-ubyte", counting_idx((size_t[]){2, 0}));
    CHECK(load(&data, source) == TC_OK);
    CHECK(data.training.count == 3 && data.test.count == 2 && data.test.extent.width == 5);
    source.kind = TC_DATASET_FASHION_MNIST;
    CHECK(refused_with(load(&data, source), "dataset-fashion-mnist"));
    remove_scratch(&folder);
}

static void keep_note(void *notes, const char *note)
{
    tc_text_add(notes, note);
}

TEST(cifar_joins_the_batches_that_are_there_and_says_so)
{
    scratch folder = make_scratch();
    tc_dataset data = {0};
    tc_dataset_source source = {TC_DATASET_CIFAR10, folder.path, .classifies = true};
    put_file(&folder, "cifar-10-batches-bin/test_batch.bin", cifar_batch(1, 9));
    CHECK(refused_with(load(&data, source), "data_batch_1; get cifar-10-binary"));
    put_file(&folder, "cifar-10-batches-bin/data_batch_2.bin", cifar_batch(2, 3));
    put_file(&folder, "cifar-10-batches-bin/data_batch_5.bin", cifar_batch(3, 0));
    tc_text notes = {0};
    test_context()->listener = (tc_listener){.note = keep_note, .user = &notes};
    REQUIRE(load(&data, source) == TC_OK);
    CHECK(strstr(tc_text_string(&notes), "5 training images from 2 of its 5 batches"));
    REQUIRE(data.training.count == 5 && data.training.labels.count == 5);
    CHECK(memcmp(data.training.labels.classes, (uint32_t[]){3, 4, 0, 1, 2}, 20) == 0);
    CHECK(data.test.labels.classes[0] == 9);
    for (size_t row = 0; row < 5; row++)
        CHECK(((uint8_t *)data.training.values)[row * 3072] == (row < 2 ? row : row - 2));
    tc_text_clear(&notes);
    tc_dataset_clear(&data);
    remove_scratch(&folder);
}

TEST(spheres_are_drawn_with_a_tenth_for_testing)
{
    tc_dataset data = {0};
    REQUIRE(load(&data, (tc_dataset_source){TC_DATASET_SPHERES, .seed = 3}) == TC_OK);
    CHECK(data.training.count == 9000 && data.test.count == 1000);
    CHECK(data.scaling == TC_SCALING_STANDARD && data.test.labels.class_count == 11);
    size_t on_large_sphere = 0, mislabelled = 0;
    for (int test = 0; test < 2; test++) {
        tc_part part = tc_all_samples(test ? &data.test : &data.training);
        for (size_t i = 0; i < part.count; i++) {
            double square = 0;
            for (size_t k = 0; k < 101; k++)
                square +=
                    pow(tc_stored_value(tc_part_sample(&part, i), k, part.samples->storage), 2);
            bool large = fabs(square - 625) < 1e-6;
            on_large_sphere += large;
            mislabelled += large != (tc_part_class(&part, i) == 10);
        }
    }
    CHECK(on_large_sphere == 5000 && mislabelled == 0);
    tc_dataset_clear(&data);
}

TEST(a_folder_of_spheres_is_standardised_unless_it_already_is)
{
    scratch folder = make_scratch();
    tc_dataset data = {0};
    put_file(&folder, "train_labels.npy", text_of("0\n1\n"));
    put_file(&folder, "test_labels.npy", text_of("0\n"));
    put_file(&folder, "test.npy", text_of("4 4\n"));
    for (int already = 0; already < 2; already++) {
        put_file(&folder, "train.npy", text_of(already ? "1 -1.02\n-1 1\n" : "1 -2\n-1 2\n"));
        CHECK(load(&data, (tc_dataset_source){TC_DATASET_SPHERES, .path = folder.path}) == TC_OK);
        CHECK(data.scaling == (already ? TC_SCALING_NONE : TC_SCALING_STANDARD));
    }
    tc_dataset_clear(&data);
    remove_scratch(&folder);
}
