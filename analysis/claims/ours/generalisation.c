/* Lemma 1 without its factor K. */
#include "analysis/claims/families/models.h"
#include "analysis/claims/list.h"

#define PLACE TC_OURS "strengthens Lemma 1"
#define ON_MODELS                                                                                  \
    "Every finite classifier in the scope, in exact fractions, with ε = max_k (1 − Q_k(D_k))."

enum { ONLY_DISJOINT, OVERLAPPING_TOO };

static tc_status within_odds(tc_inquiry *inquiry, const tc_small_model *model)
{
    tc_ratio miss = tc_worst_miss(model);
    if (miss.above == miss.below)
        return TC_OK;
    return tc_require_that(inquiry, "error", tc_model_error(model), TC_IS_AT_MOST, "ε / (1 − ε)",
                           tc_over(miss.above, miss.below - miss.above));
}

TC_CLAIM(ours_lemma1, tc_each_model(inquiry, within_odds), .id = "ours.lemma1",
         .statement = "For ε < 1 the generalisation error is at most ε / (1 − ε), whatever K is",
         .place = PLACE, .method = ON_MODELS,
         .remark = "The part of C_k outside D_k has at most ε / (1 − ε) times the mass of the part "
                   "inside, and the D_k are disjoint.",
         .expected = TC_VERDICT_CHECKED);

static tc_status within_miss(tc_inquiry *inquiry, const tc_small_model *model)
{
    for (int k = 0; k < model->classes && inquiry->claim->variant == ONLY_DISJOINT; k++)
        if (model->represents[k] & tc_other_classes(model, k))
            return TC_OK;
    return tc_require_that(inquiry, "error", tc_model_error(model), TC_IS_AT_MOST, "ε",
                           tc_worst_miss(model));
}

TC_CLAIM(ours_lemma1_disjoint, tc_each_model(inquiry, within_miss), .id = "ours.lemma1.disjoint",
         .statement = "If the C_k are disjoint, the generalisation error is at most ε",
         .place = PLACE, .method = ON_MODELS, .expected = TC_VERDICT_CHECKED);

TC_CLAIM(ours_lemma1_overlap, tc_each_model(inquiry, within_miss), .id = "ours.lemma1.overlap",
         .statement = "The generalisation error is at most ε even if the C_k overlap",
         .place = TC_VARIATION "ours.lemma1.disjoint", .method = ON_MODELS,
         .expected = TC_VERDICT_REFUTED, .variant = OVERLAPPING_TOO);
