#include "trainer/data/named.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core/runtime/memory.h"
#include "core/shapes.h"
#include "trainer/data/split.h"

#define DEBIAN_FASHION_MNIST "/usr/share/datasets/fashion-mnist"

enum { TRAINING, TEST, PARTS, CIFAR_BATCHES = 5, SUBFOLDERS = 5 };

const char *const tc_dataset_names[] = {"spheres", "mnist", "fashion-mnist",
                                        "cifar10", "svhn",  NULL};

typedef struct {
    const char *samples[PARTS], *labels[PARTS];
    const char *subfolders[SUBFOLDERS]; /* as the archives unpack, and as torchvision keeps them */
    const char *origin;
} layout;

#define IDX_FILES                                                                                  \
    {"train-images-idx3-ubyte", "t10k-images-idx3-ubyte"},                                         \
    {                                                                                              \
        "train-labels-idx1-ubyte", "t10k-labels-idx1-ubyte"                                        \
    }

static const layout layouts[] = {
    [TC_DATASET_SPHERES] = {{"train.npy", "test.npy"},
                            {"train_labels.npy", "test_labels.npy"},
                            {"", "spheres/"},
                            "leave out --data, and SPHERES is generated"},
    [TC_DATASET_MNIST] = {IDX_FILES,
                          {"", "raw/", "MNIST/raw/", "mnist/", "MNIST/"},
                          "get MNIST's four *-ubyte.gz files from "
                          "https://github.com/cvdfoundation/mnist, or with torchvision"},
    [TC_DATASET_FASHION_MNIST] = {IDX_FILES,
                                  {"", "raw/", "FashionMNIST/raw/", "fashion-mnist/",
                                   "data/fashion/"},
                                  "install Debian's package dataset-fashion-mnist, or get the four "
                                  "*-ubyte.gz files from "
                                  "https://github.com/zalandoresearch/fashion-mnist"},
    [TC_DATASET_CIFAR10] = {{"data_batch_1", "test_batch"},
                            {NULL, NULL},
                            {"", "cifar-10-batches-bin/", "cifar-10-batches-py/", "cifar10/",
                             "cifar10/cifar-10-batches-bin/"},
                            "get cifar-10-binary.tar.gz from "
                            "https://www.cs.toronto.edu/~kriz/cifar.html, and unpack it"},
    [TC_DATASET_SVHN] = {{"train_32x32.mat", "test_32x32.mat"},
                         {NULL, NULL},
                         {"", "svhn/", "SVHN/"},
                         "get train_32x32.mat and test_32x32.mat from "
                         "http://ufldl.stanford.edu/housenumbers/"}};

typedef struct {
    const tc_dataset_source *source;
    const layout *files;
    const char *folder, *subfolder;
} finder;

static bool is_file(char *path, const finder *self, const char *name, const char *ending)
{
    struct stat about;
    bool closed = self->folder[strlen(self->folder) - 1] == '/';
    return snprintf(path, PATH_MAX, "%s%s%s%s%s", self->folder, closed ? "" : "/", self->subfolder,
                    name, ending) < PATH_MAX &&
           stat(path, &about) == 0 && !S_ISDIR(about.st_mode);
}

/* Unpacking on Windows gives train-images.idx3-ubyte, the name that is stored in the gzip file. */
static bool find_file(char *path, const finder *self, const char *name)
{
    char dotted[NAME_MAX];
    snprintf(dotted, sizeof dotted, "%s", name);
    char *dash = strstr(dotted, "-idx");
    if (dash)
        *dash = '.';
    return is_file(path, self, name, "") || is_file(path, self, dotted, "") ||
           is_file(path, self, name, ".bin") || is_file(path, self, name, ".gz") ||
           is_file(path, self, name, ".bin.gz");
}

static tc_status require_file(char *path, const finder *self, const char *name, tc_context *context)
{
    if (find_file(path, self, name))
        return TC_OK;
    return tc_fail(context, TC_BAD_INPUT, "%.160s has no file %s%s; %s", self->folder,
                   self->subfolder, name, self->files->origin);
}

/* The subfolder is the first with a test file. */
static tc_status find_folder(finder *self, tc_context *context)
{
    struct stat about;
    if (!self->folder)
        return tc_fail(context, TC_BAD_INPUT, "%s needs its folder, as --data DIR; %s",
                       tc_dataset_names[self->source->kind], self->files->origin);
    if (stat(self->folder, &about) != 0 || !S_ISDIR(about.st_mode))
        return tc_fail(context, TC_BAD_INPUT, "there is no folder %.160s; %s", self->folder,
                       self->files->origin);
    char path[PATH_MAX];
    for (size_t i = 0; i < SUBFOLDERS && self->files->subfolders[i]; i++) {
        self->subfolder = self->files->subfolders[i];
        if (find_file(path, self, self->files->samples[TEST]))
            return TC_OK;
    }
    self->subfolder = "";
    return require_file(path, self, self->files->samples[TEST], context);
}

static tc_status read_part(tc_samples *samples, const finder *self, const char *name,
                           const char *labels_name, tc_extent extent, tc_context *context)
{
    char path[PATH_MAX], labels[PATH_MAX];
    TC_TRY(require_file(path, self, name, context));
    if (labels_name)
        TC_TRY(require_file(labels, self, labels_name, context));
    tc_samples_format format = {.labels = labels_name ? labels : NULL,
                                .flatten = !self->source->classifies,
                                .extent = extent};
    TC_TRY(tc_read_samples(samples, path, &format, context));
    if (self->source->kind != TC_DATASET_CIFAR10)
        return TC_OK;
    /* A short batch may lack a class. */
    char *const digits[] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    if (samples->storage == TC_STORED_BYTES && samples->labels.count > 0 &&
        tc_match_classes(&samples->labels, digits, TC_COUNT(digits), context) == TC_OK)
        return TC_OK;
    return tc_fail(context, TC_BAD_INPUT, "%.160s is not a CIFAR-10 batch", path);
}

static tc_status append(tc_samples *all, tc_samples *batch, tc_context *context)
{
    if (all->count == 0) {
        *all = *batch;
        *batch = (tc_samples){0};
        return TC_OK;
    }
    size_t count = all->count + batch->count, bytes = tc_sample_bytes(all);
    TC_TRY(tc_reserve(&all->values, &(size_t){0}, count, bytes, context));
    TC_TRY(tc_reserve(&all->labels.classes, &(size_t){0}, count, sizeof(uint32_t), context));
    memcpy((char *)all->values + all->count * bytes, batch->values, batch->count * bytes);
    memcpy(all->labels.classes + all->count, batch->labels.classes,
           batch->count * sizeof(uint32_t));
    all->count = all->labels.count = count;
    return TC_OK;
}

static tc_status read_cifar_batches(tc_dataset *dataset, const finder *self, tc_context *context)
{
    char path[PATH_MAX];
    int found = 0;
    for (int number = 1; number <= CIFAR_BATCHES; number++) {
        char name[NAME_MAX];
        snprintf(name, sizeof name, "data_batch_%d", number);
        if (!find_file(path, self, name))
            continue;
        tc_samples batch = {0};
        tc_status status = read_part(&batch, self, name, NULL, dataset->test.extent, context);
        if (status == TC_OK)
            status = append(&dataset->training, &batch, context);
        tc_samples_clear(&batch);
        TC_TRY(status);
        found++;
    }
    if (found == 0)
        return require_file(path, self, self->files->samples[TRAINING], context);
    tc_note(context, "CIFAR-10: %zu training images from %d of its %d batches, and %zu test images",
            dataset->training.count, found, CIFAR_BATCHES, dataset->test.count);
    return TC_OK;
}

static tc_status copy_part(tc_samples *copy, const tc_part *part, tc_context *context)
{
    const tc_samples *all = part->samples;
    size_t bytes = tc_sample_bytes(all);
    *copy =
        (tc_samples){part->count, all->extent, .storage = all->storage,
                     .values = tc_allocate(part->count, bytes, context),
                     .labels = {.classes = tc_allocate(part->count, sizeof(uint32_t), context)}};
    if (!copy->values || !copy->labels.classes)
        return TC_NO_MEMORY;
    /* With no labels yet, this only copies the names. */
    TC_TRY(tc_match_classes(&copy->labels, all->labels.names, all->labels.class_count, context));
    for (size_t i = 0; i < part->count; i++) {
        memcpy((char *)copy->values + i * bytes, tc_part_sample(part, i), bytes);
        copy->labels.classes[copy->labels.count++] = tc_part_class(part, i);
    }
    return TC_OK;
}

static tc_status draw_spheres(tc_dataset *dataset, tc_dataset *whole, tc_split *split,
                              uint64_t seed, tc_context *context)
{
    tc_sample_options options = tc_sample_defaults(TC_SHAPE_SPHERES);
    tc_array points = {0};
    tc_labels labels = {0};
    TC_TRY(tc_sample_shape(&points, &labels, &options, seed, context));
    whole->training = (tc_samples){points.rows,
                                   {1, 1, points.columns},
                                   .storage = TC_STORED_DOUBLES,
                                   .values = points.values,
                                   .labels = labels};
    TC_TRY(tc_split_dataset(split, whole, &(tc_split_options){seed, .test_share = 0.1}, context));
    TC_TRY(copy_part(&dataset->training, &split->training, context));
    return copy_part(&dataset->test, &split->test, context);
}

tc_status tc_load_named_set(tc_dataset *dataset, const tc_dataset_source *source,
                            tc_context *context)
{
    if (source->kind == TC_DATASET_SPHERES && !source->path) {
        tc_dataset whole = {0};
        tc_split split = {0};
        tc_status status = draw_spheres(dataset, &whole, &split, source->seed, context);
        tc_split_clear(&split);
        tc_dataset_clear(&whole);
        return status;
    }
    const layout *files = &layouts[source->kind];
    finder self = {source, files, source->path, ""};
    if (source->kind == TC_DATASET_FASHION_MNIST && !source->path)
        self.folder = DEBIAN_FASHION_MNIST;
    TC_TRY(find_folder(&self, context));
    if (source->kind == TC_DATASET_CIFAR10) {
        TC_TRY(
            read_part(&dataset->test, &self, files->samples[TEST], NULL, (tc_extent){0}, context));
        return read_cifar_batches(dataset, &self, context);
    }
    TC_TRY(read_part(&dataset->training, &self, files->samples[TRAINING], files->labels[TRAINING],
                     (tc_extent){0}, context));
    return read_part(&dataset->test, &self, files->samples[TEST], files->labels[TEST],
                     dataset->training.extent, context);
}
