#include "bounds/prove/search/goal.h"

void tc_goal_assume(tc_goal *goal, tc_term *term, tc_signs signs)
{
    if (goal->given_count < TC_MOST_GIVENS)
        goal->givens[goal->given_count++] = (tc_fact){term, signs};
}

tc_goal tc_goal_assuming(const tc_goal *goal, tc_term *term, tc_signs signs)
{
    tc_goal copy = *goal;
    tc_goal_assume(&copy, term, signs);
    return copy;
}

tc_goal tc_goal_claiming(const tc_goal *goal, tc_term *term, tc_signs signs)
{
    tc_goal copy = *goal;
    copy.claim = (tc_fact){term, signs};
    return copy;
}

tc_goal tc_goal_without(const tc_goal *goal, int given)
{
    tc_goal copy = *goal;
    copy.given_count--;
    for (int i = given; i < copy.given_count; i++)
        copy.givens[i] = goal->givens[i + 1];
    return copy;
}

tc_goal tc_goal_impossible(tc_terms *terms, const tc_goal *goal)
{
    return tc_goal_claiming(goal, tc_term_integer(terms, -1), TC_NONNEGATIVE);
}

void tc_goal_replace(tc_goal *goal, tc_terms *terms, tc_term *from, tc_term *to)
{
    goal->claim.term = tc_term_replace(terms, goal->claim.term, from, to);
    for (int i = 0; i < goal->given_count; i++)
        goal->givens[i].term = tc_term_replace(terms, goal->givens[i].term, from, to);
}

tc_term *tc_goal_new_variable(tc_goal *goal, tc_terms *terms, tc_term *upper)
{
    if (goal->box.count == TC_BOX_VARIABLES)
        return NULL;
    goal->box.ranges[goal->box.count] = (tc_range){.ends = {tc_term_integer(terms, 0), upper}};
    return tc_term_variable(terms, goal->box.count++);
}

uint32_t tc_goal_variables(const tc_goal *goal)
{
    uint32_t variables = goal->claim.term->variables;
    for (int i = 0; i < goal->given_count; i++)
        variables |= goal->givens[i].term->variables;
    return variables;
}

static tc_term *tuple(tc_terms *terms, tc_term *a, tc_term *b, tc_term *c, tc_term *d)
{
    return tc_term_intern(terms, TC_TERM_TUPLE, (tc_term *[4]){a, b, c, d});
}

tc_term *tc_goal_terms(tc_terms *terms, const tc_goal *goal)
{
    tc_term *all = tuple(terms, goal->claim.term, NULL, NULL, NULL);
    for (int i = 0; i < goal->given_count; i++)
        all = tuple(terms, all, goal->givens[i].term, NULL, NULL);
    return all;
}

tc_term *tc_goal_key(tc_terms *terms, const tc_goal *goal)
{
    tc_term *key =
        tuple(terms, goal->claim.term, tc_term_integer(terms, goal->claim.signs), NULL, NULL);
    for (int i = 0; i < goal->given_count; i++)
        key = tuple(terms, key, goal->givens[i].term, tc_term_integer(terms, goal->givens[i].signs),
                    NULL);
    uint32_t variables = key->variables;
    for (int x = 0; x < goal->box.count; x++) {
        const tc_range *range = &goal->box.ranges[x];
        if (variables >> x & 1)
            key = tuple(terms, key, range->ends[0], range->ends[1],
                        tc_term_integer(terms, 2 * range->open[0] + range->open[1]));
    }
    return key;
}

/* The signs that givens allow a term whose normal form is `normal`. */
static tc_signs given_signs(tc_terms *terms, const tc_goal *goal, tc_term *normal)
{
    tc_term *scale, *given_scale, *core = tc_term_unscaled(&scale, terms, normal);
    tc_signs signs = TC_ANY_SIGN;
    for (int i = 0; i < goal->given_count && core->kind != TC_TERM_UNKNOWN; i++) {
        tc_term *given = tc_term_normal(terms, goal->givens[i].term);
        if (tc_term_is_number(given) || tc_term_unscaled(&given_scale, terms, given) != core)
            continue;
        int ratio = fmpq_sgn(scale->number) * fmpq_sgn(given_scale->number);
        signs &= tc_signs_product(tc_sign_of(ratio), goal->givens[i].signs);
    }
    return signs;
}

tc_signs tc_evident_signs(tc_terms *terms, const tc_goal *goal, tc_term *term, tc_signs enough,
                          slong precision)
{
    tc_enclose_over(terms, &goal->box, precision);
    tc_signs signs = tc_enclose(terms, term)->signs;
    if (tc_signs_within(signs, enough) || !(signs & (signs - 1)))
        return signs;
    tc_term *normal = tc_term_normal(terms, term);
    return signs & tc_enclose(terms, normal)->signs & given_signs(terms, goal, normal);
}

static void orient(tc_fact *fact, tc_terms *terms)
{
    if (fact->signs == TC_NEGATIVE || fact->signs == TC_NONPOSITIVE)
        *fact = (tc_fact){tc_term_negate(terms, fact->term), tc_signs_negated(fact->signs)};
}

/* Narrows the range of x so that x - bound has one of the signs; false if a range cannot say it. */
static bool narrow(tc_range *range, tc_term *bound, tc_signs signs)
{
    if (signs == TC_NONZERO) {
        for (int side = 0; side < 2; side++)
            range->open[side] |= range->ends[side] == bound;
        return !tc_range_contains(range, bound);
    }
    for (int side = 0; side < 2; side++) {
        int inwards = fmpq_cmp(bound->number, range->ends[side]->number) * (side ? -1 : 1);
        if (signs & (side ? TC_POSITIVE : TC_NEGATIVE) || inwards < 0)
            continue;
        range->open[side] = !(signs & TC_ZERO) || (inwards == 0 && range->open[side]);
        range->ends[side] = bound;
    }
    return true;
}

/* Moves a fact of the form a x + b into the box. */
static bool absorb(tc_box *box, tc_terms *terms, tc_fact fact)
{
    tc_term *normal = tc_term_normal(terms, fact.term);
    if (__builtin_popcount(normal->variables) != 1 || normal->kinds & ~TC_KINDS_RATIONAL ||
        normal->kinds & TC_KIND(POWER))
        return false;
    int x = __builtin_ctz(normal->variables);
    tc_term *slope = tc_term_derivative(terms, normal, x);
    tc_term *offset = tc_term_substitute(terms, normal, x, tc_term_integer(terms, 0));
    tc_term *root = tc_term_divide(terms, tc_term_negate(terms, offset), slope);
    return tc_term_is_number(slope) && tc_term_is_number(root) &&
           narrow(&box->ranges[x], root,
                  tc_signs_product(tc_sign_of(fmpq_sgn(slope->number)), fact.signs));
}

static bool is_empty(const tc_box *box)
{
    for (int x = 0; x < box->count; x++) {
        const tc_range *range = &box->ranges[x];
        if (range->ends[0] == range->ends[1]
                ? range->open[0] || range->open[1]
                : fmpq_cmp(range->ends[0]->number, range->ends[1]->number) > 0)
            return true;
    }
    return false;
}

bool tc_goal_tidy(tc_goal *goal, tc_terms *terms, slong precision)
{
    for (bool narrowed = true; narrowed;) {
        narrowed = false;
        uint32_t variables = tc_goal_variables(goal);
        for (int x = 0; x < goal->box.count; x++)
            if (variables >> x & 1 && goal->box.ranges[x].ends[0] == goal->box.ranges[x].ends[1])
                tc_goal_replace(goal, terms, tc_term_variable(terms, x),
                                goal->box.ranges[x].ends[0]);
        const tc_goal before = *goal;
        goal->given_count = 0;
        for (int i = 0; i < before.given_count; i++) {
            tc_fact fact = before.givens[i];
            tc_signs evident = tc_evident_signs(terms, goal, fact.term, fact.signs, precision);
            if (!(evident & fact.signs))
                return false;
            if (fact.term->kind == TC_TERM_UNKNOWN || tc_signs_within(evident, fact.signs))
                continue;
            /* Of x >= 0 and x <= 0 the second becomes x = 0; of x >= 0 and x != 0, x > 0. */
            if (fact.signs == TC_NONZERO || (fact.signs & evident) == TC_ZERO)
                fact.signs &= evident;
            orient(&fact, terms);
            tc_term *normal = tc_term_normal(terms, fact.term);
            if (absorb(&goal->box, terms, fact))
                narrowed = true;
            else
                tc_goal_assume(goal, normal->size < fact.term->size ? normal : fact.term,
                               fact.signs);
            if (is_empty(&goal->box))
                return false;
        }
    }
    orient(&goal->claim, terms);
    return !is_empty(&goal->box);
}

bool tc_range_contains(const tc_range *range, const tc_term *value)
{
    int above = fmpq_cmp(value->number, range->ends[0]->number);
    int below = fmpq_cmp(range->ends[1]->number, value->number);
    return (above > 0 || (above == 0 && !range->open[0])) &&
           (below > 0 || (below == 0 && !range->open[1]));
}

tc_term *tc_range_at(tc_terms *terms, const tc_range *range, tc_term *share)
{
    tc_term *width = tc_term_subtract(terms, range->ends[1], range->ends[0]);
    return tc_term_add(terms, range->ends[0], tc_term_multiply(terms, share, width));
}

/* Among integers FLINT takes the least, so this mirrors negative ranges to get the nearest to 0. */
static void simplest_between(fmpq_t simplest, const fmpq_t a, const fmpq_t b)
{
    int sign = fmpq_sgn(a) * fmpq_sgn(b) > 0 ? fmpq_sgn(a) : 0;
    fmpq *ends = _fmpq_vec_init(2);
    fmpq_abs(ends, a);
    fmpq_abs(ends + 1, b);
    fmpq_simplest_between(simplest, ends, ends + 1);
    fmpq_mul_si(simplest, simplest, sign);
    _fmpq_vec_clear(ends, 2);
}

tc_term *tc_simplest_between(tc_terms *terms, const tc_term *a, const tc_term *b)
{
    fmpq_t simplest;
    fmpq_init(simplest);
    simplest_between(simplest, a->number, b->number);
    tc_term *number = tc_term_number(terms, simplest);
    fmpq_clear(simplest);
    return number;
}

tc_term *tc_range_middle(tc_terms *terms, const tc_range *range)
{
    const fmpq *lower = range->ends[0]->number, *upper = range->ends[1]->number;
    if (fmpq_sgn(lower) * fmpq_sgn(upper) < 0)
        return tc_term_integer(terms, 0);
    fmpq *inner = _fmpq_vec_init(3), *quarter = inner + 2;
    fmpq_sub(quarter, upper, lower);
    fmpq_div_2exp(quarter, quarter, 2);
    fmpq_add(inner, lower, quarter);
    fmpq_sub(inner + 1, upper, quarter);
    simplest_between(quarter, inner, inner + 1);
    terms->work += 15 + (int64_t)fmpq_height_bits(quarter) / 2;
    tc_term *middle = tc_term_number(terms, quarter);
    _fmpq_vec_clear(inner, 3);
    return middle;
}

tc_term *tc_range_simplest(tc_terms *terms, const tc_range *range)
{
    tc_term *simplest = tc_simplest_between(terms, range->ends[0], range->ends[1]);
    if (tc_range_contains(range, simplest))
        return simplest;
    tc_range inner = {.ends = {range->ends[0], range->ends[1]}};
    for (int side = 0; side < 2; side++)
        if (range->open[side])
            inner.ends[side] =
                tc_range_at(terms, range, tc_term_fraction(terms, side ? 63 : 1, 64));
    simplest = tc_simplest_between(terms, inner.ends[0], inner.ends[1]);
    return tc_range_contains(range, simplest) ? simplest : tc_range_middle(terms, range);
}

void tc_range_cut(tc_range *range, tc_term *at, int part)
{
    range->ends[!part] = at;
    range->open[!part] = false;
}

tc_box tc_point_box(const tc_point *point, int count)
{
    tc_box box = {.count = count};
    for (int x = 0; x < count; x++)
        box.ranges[x].ends[0] = box.ranges[x].ends[1] = point->values[x];
    return box;
}
