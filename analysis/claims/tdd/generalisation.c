/* Section S1: from the mass of each class in its decision region to the generalisation error. */
#include "analysis/claims/families/models.h"
#include "analysis/claims/list.h"

#define ON_MODELS                                                                                  \
    "Every finite classifier in the scope, with classes that may share a code z, in exact "        \
    "fractions. Q_k is Q given C_k, and each ε is the least that the hypothesis allows."

/* Definition S1 */
static int pessimistic_error(const tc_small_model *model, int z)
{
    int labels = 0;
    for (int k = 0; k < model->classes; k++)
        labels += model->weights[z][k] > 0;
    return !(labels == 1 && model->weights[z][model->gamma[z]] > 0);
}

static tc_ratio summed_misses(const tc_small_model *model)
{
    tc_ratio sum = tc_whole(0);
    for (int k = 0; k < model->classes; k++)
        sum = tc_plus(sum, tc_class_miss(model, k));
    return sum;
}

static tc_status lemma1(tc_inquiry *inquiry, const tc_small_model *model)
{
    return tc_require_that(inquiry, "error", tc_model_error(model), TC_IS_AT_MOST, "K ε",
                           tc_times(tc_whole(model->classes), tc_worst_miss(model)));
}

TC_CLAIM(
    tdd_lemma1, tc_each_model(inquiry, lemma1), .id = "tdd.lemma1",
    .statement = "If 1 − Q_k(D_k) ≤ ε for every class k, the generalisation error is at most K ε",
    .place = TC_TDD "Lemma 1, with Eq. 3", .method = ON_MODELS, .expected = TC_VERDICT_CHECKED);

static tc_status lemma_s1(tc_inquiry *inquiry, const tc_small_model *model)
{
    for (int z = 0; z < model->codes; z++)
        for (int k = 0; k < model->classes; k++)
            if (model->weights[z][k] > 0)
                TC_TRY(tc_require(inquiry, (model->gamma[z] != k) <= pessimistic_error(model, z),
                                  "class %d is wrong at z%d, where the indicator is 0", k + 1,
                                  z + 1));
    return TC_OK;
}

TC_CLAIM(tdd_lemma_s1, tc_each_model(inquiry, lemma_s1), .id = "tdd.lemma-s1",
         .statement = "The error indicator at x is at most the pessimistic indicator at φ(x)",
         .place = TC_TDD "Definition S1 and Lemma S1", .method = ON_MODELS,
         .expected = TC_VERDICT_CHECKED);

static tc_status lemma_s2(tc_inquiry *inquiry, const tc_small_model *model)
{
    return tc_require_that(inquiry, "error", tc_model_error(model), TC_IS_AT_MOST, "Σ ε_k",
                           summed_misses(model));
}

TC_CLAIM(
    tdd_lemma_s2, tc_each_model(inquiry, lemma_s2), .id = "tdd.lemma-s2",
    .statement = "If 1 − Q_k(D_k) ≤ ε_k for every k, the generalisation error is at most Σ ε_k",
    .place = TC_TDD "Lemma S2", .method = ON_MODELS, .expected = TC_VERDICT_CHECKED);

static tc_status eq_s1(tc_inquiry *inquiry, const tc_small_model *model)
{
    for (int z = 0; z < model->codes; z++)
        if (!tc_has_point(tc_other_classes(model, model->gamma[z]), z))
            TC_TRY(tc_require(inquiry, pessimistic_error(model, z) == 0,
                              "the indicator is 1 at z%d", z + 1));
    return TC_OK;
}

TC_CLAIM(tdd_eq_s1, tc_each_model(inquiry, eq_s1), .id = "tdd.eq-s1",
         .statement = "The pessimistic indicator is 0 at each code in D_k that is in no other C_i",
         .place = TC_TDD "proof of Lemma S2, Eq. S1", .method = ON_MODELS,
         .expected = TC_VERDICT_CHECKED);

static tc_status eq_s2(tc_inquiry *inquiry, const tc_small_model *model)
{
    for (int i = 0; i < model->classes; i++) {
        tc_ratio sum = tc_whole(0);
        for (int k = 0; k < model->classes; k++)
            sum = tc_plus(sum, tc_code_mass(model, model->represents[i] & model->decides[k]));
        TC_TRY_AT(inquiry,
                  tc_require_that(inquiry, "Q(C_i)", tc_code_mass(model, model->represents[i]),
                                  TC_IS_EQUAL, "Σ Q(C_i ∩ D_k)", sum),
                  "i = %d", i + 1);
    }
    return TC_OK;
}

TC_CLAIM(tdd_eq_s2, tc_each_model(inquiry, eq_s2), .id = "tdd.eq-s2",
         .statement = "Q(C_i) = Σ_k Q(C_i ∩ D_k)", .place = TC_TDD "proof of Lemma S2, Eq. S2",
         .method = ON_MODELS, .expected = TC_VERDICT_CHECKED);

static tc_status chain(tc_inquiry *inquiry, const tc_small_model *model)
{
    tc_point_set flagged = 0;
    for (int z = 0; z < model->codes; z++)
        flagged |= (tc_point_set)pessimistic_error(model, z) << z;
    tc_ratio unions = tc_whole(0), pairs = unions, weighted = unions;
    for (int k = 0; k < model->classes; k++) {
        tc_point_set region = model->decides[k];
        unions = tc_plus(unions, tc_code_mass(model, tc_other_classes(model, k) & region));
        for (int i = 0; i < model->classes; i++)
            if (i != k)
                pairs = tc_plus(pairs, tc_code_mass(model, model->represents[i] & region));
        weighted = tc_plus(
            weighted, tc_times(tc_code_mass(model, model->represents[k]), tc_class_miss(model, k)));
    }
    const tc_link links[] = {{"error", tc_model_error(model), TC_IS_AT_MOST},
                             {"∫ indicator dQ", tc_code_mass(model, flagged), TC_IS_AT_MOST},
                             {"Σ_k Q(∪_i C_i ∩ D_k)", unions, TC_IS_AT_MOST},
                             {"Σ_k Σ_i Q(C_i ∩ D_k)", pairs, TC_IS_EQUAL},
                             {"Σ Q(C_i) ε_i", weighted, TC_IS_AT_MOST},
                             {"Σ ε_i", .value = summed_misses(model)}};
    return tc_require_chain(inquiry, links, TC_COUNT(links));
}

TC_CLAIM(tdd_lemma_s2_chain, tc_each_model(inquiry, chain), .id = "tdd.lemma-s2.chain",
         .statement = "With i ≠ k: error ≤ ∫ indicator dQ ≤ Σ_k Q(∪_i C_i ∩ D_k) ≤ "
                      "Σ_k Σ_i Q(C_i ∩ D_k) = Σ Q(C_i) ε_i ≤ Σ ε_i",
         .place = TC_TDD "proof of Lemma S2, through (*) and (**)", .method = ON_MODELS,
         .expected = TC_VERDICT_CHECKED);
