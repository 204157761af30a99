#include "analysis/score/score.h"

#include "core/runtime/memory.h"

void tc_score_clear(tc_score *score)
{
    tc_space_clear(&score->data);
    tc_space_clear(&score->codes);
    tc_labels_clear(&score->labels);
    *score = (tc_score){0};
}

static int compare_rows(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static tc_status copy_labels(tc_labels *copy, const tc_part *part, tc_context *context)
{
    const tc_labels *labels = &part->samples->labels;
    if (labels->count == 0)
        return TC_OK;
    tc_names names = {0};
    tc_status status = tc_copy_names(&names, labels->names, labels->class_count, context);
    *copy = (tc_labels){.class_count = names.count, .names = names.names};
    TC_TRY(status);
    copy->classes = tc_allocate(part->count, sizeof *copy->classes, context);
    if (!copy->classes)
        return TC_NO_MEMORY;
    for (; copy->count < part->count; copy->count++)
        copy->classes[copy->count] = tc_part_class(part, copy->count);
    return TC_OK;
}

static tc_status measure(tc_score *score, tc_score_depth depth, tc_context *context)
{
    if (depth == TC_SCORE_ALL)
        return tc_measure_quality(&score->quality, NULL, 0, &score->data, &score->codes, context);
    tc_densities densities = {0};
    tc_status status = tc_densities_init(&densities, &score->data, context);
    if (status == TC_OK)
        status = tc_density_divergences(score->quality.kl, &densities, &score->codes, context);
    tc_densities_clear(&densities);
    return status;
}

static tc_status compare(tc_score *score, const tc_trained *trained, const tc_part *part,
                         tc_score_depth depth, tc_context *context)
{
    score->data.count = score->codes.count = part->count;
    TC_TRY(copy_labels(&score->labels, part, context));
    TC_TRY(tc_trained_codes(&score->codes.points, trained, part, context));
    TC_TRY(tc_scale_to_array(&score->data.points, part, &trained->scaling, context));
    tc_quality unmeasured = score->quality;
    tc_status status = measure(score, depth, context);
    if (status != TC_BAD_INPUT)
        return status;
    score->quality = unmeasured;
    tc_note(context, "the quality of %zu code%s is left out: %s", part->count,
            part->count == 1 ? "" : "s", context->message);
    return TC_OK;
}

tc_status tc_score_part(tc_score *score, const tc_trained *trained, const tc_part *part,
                        tc_score_depth depth, tc_context *context)
{
    *score = (tc_score){TC_NO_LOSSES, .quality = {{NAN, NAN, NAN}, NAN, NAN, NAN, NAN}};
    if (part->count == 0)
        return TC_OK;
    if (tc_method_classifies(trained->recipe.method)) {
        score->codes.count = part->count;
        TC_TRY(copy_labels(&score->labels, part, context));
        return tc_trained_classify(&score->losses, &score->codes.points, trained, part, context);
    }
    TC_TRY(tc_trained_losses(&score->losses, trained, part, context));
    tc_part chosen;
    TC_TRY(tc_shuffle_part(&chosen, part, TC_MOST_SCORED_ROWS, context));
    qsort(chosen.rows, chosen.count, sizeof *chosen.rows, compare_rows);
    tc_status status = compare(score, trained, &chosen, depth, context);
    free(chosen.rows);
    return status;
}
