/* Eliminates a variable x by calculus. With the others fixed, the feasible x form intervals, and
 * the zeros of the slope cut these into stretches on which the claim's term is monotone. So the
 * claim need only hold at those zeros, and at the ends of the intervals. */
#include "bounds/prove/search/roots.h"
#include "bounds/prove/search/rules.h"

enum { LOWER, UPPER, EITHER, MOST_ENDS = 24 };

typedef struct {
    tc_term *value;
    int side;
    bool open;
} end;

typedef struct {
    tc_search *search;
    int x;
    tc_goal goal;  /* with only the givens whose roots in x are known */
    tc_goal inner; /* its feasible points, but for finitely many on each line */
    tc_signs given_slopes[TC_MOST_GIVENS];
    end ends[MOST_ENDS];
    int end_count;

    tc_roots turns;
    tc_signs slope_sign; /* the product of the factors of the slope that have one sign */
    tc_term *slope_rest; /* the product of the others; NULL if there are none */
    bool concave;        /* then the turns are not needed */
    bool strictly;       /* whether the term is strictly monotone on each stretch */
} line;

typedef enum { CONTINUOUS, DIFFERENTIABLE } regularity;

/* Lists the terms that must not be 0 for `term` to be regular in x, inner ones first. False if that
 * would not be enough. */
static bool list_hazards(tc_term_list *hazards, tc_terms *terms, tc_term *term, int x,
                         regularity wanted)
{
    tc_term_list parts = {0};
    const unsigned always = TC_KIND(LOG) | TC_KIND(REAL_POWER);
    const unsigned powers = TC_KIND(POWER) | TC_KIND(ROOT);
    const unsigned hopeless = TC_KINDS_SPECIAL | (wanted == CONTINUOUS ? 0 : TC_KINDS_PIECEWISE);
    tc_term_parts(&parts, terms, term, always | powers | hopeless, ~0u);
    bool enough = term->kind != TC_TERM_UNKNOWN;
    for (size_t i = 0; i < parts.count && enough; i++) {
        tc_term *part = parts.items[i];
        if (!tc_term_depends(part, x))
            continue;
        enough = !(hopeless >> part->kind & 1);
        if (enough && (always >> part->kind & 1 || fmpq_sgn(part->operands[1]->number) < 0 ||
                       (part->kind == TC_TERM_ROOT && wanted == DIFFERENTIABLE)))
            tc_term_list_push(hazards, terms, part->operands[0]);
    }
    free(parts.items);
    return enough;
}

/* At the feasible points of `goal`, or at x = *at if that is not NULL. */
static bool is_regular(const line *self, const tc_goal *goal, tc_term *term, regularity wanted,
                       tc_term *at)
{
    tc_terms *terms = &self->search->terms;
    tc_term_list hazards = {0};
    bool regular = list_hazards(&hazards, terms, term, self->x, wanted);
    for (size_t i = 0; i < hazards.count && regular; i++) {
        tc_term *hazard = hazards.items[i];
        regular =
            tc_shows(self->search, goal,
                     at ? tc_term_substitute(terms, hazard, self->x, at) : hazard, TC_NONZERO);
    }
    free(hazards.items);
    return regular;
}

static void add_given(line *self, const tc_goal *whole_line, tc_fact given)
{
    tc_search *search = self->search;
    tc_roots roots = {0};
    tc_signs slope = TC_ZERO;
    bool varies = tc_term_depends(given.term, self->x);
    if (varies) {
        if ((given.signs | TC_ZERO) != TC_NONNEGATIVE ||
            !is_regular(self, whole_line, given.term, CONTINUOUS, NULL) ||
            !tc_solve(&roots, search, whole_line, given.term, self->x) ||
            self->end_count + roots.count > MOST_ENDS)
            return;
        slope =
            is_regular(self, whole_line, given.term, DIFFERENTIABLE, NULL)
                ? tc_provable_signs(search, whole_line,
                                    tc_term_derivative(&search->terms, given.term, self->x), false)
                : TC_ANY_SIGN;
    }
    int side = !(slope & TC_NEGATIVE) ? LOWER : !(slope & TC_POSITIVE) ? UPPER : EITHER;
    for (int i = 0; i < roots.count; i++)
        self->ends[self->end_count++] = (end){roots.items[i], side, given.signs == TC_POSITIVE};
    self->given_slopes[self->goal.given_count] = slope;
    tc_goal_assume(&self->goal, given.term, given.signs);
    tc_goal_assume(&self->inner, given.term,
                   varies && !roots.exception ? TC_POSITIVE : given.signs);
}

static void find_ends(line *self, const tc_goal *goal)
{
    self->goal = *goal;
    self->goal.given_count = 0;
    self->inner = self->goal;
    tc_goal whole_line = self->goal;
    const tc_range *range = &goal->box.ranges[self->x];
    for (int side = LOWER; side <= UPPER; side++) {
        self->ends[self->end_count++] = (end){range->ends[side], side, range->open[side]};
        whole_line.box.ranges[self->x].open[side] = false;
        self->inner.box.ranges[self->x].open[side] = true;
    }
    for (int i = 0; i < goal->given_count; i++)
        if (!tc_term_depends(goal->givens[i].term, self->x))
            tc_goal_assume(&whole_line, goal->givens[i].term, goal->givens[i].signs);
    for (int i = 0; i < goal->given_count; i++)
        add_given(self, &whole_line, goal->givens[i]);
}

/* Learns the sign of one factor of the slope, or else its zeros. */
static bool study_factor(line *self, tc_factor factor)
{
    tc_search *search = self->search;
    bool odd = factor.exponent % 2, zeros_matter = self->strictly && factor.exponent > 0;
    if (!odd && !zeros_matter)
        return true;
    tc_signs signs = tc_provable_signs(search, &self->inner, factor.base, zeros_matter);
    bool changes = odd && tc_signs_within(TC_NONZERO, signs);
    if (changes)
        self->slope_rest = self->slope_rest
                               ? tc_term_multiply(&search->terms, self->slope_rest, factor.base)
                               : factor.base;
    else if (odd && signs & TC_NEGATIVE)
        self->slope_sign = tc_signs_negated(self->slope_sign);
    if (factor.exponent < 0 || !(signs & TC_ZERO) || !(changes || zeros_matter))
        return true;
    bool solved = tc_solve(&self->turns, search, &self->inner, factor.base, self->x);
    self->strictly &= solved && !self->turns.exception;
    return solved || !changes;
}

static tc_outcome eliminate(tc_search *search, const tc_goal *goal, int x);

/* Clearing denominators can spoil a slope whose own slope is simple, so this follows it as it is.
 */
static bool slope_keeps_sign(line *self, tc_term *slope)
{
    tc_search *search = self->search;
    int64_t outer = tc_ration(search, tc_work_left(search) / 2);
    search->depth++;
    bool keeps = false;
    for (slong sign = -1; sign <= 1 && !keeps && search->depth < TC_GREATEST_DEPTH; sign += 2) {
        tc_goal monotone = tc_goal_claiming(
            &self->inner, tc_term_times(&search->terms, sign, slope), TC_NONNEGATIVE);
        keeps = !tc_fails_at_sample(search, &monotone) && !tc_exhausted(search) &&
                eliminate(search, &monotone, self->x) == TC_HOLDS;
        self->slope_sign = tc_sign_of((int)sign);
    }
    search->depth--;
    search->limit = outer;
    if (keeps)
        self->slope_rest = NULL;
    return keeps;
}

static bool study_slope(line *self)
{
    tc_search *search = self->search;
    tc_terms *terms = &search->terms;
    tc_term *slope = tc_term_derivative(terms, self->goal.claim.term, self->x);
    tc_signs evident =
        tc_evident_signs(terms, &self->inner, slope, TC_NO_SIGN, search->budget.precision);
    if (evident != TC_ANY_SIGN && evident != TC_NONZERO && !(self->strictly && evident & TC_ZERO)) {
        self->slope_sign = evident & TC_NEGATIVE ? TC_NEGATIVE : TC_POSITIVE;
        return true;
    }
    const tc_factors *factors = tc_term_factors(terms, tc_simplify(search, &self->inner, slope));
    if (!factors)
        return false;
    self->slope_sign = fmpq_sgn(factors->scale->number) < 0 ? TC_NEGATIVE : TC_POSITIVE;
    self->strictly &= !tc_term_equals(factors->scale, 0);
    bool understood = true;
    for (slong i = 0; i < factors->count && understood; i++)
        understood = study_factor(self, factors->items[i]);
    if (understood)
        return true;
    self->strictly = false;
    self->turns.count = 0;
    if (factors->count > 1 && slope_keeps_sign(self, slope))
        return true;
    self->concave = true;
    return tc_shows(search, &self->inner, tc_term_derivative(terms, slope, self->x),
                    TC_NONPOSITIVE);
}

/* Takes out of `term` the summands c u log u for which u tends to 0 at the end and c stays finite.
 */
static tc_term *without_vanishing_logs(const line *self, const tc_goal *there, tc_term *term,
                                       tc_term *at)
{
    tc_terms *terms = &self->search->terms;
    tc_fraction fraction;
    if (!(term->kinds & TC_KIND(LOG)) ||
        !tc_fraction_init(&fraction, terms, tc_simplify(self->search, &self->inner, term)))
        return term;
    tc_term *rest = NULL, *denominator = tc_fraction_term(&fraction, fraction.denominator);
    for (slong i = 0; i < fraction.count && !rest; i++) {
        tc_term *u = fraction.generators[i]->operands[0];
        tc_trinomial form;
        if (fraction.generators[i]->kind != TC_TERM_LOG ||
            !tc_term_equals(tc_term_normal(terms, tc_term_substitute(terms, u, self->x, at)), 0) ||
            !tc_fraction_trinomial(&form, &fraction, i) || form.middle)
            continue;
        tc_term *divisor = tc_term_multiply(terms, denominator, u);
        tc_term *c = tc_term_normal(terms, tc_term_divide(terms, form.leading, divisor));
        if (is_regular(self, there, u, CONTINUOUS, at) &&
            is_regular(self, there, c, CONTINUOUS, at))
            rest = tc_term_normal(terms, tc_term_divide(terms, form.constant, denominator));
    }
    tc_fraction_clear(&fraction);
    return rest && !tc_exhausted(self->search) ? without_vanishing_logs(self, there, rest, at)
                                               : term;
}

/* What holds in the limit at an open end, given that there are feasible points beside it, and that
 * the term does not fall from there. */
static tc_goal limit_goal(const line *self, const end *limit)
{
    tc_terms *terms = &self->search->terms;
    tc_signs inwards = limit->side == LOWER ? TC_POSITIVE : TC_NEGATIVE;
    tc_goal there = self->goal;
    for (int i = 0; i < there.given_count; i++) {
        tc_signs growth =
            limit->side == EITHER ? TC_ANY_SIGN : tc_signs_product(inwards, self->given_slopes[i]);
        if (tc_term_depends(there.givens[i].term, self->x) && growth != TC_NONPOSITIVE)
            there.givens[i].signs = growth == TC_NEGATIVE ? TC_POSITIVE : TC_NONNEGATIVE;
    }
    const tc_range *range = &there.box.ranges[self->x];
    for (int side = LOWER; side <= UPPER; side++)
        tc_goal_assume(&there, tc_term_subtract(terms, limit->value, range->ends[side]),
                       (side ? TC_NEGATIVE : TC_POSITIVE) | (limit->side == !side ? 0 : TC_ZERO));
    tc_goal_replace(&there, terms, tc_term_variable(terms, self->x), limit->value);
    if (self->slope_rest && !self->concave && limit->side != EITHER &&
        is_regular(self, &there, self->slope_rest, CONTINUOUS, limit->value))
        tc_goal_assume(&there, tc_term_substitute(terms, self->slope_rest, self->x, limit->value),
                       tc_signs_product(inwards, self->slope_sign) | TC_ZERO);
    return there;
}

static tc_outcome argue_at_open_end(const line *self, const end *limit)
{
    tc_search *search = self->search;
    tc_goal there = limit_goal(self, limit);
    tc_term *term = self->goal.claim.term;
    if (!is_regular(self, &there, term, CONTINUOUS, limit->value)) {
        term = without_vanishing_logs(self, &there, term, limit->value);
        if (!is_regular(self, &there, term, CONTINUOUS, limit->value))
            return TC_OPEN;
    }
    there.claim = (tc_fact){term, self->strictly ? TC_NONNEGATIVE : self->goal.claim.signs};
    return tc_argue_with(search, &there, self->x, limit->value);
}

static tc_outcome eliminate(tc_search *search, const tc_goal *goal, int x)
{
    line self = {.search = search, .x = x};
    find_ends(&self, goal);
    for (int i = 0; i < self.end_count; i++)
        self.strictly |= self.ends[i].open && goal->claim.signs == TC_POSITIVE;
    if (!is_regular(&self, &self.goal, goal->claim.term, CONTINUOUS, NULL) ||
        !is_regular(&self, &self.inner, goal->claim.term, DIFFERENTIABLE, NULL) ||
        !study_slope(&self))
        return TC_OPEN;

    tc_outcome outcome = TC_HOLDS;
    for (int i = 0; i < self.turns.count && outcome == TC_HOLDS; i++)
        outcome = tc_argue_at(search, &self.goal, x, self.turns.items[i]);
    int highest = self.slope_rest ? -1 : self.slope_sign == TC_POSITIVE ? UPPER : LOWER;
    for (int i = 0; i < self.end_count && outcome == TC_HOLDS; i++)
        if (self.ends[i].side != highest)
            outcome = self.ends[i].open ? argue_at_open_end(&self, &self.ends[i])
                                        : tc_argue_at(search, &self.goal, x, self.ends[i].value);
    return outcome;
}

tc_outcome tc_follow_slope(tc_search *search, const tc_goal *goal)
{
    uint32_t variables = tc_goal_variables(goal);
    for (int x = 0; x < goal->box.count; x++) {
        if (!(variables >> x & 1))
            continue;
        bool last = variables >> x == 1;
        int64_t outer = tc_ration(search, tc_work_left(search) / (last ? 1 : 2));
        tc_outcome outcome = eliminate(search, goal, x);
        search->limit = outer;
        if (outcome == TC_HOLDS ||
            (outcome == TC_FAILS && tc_fails_at(search, goal, search->point)))
            return outcome;
    }
    return TC_OPEN;
}
