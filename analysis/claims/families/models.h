/* Every small classifier on a finite space, with classes that may overlap in the latent space. */
#ifndef TC_ANALYSIS_CLAIMS_FAMILIES_MODELS_H
#define TC_ANALYSIS_CLAIMS_FAMILIES_MODELS_H

#include "analysis/claims/families/spaces.h"

enum { TC_FEW_CLASSES = 3, TC_FEW_CODES = 4 };

/* Inputs with one label k and one code z = φ(x) act alike, so a model is the mass of each pair
 * (z, k), and γ. Sets are sets of codes. */
typedef struct {
    int classes, codes, total;
    int weights[TC_FEW_CODES][TC_FEW_CLASSES];
    int gamma[TC_FEW_CODES];
    tc_point_set represents[TC_FEW_CLASSES]; /* C_k, never empty */
    tc_point_set decides[TC_FEW_CLASSES];    /* D_k */
} tc_small_model;

typedef tc_status tc_model_test(tc_inquiry *inquiry, const tc_small_model *model);

/* Adds to the scope. */
tc_status tc_each_model(tc_inquiry *inquiry, tc_model_test *test);

/* Q, the image of P under φ. */
tc_ratio tc_code_mass(const tc_small_model *model, tc_point_set codes);

tc_ratio tc_model_error(const tc_small_model *model);

/* 1 - Q_k(D_k), where Q_k is Q given C_k: the least ε_k that the lemmas allow. */
tc_ratio tc_class_miss(const tc_small_model *model, int k);

/* The greatest of those: the least ε. */
tc_ratio tc_worst_miss(const tc_small_model *model);

/* The union of the C_i for i other than k. */
tc_point_set tc_other_classes(const tc_small_model *model, int k);

#endif
