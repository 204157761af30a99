/* Rules that split a goal into cases. */
#include "bounds/prove/search/roots.h"
#include "bounds/prove/search/rules.h"

static tc_outcome argue_at_roots(tc_search *search, const tc_goal *goal, int equation, int x)
{
    tc_goal others = tc_goal_without(goal, equation);
    tc_roots roots = {0};
    if (!tc_solve(&roots, search, &others, goal->givens[equation].term, x))
        return TC_INAPPLICABLE;
    tc_outcome outcome = TC_HOLDS;
    for (int i = 0; i < roots.count && outcome == TC_HOLDS; i++)
        outcome = tc_argue_at(search, goal, x, roots.items[i]);
    if (outcome != TC_HOLDS || !roots.exception)
        return outcome;
    tc_goal exceptional = tc_goal_assuming(goal, roots.exception, TC_ZERO);
    return tc_argue(search, &exceptional);
}

/* 0 if the term is x times a number plus the rest, 1 for another coefficient, 2 if not linear. */
static int awkwardness(tc_terms *terms, tc_term *term, int x)
{
    tc_term *slope = tc_term_normal(terms, tc_term_derivative(terms, term, x));
    return tc_term_is_number(slope) ? 0 : 1 + tc_term_depends(slope, x);
}

/* The newest equation first, for the variable that it gives most simply. */
tc_outcome tc_solve_equation(tc_search *search, const tc_goal *goal)
{
    for (int i = goal->given_count; i-- > 0;) {
        tc_term *term = goal->givens[i].term;
        for (int level = 0; level < 3 && goal->givens[i].signs == TC_ZERO; level++) {
            for (int x = goal->box.count; x-- > 0;) {
                if (!tc_term_depends(term, x) || awkwardness(&search->terms, term, x) != level)
                    continue;
                tc_outcome outcome = argue_at_roots(search, goal, i, x);
                if (outcome != TC_INAPPLICABLE)
                    return outcome;
            }
        }
    }
    return TC_INAPPLICABLE;
}

tc_outcome tc_split_unequal(tc_search *search, const tc_goal *goal)
{
    for (int i = 0; i < goal->given_count; i++) {
        if (goal->givens[i].signs != TC_NONZERO)
            continue;
        tc_goal side = *goal;
        side.givens[i].signs = TC_POSITIVE;
        tc_outcome outcome = tc_argue(search, &side);
        side.givens[i].signs = TC_NEGATIVE;
        return outcome == TC_HOLDS ? tc_argue(search, &side) : outcome;
    }
    return TC_INAPPLICABLE;
}

/* The goal with `value` for `part`, where `term` has one of the signs. */
static tc_outcome argue_replaced(tc_search *search, const tc_goal *goal, tc_term *part,
                                 tc_term *value, tc_term *term, tc_signs signs)
{
    tc_goal replaced = *goal;
    tc_goal_replace(&replaced, &search->terms, part, value);
    if (signs != TC_ANY_SIGN)
        tc_goal_assume(&replaced, term, signs);
    return tc_argue(search, &replaced);
}

tc_outcome tc_split_piecewise(tc_search *search, const tc_goal *goal)
{
    tc_terms *terms = &search->terms;
    tc_term *part = tc_term_innermost(tc_goal_terms(terms, goal), TC_KINDS_PIECEWISE);
    tc_goal normal = *goal;
    if (!part) {
        /* Squaring a root leaves an absolute value. */
        normal.claim.term = tc_term_normal(terms, goal->claim.term);
        part = tc_term_innermost(normal.claim.term, TC_KINDS_PIECEWISE);
    }
    if (!part)
        return TC_INAPPLICABLE;
    tc_term *branches[2];
    tc_branches(branches, terms, part);
    tc_term *lead = tc_term_subtract(terms, branches[0], branches[1]);
    tc_goal plain = *goal;
    for (int i = plain.given_count; i-- > 0;)
        if (plain.givens[i].term->kinds & TC_KINDS_PIECEWISE)
            plain = tc_goal_without(&plain, i);
    int64_t outer = tc_ration(search, tc_work_left(search) / 4);
    tc_signs signs = tc_provable_signs(search, &plain, lead, false);
    search->limit = outer;
    if (!tc_signs_within(TC_NONZERO, signs))
        return argue_replaced(search, &normal, part, branches[signs & TC_NEGATIVE], lead,
                              TC_ANY_SIGN);
    tc_outcome outcome = argue_replaced(search, &normal, part, branches[0], lead, TC_NONNEGATIVE);
    return outcome == TC_HOLDS
               ? argue_replaced(search, &normal, part, branches[1], lead, TC_NONPOSITIVE)
               : outcome;
}

/* |u|^v is exp(v log |u|) unless u = 0, and then it is 0 or 1. */
tc_outcome tc_split_real_power(tc_search *search, const tc_goal *goal)
{
    tc_terms *terms = &search->terms;
    tc_term *part = tc_term_innermost(tc_goal_terms(terms, goal), TC_KIND(REAL_POWER));
    if (!part)
        return TC_INAPPLICABLE;
    tc_term *u = part->operands[0], *v = part->operands[1];
    tc_term *exponential = tc_term_exp(terms, tc_term_multiply(terms, v, tc_term_log(terms, u)));
    tc_outcome outcome = argue_replaced(search, goal, part, exponential, u, TC_NONZERO);
    tc_goal at_zero = tc_goal_assuming(goal, u, TC_ZERO);
    if (outcome == TC_HOLDS)
        outcome = argue_replaced(search, &at_zero, part, tc_term_integer(terms, 0), v, TC_POSITIVE);
    if (outcome == TC_HOLDS)
        outcome = argue_replaced(search, &at_zero, part, tc_term_integer(terms, 1), v, TC_ZERO);
    return outcome;
}

/* = is >= and <=. != is > or <, or else = is impossible. */
tc_outcome tc_split_claim(tc_search *search, const tc_goal *goal)
{
    tc_term *term = goal->claim.term;
    if (goal->claim.signs == TC_ZERO) {
        tc_goal half = tc_goal_claiming(goal, term, TC_NONNEGATIVE);
        tc_outcome outcome = tc_argue(search, &half);
        half.claim.signs = TC_NONPOSITIVE;
        return outcome == TC_HOLDS ? tc_argue(search, &half) : outcome;
    }
    if (goal->claim.signs != TC_NONZERO)
        return TC_INAPPLICABLE;
    if (tc_shows(search, goal, term, TC_POSITIVE) || tc_shows(search, goal, term, TC_NEGATIVE))
        return TC_HOLDS;
    tc_goal vanishing = tc_goal_impossible(&search->terms, goal);
    tc_goal_assume(&vanishing, term, TC_ZERO);
    return tc_argue_whole(search, &vanishing);
}

/* Cuts along x = y, x = -y or x = 1 - y if the two sides of the claim are equal there, which turns
 * that line into an end. */
tc_outcome tc_split_diagonal(tc_search *search, const tc_goal *goal)
{
    tc_terms *terms = &search->terms;
    tc_term *term = goal->claim.term;
    for (int pair = 0; pair < goal->box.count * goal->box.count; pair++) {
        int x = pair / goal->box.count, y = pair % goal->box.count;
        if (x >= y || !tc_term_depends(term, x) || !tc_term_depends(term, y) ||
            tc_exhausted(search))
            continue;
        tc_term *other = tc_term_variable(terms, y);
        tc_term *lines[] = {other, tc_term_negate(terms, other), tc_term_complement(terms, other),
                            NULL};
        for (size_t i = 0; lines[i]; i++) {
            tc_term *gap = tc_term_subtract(terms, tc_term_variable(terms, x), lines[i]);
            tc_signs signs =
                tc_evident_signs(terms, goal, gap, TC_NO_SIGN, search->budget.precision);
            if (tc_signs_within(TC_NONZERO, signs) &&
                tc_term_equals(
                    tc_simplify(search, goal, tc_term_substitute(terms, term, x, lines[i])), 0))
                return tc_argue_cases(search, goal, gap, TC_NONNEGATIVE);
        }
    }
    return TC_INAPPLICABLE;
}
