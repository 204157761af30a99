/* Rules that put a new variable in the place of an awkward part. */
#include "bounds/prove/search/rules.h"

/* Replaces the roots of one linear base by powers of a new variable t, with t^k = |base|. */
static tc_outcome name_roots(tc_search *search, const tc_goal *goal, const tc_term_list *roots,
                             tc_term *base)
{
    tc_terms *terms = &search->terms;
    ulong k = 1;
    for (size_t i = 0; i < roots->count && k <= TC_HIGHEST_ROOT; i++) {
        ulong degree = fmpz_get_ui(fmpq_denref(roots->items[i]->operands[1]->number));
        if (roots->items[i]->operands[0] == base)
            k *= degree / n_gcd(k, degree);
    }
    tc_term *size = tc_simplify(search, goal, tc_term_abs(terms, base));
    tc_term *bound =
        tc_ceiling(search, goal, tc_term_abs_power(terms, base, tc_term_fraction(terms, 1, k)));
    tc_goal named = *goal;
    tc_term *t = bound ? tc_goal_new_variable(&named, terms, bound) : NULL;
    if (!t || k > TC_HIGHEST_ROOT || size->kinds & TC_KINDS_PIECEWISE)
        return TC_INAPPLICABLE;
    for (size_t i = 0; i < roots->count; i++)
        if (roots->items[i]->operands[0] == base)
            tc_goal_replace(
                &named, terms, roots->items[i],
                tc_term_build(terms, TC_TERM_ROOT,
                              (tc_term *[4]){t, tc_term_times(terms, (slong)k,
                                                              roots->items[i]->operands[1])}));
    tc_goal_assume(&named, tc_term_subtract(terms, size, tc_term_power(terms, t, (slong)k)),
                   TC_ZERO);
    return tc_argue(search, &named);
}

/* `wanted` is the base to take, or NULL for any. */
static tc_outcome name_first_root(tc_search *search, const tc_goal *goal, const tc_term *wanted)
{
    tc_terms *terms = &search->terms;
    tc_goal normal =
        tc_goal_claiming(goal, tc_term_normal(terms, goal->claim.term), goal->claim.signs);
    tc_term_list roots = {0};
    tc_term_parts(&roots, terms, tc_goal_terms(terms, &normal), TC_KIND(ROOT), ~0u);
    tc_outcome outcome = TC_INAPPLICABLE;
    for (size_t i = 0; i < roots.count && outcome == TC_INAPPLICABLE; i++) {
        tc_term *base = roots.items[i]->operands[0];
        if ((!wanted || base == wanted) && tc_linear_variable(terms, base, 0) >= 0)
            outcome = name_roots(search, &normal, &roots, base);
    }
    free(roots.items);
    return outcome;
}

tc_outcome tc_name_root(tc_search *search, const tc_goal *goal)
{
    return name_first_root(search, goal, NULL);
}

/* The claim in t = `part`, if that takes the place of all the part's variables; otherwise NULL. */
static tc_term *in_terms_of(tc_search *search, const tc_goal *goal, tc_term *part, tc_term *t)
{
    tc_terms *terms = &search->terms;
    tc_term *claim = tc_term_replace(terms, goal->claim.term, part, t);
    if (!(claim->variables & part->variables))
        return claim;
    /* The part may also occur in disguise, as in exp(-a b) + a b. Adding a multiple of t - part
     * changes nothing, and the right multiple leaves only t. */
    int x = __builtin_ctz(claim->variables & part->variables);
    tc_term *multiple =
        tc_term_normal(terms, tc_term_divide(terms, tc_term_derivative(terms, claim, x),
                                             tc_term_derivative(terms, part, x)));
    tc_enclose_over(terms, &goal->box, search->budget.precision);
    if (multiple->variables & part->variables || !tc_enclose(terms, multiple)->smooth)
        return NULL;
    tc_term *nothing = tc_term_multiply(terms, multiple, tc_term_subtract(terms, t, part));
    claim = tc_term_normal(terms, tc_term_add(terms, claim, nothing));
    return claim->variables & part->variables ? NULL : claim;
}

static bool holds_in_terms_of(tc_search *search, const tc_goal *goal, tc_term *part)
{
    tc_terms *terms = &search->terms;
    tc_term *upper = tc_ceiling(search, goal, part);
    tc_term *lower = tc_ceiling(search, goal, tc_term_negate(terms, part));
    tc_goal named = *goal;
    tc_term *t = upper && lower ? tc_goal_new_variable(&named, terms, upper) : NULL;
    if (!t)
        return false;
    named.box.ranges[t->variable].ends[0] = tc_term_negate(terms, lower);
    tc_term *claim = in_terms_of(search, &named, part, t);
    if (!claim)
        return false;
    tc_goal_replace(&named, terms, part, t);
    tc_goal_assume(&named, t, tc_provable_signs(search, goal, part, true));
    return tc_shows(search, &named, claim, goal->claim.signs);
}

/* exp(u) >= 1 + u holds whatever u is made of. */
tc_outcome tc_name_argument(tc_search *search, const tc_goal *goal)
{
    tc_term_list calls = {0};
    tc_term_parts(&calls, &search->terms, goal->claim.term, TC_KIND(EXP) | TC_KIND(LOG), ~0u);
    bool holds = false;
    for (size_t i = calls.count; i-- > 0 && !holds && !tc_exhausted(search);) {
        tc_term *part = calls.items[i]->operands[0];
        bool simple = __builtin_popcount(part->variables) <= 1 &&
                      (!part->variables || tc_linear_variable(&search->terms, part, 0) >= 0);
        holds = !simple && holds_in_terms_of(search, goal, part);
    }
    free(calls.items);
    return holds ? TC_HOLDS : TC_INAPPLICABLE;
}

/* Near 0 a logarithm is weaker than any root: for |u| <= 1, log |u| = -t |u|^(-1/8) with t between
 * 0 and 8/e. */
tc_outcome tc_tame_logarithm(tc_search *search, const tc_goal *goal)
{
    tc_terms *terms = &search->terms;
    tc_goal tamed =
        tc_goal_claiming(goal, tc_term_normal(terms, goal->claim.term), goal->claim.signs);
    tc_term_list logarithms = {0};
    tc_term_parts(&logarithms, terms, tamed.claim.term, TC_KIND(LOG), ~0u);
    tc_enclose_over(terms, &goal->box, search->budget.precision);
    tc_term *found = NULL;
    for (size_t i = 0; i < logarithms.count && !found; i++) {
        const tc_interval *range = &tc_enclose(terms, logarithms.items[i])->range;
        if (arf_is_neg_inf(range->lower) && arf_sgn(range->upper) < 0)
            found = logarithms.items[i];
    }
    free(logarithms.items);
    tc_term *t = found ? tc_goal_new_variable(&tamed, terms, tc_term_integer(terms, 3)) : NULL;
    if (!t)
        return TC_INAPPLICABLE;
    tc_term *root = tc_term_abs_power(terms, found->operands[0], tc_term_fraction(terms, -1, 8));
    tc_term *bound = tc_term_multiply(terms, tc_term_negate(terms, t), root);
    tamed.claim.term =
        tc_term_normal(terms, tc_term_replace(terms, tamed.claim.term, found, bound));
    tc_outcome outcome = name_first_root(search, &tamed, found->operands[0]);
    return outcome == TC_INAPPLICABLE ? tc_argue_whole(search, &tamed) : outcome;
}
