/* Every claim, in the order of the papers. Row `name` is the tc_claim tc_claim_name. */
#ifndef TC_ANALYSIS_CLAIMS_LIST_H
#define TC_ANALYSIS_CLAIMS_LIST_H

#include "analysis/claims/claim.h"

/* How a claim's place starts. */
#define TC_TDD "Topologically Densified Distributions, supplement: "
#define TC_TAE "Topological Autoencoders, appendix: "
#define TC_OURS "Not in the papers: "
#define TC_VARIATION "Not in the papers: a variation on "
#define TC_REPAIR "Not in the papers: the repair of "

/* Methods that several files share. */
#define TC_BY_IDENTITY                                                                             \
    "Both sides are expanded as exact polynomials in p, r = q − p and s = 1 − q, and compared."
#define TC_BY_SIGNS "If no coefficient is negative, the statement holds on the whole triangle."

/* clang-format off */
#define TC_CLAIMS(ROW) \
    ROW(tdd_lemma1) \
    ROW(tdd_lemma_s1) \
    ROW(tdd_lemma_s2) \
    ROW(tdd_eq_s1) \
    ROW(tdd_eq_s2) \
    ROW(tdd_lemma_s2_chain) \
    ROW(tdd_lemma_s3) \
    ROW(tdd_lemma_s3_inclusive) \
    ROW(tdd_lemma_s3_one_more) \
    ROW(tdd_lemma_s3_path) \
    ROW(tdd_lemma_s4) \
    ROW(tdd_lemma_s4_multinomial) \
    ROW(tdd_lemma_s4_events) \
    ROW(tdd_lemma_s4_sum) \
    ROW(tdd_definition3) \
    ROW(tdd_theorem1) \
    ROW(tdd_theorem1_margin) \
    ROW(tdd_property1) \
    ROW(tdd_property2) \
    ROW(tdd_property3) \
    ROW(tdd_property3_strict) \
    ROW(tdd_lemma_s5) \
    ROW(tdd_lemma_s5_part1) \
    ROW(tdd_lemma_s5_part2) \
    ROW(tdd_corollary_s1) \
    ROW(tdd_lemma_s6) \
    ROW(tdd_lemma_s6_part1) \
    ROW(tdd_lemma_s6_part2) \
    ROW(tdd_lemma_s6_misprint) \
    ROW(tdd_definition_s3) \
    ROW(tdd_lemma_s7) \
    ROW(tdd_lemma_s7_strict) \
    ROW(tdd_lemma_s7_sets) \
    ROW(tae_eq11) \
    ROW(tae_eq12) \
    ROW(tae_eq13) \
    ROW(tae_mst) \
    ROW(tae_sphere) \
    ROW(tae_torus) \
    ROW(tae_theorem1) \
    ROW(tae_theorem1_radius) \
    ROW(tae_theorem1_corrected) \
    ROW(tae_theorem1_corrected_sampled) \
    ROW(tae_eq15) \
    ROW(tae_eq16) \
    ROW(tae_gromov) \
    ROW(tae_eq17) \
    ROW(tae_eq17_sampled) \
    ROW(tae_diameter) \
    ROW(tae_diameter_sampled) \
    ROW(tae_eq18) \
    ROW(tae_eq19) \
    ROW(tae_eq19_sampled) \
    ROW(tae_eq20) \
    ROW(tae_eq23) \
    ROW(tae_eq23_equality) \
    ROW(tae_eq23_corrected) \
    ROW(tae_eq23_corrected_sampled) \
    ROW(tae_eq24) \
    ROW(tae_eq26) \
    ROW(tae_eq26_dependent) \
    ROW(tae_eq27) \
    ROW(tae_eq29) \
    ROW(tae_eq30) \
    ROW(tae_theorem2_iid) \
    ROW(tae_theorem2_iid_sampled) \
    ROW(tae_theorem2_fixed) \
    ROW(tae_monotone) \
    ROW(tae_monotone_sampled) \
    ROW(tae_monotone_strict) \
    ROW(tae_kl) \
    ROW(tae_kl_unnormalised) \
    ROW(tae_eq31) \
    ROW(ours_lemma1) \
    ROW(ours_lemma1_disjoint) \
    ROW(ours_lemma1_overlap) \
    ROW(ours_closed_form) \
    ROW(ours_symmetry) \
    ROW(ours_derivative) \
    ROW(ours_vanishing) \
    ROW(ours_levels_off) \
    ROW(ours_stays) \
    ROW(ours_log_concave_b) \
    ROW(ours_monotone_b) \
    ROW(ours_evaluation) \
    ROW(ours_critical) \
    ROW(ours_chained) \
    ROW(ours_chained_recurrence) \
    ROW(ours_sharp) \
    ROW(ours_sharp_attained) \
    ROW(ours_sharp_l1) \
    ROW(ours_sharp_measures) \
    ROW(ours_sharp_values) \
    ROW(ours_sharp_chance) \
    ROW(ours_union) \
    ROW(ours_union_least) \
    ROW(ours_union_minimal) \
    ROW(ours_hunter) \
    ROW(ours_disjoint) \
    ROW(ours_kuai) \
    ROW(ours_trials) \
    ROW(ours_sorted_deaths) \
    ROW(ours_tails) \
    ROW(ours_tails_sampled) \
    ROW(ours_monotone_tail) \
    ROW(ours_factor_two) \
    ROW(ours_rounding) \
    ROW(ours_slack) \
    ROW(ours_cosine) \
    /* the end */
/* clang-format on */

#define TC_DECLARE_CLAIM(name) extern const tc_claim tc_claim_##name;
TC_CLAIMS(TC_DECLARE_CLAIM)

extern const tc_claim *const tc_claims[];
extern const size_t tc_claim_count;

#endif
