#include "trainer/data/split.h"

#include <math.h>

#include "core/runtime/memory.h"
#include "trainer/data/draws.h"

typedef struct {
    size_t class, size, quota;
    /* Who gets the rows that rounding down leaves over: by need, by remainder, then by chance. */
    int need;
    size_t remainder, first_place;
} stratum;

/* The rows that no part has yet, shuffled. */
typedef struct {
    const tc_samples *samples;
    const uint32_t *classes; /* NULL makes all rows one stratum */
    uint32_t *rows;
    size_t count;
    stratum *strata;
    size_t stratum_count;
    bool *taken;
} pool;

void tc_split_clear(tc_split *split)
{
    free(split->training.rows);
    free(split->validation.rows);
    free(split->test.rows);
    *split = (tc_split){0};
}

static stratum *stratum_of(const pool *self, uint32_t row)
{
    return &self->strata[self->classes ? self->classes[row] : 0];
}

static int by_claim(const void *first, const void *second)
{
    const stratum *a = first, *b = second;
    if (a->need != b->need)
        return b->need - a->need;
    if (a->remainder != b->remainder)
        return a->remainder > b->remainder ? -1 : 1;
    return (a->first_place > b->first_place) - (a->first_place < b->first_place);
}

static int by_class(const void *first, const void *second)
{
    const stratum *a = first, *b = second;
    return (a->class > b->class) - (a->class < b->class);
}

/* Each class gets its exact share, rounded down or up. Rounding favours every class being in
 * training. */
static void apportion(pool *self, size_t count, bool for_training)
{
    for (size_t k = 0; k < self->stratum_count; k++)
        self->strata[k] = (stratum){.class = k};
    for (size_t place = self->count; place-- > 0;) {
        stratum_of(self, self->rows[place])->size++;
        stratum_of(self, self->rows[place])->first_place = place;
    }
    size_t left = count;
    for (stratum *next = self->strata; next < self->strata + self->stratum_count; next++) {
        next->quota = next->size * count / self->count;
        next->remainder = next->size * count % self->count;
        next->need = next->remainder == 0 ? -2
                     : for_training       ? next->quota == 0
                                          : -(next->quota + 1 == next->size);
        left -= next->quota;
    }
    qsort(self->strata, self->stratum_count, sizeof *self->strata, by_claim);
    for (size_t k = 0; k < left; k++)
        self->strata[k].quota++;
    qsort(self->strata, self->stratum_count, sizeof *self->strata, by_class);
}

static tc_status take(tc_part *part, pool *self, size_t count, bool for_training,
                      tc_context *context)
{
    *part = (tc_part){self->samples, 0, tc_allocate(count, sizeof *part->rows, context)};
    if (!part->rows)
        return TC_NO_MEMORY;
    if (count == 0)
        return TC_OK;
    apportion(self, count, for_training);
    size_t kept = 0;
    for (size_t place = 0; place < self->count; place++) {
        uint32_t row = self->rows[place];
        self->taken[row] = stratum_of(self, row)->quota > 0;
        if (self->taken[row])
            stratum_of(self, row)->quota--;
        else
            self->rows[kept++] = row;
    }
    self->count = kept;
    for (uint32_t row = 0; row < self->samples->count; row++) {
        if (self->taken[row])
            part->rows[part->count++] = row;
        self->taken[row] = false;
    }
    return TC_OK;
}

static size_t share_of(double share, size_t count)
{
    return share > 0 ? (size_t)fmax(1, round(share * (double)count)) : 0;
}

static tc_status divide(tc_split *split, pool *self, const tc_dataset *dataset,
                        const tc_split_options *options, tc_context *context)
{
    size_t total = self->count;
    size_t test = dataset->test.count ? 0 : share_of(options->test_share, total);
    size_t validation = options->validation_count
                            ? options->validation_count
                            : share_of(options->validation_share, total - test);
    size_t training = options->training_count ? options->training_count : 1;
    if (validation > total - test || training > total - test - validation)
        return tc_fail(context, TC_BAD_INPUT,
                       "the training data have %zu samples, too few for %s%zu to train on, %zu to "
                       "validate and %zu to hold out for testing",
                       total, options->training_count ? "" : "at least ", training, validation,
                       test);

    for (uint32_t row = 0; row < total; row++)
        self->rows[row] = row;
    if (test > 0) {
        tc_shuffle_rows(self->rows, total, tc_draw_stream(options->seed, TC_DRAW_TEST, 0));
        TC_TRY(take(&split->test, self, test, false, context));
    } else {
        split->test = tc_all_samples(dataset->test.count ? &dataset->test : self->samples);
        split->test.count = dataset->test.count;
    }
    tc_shuffle_rows(self->rows, self->count,
                    tc_draw_stream(options->seed, TC_DRAW_SPLIT, options->number));
    if (options->training_count)
        TC_TRY(take(&split->training, self, training, true, context));
    TC_TRY(take(&split->validation, self, validation, false, context));
    return options->training_count ? TC_OK
                                   : take(&split->training, self, self->count, true, context);
}

static bool is_share(double share)
{
    return 0 <= share && share < 1;
}

tc_status tc_split_dataset(tc_split *split, const tc_dataset *dataset,
                           const tc_split_options *options, tc_context *context)
{
    tc_split_clear(split);
    if (!is_share(options->test_share) || !is_share(options->validation_share))
        return tc_fail(context, TC_BAD_INPUT, "a share of the samples is at least 0 and below 1");
    const tc_samples *samples = &dataset->training;
    bool stratified = options->stratified && samples->labels.count > 0;
    size_t strata = stratified ? samples->labels.class_count : 1;
    pool self = {.samples = samples,
                 .classes = stratified ? samples->labels.classes : NULL,
                 .rows = tc_allocate(samples->count, sizeof *self.rows, context),
                 .count = samples->count,
                 .strata = tc_allocate(strata, sizeof *self.strata, context),
                 .stratum_count = strata,
                 .taken = tc_allocate(samples->count, sizeof *self.taken, context)};
    tc_status status = self.rows && self.strata && self.taken
                           ? divide(split, &self, dataset, options, context)
                           : TC_NO_MEMORY;
    free(self.rows);
    free(self.strata);
    free(self.taken);
    if (status != TC_OK)
        tc_split_clear(split);
    return status;
}
