/* What the prover knows of Ψ, R and the critical mass. docs/prove.md lists and proves each fact. */
#include "bounds/prove/search/rules.h"

/* Past the greatest b, the polynomials are too large to be of use. */
enum { MOST_PARTS = 8, GREATEST_DEFINED_B = 256 };

/* The parts of a goal that are values of those functions, and the goal with facts about them. */
typedef struct {
    tc_search *search;
    const tc_goal *premises;
    tc_goal informed;
    tc_term *parts[MOST_PARTS];
    int count;
    bool strictly; /* strict facts are worth looking for */
} knowledge;

static bool add_part(knowledge *self, tc_term *part)
{
    for (int i = 0; i < self->count; i++)
        if (self->parts[i] == part)
            return true;
    if (self->count == MOST_PARTS)
        return false;
    /* Outer parts come first, to be replaced while their arguments are still intact. */
    int i = self->count++;
    for (; i > 0 && self->parts[i - 1]->height < part->height; i--)
        self->parts[i] = self->parts[i - 1];
    self->parts[i] = part;
    return true;
}

static bool gather(knowledge *self, tc_search *search, const tc_goal *goal)
{
    *self = (knowledge){.search = search,
                        .premises = goal,
                        .informed = *goal,
                        .strictly = !(goal->claim.signs & TC_ZERO)};
    tc_term_list parts = {0};
    tc_term_parts(&parts, &search->terms, tc_goal_terms(&search->terms, goal), TC_KINDS_SPECIAL,
                  ~0u);
    bool room = parts.count > 0;
    for (size_t i = 0; i < parts.count && room; i++)
        room = add_part(self, parts.items[i]);
    free(parts.items);
    return room;
}

static bool at_most(const knowledge *self, tc_term *a, tc_term *b)
{
    return a == b || tc_shows(self->search, self->premises,
                              tc_term_subtract(&self->search->terms, b, a), TC_NONNEGATIVE);
}

static void learn_at_most(knowledge *self, tc_term *a, tc_term *b)
{
    tc_goal_assume(&self->informed, tc_term_subtract(&self->search->terms, b, a), TC_NONNEGATIVE);
}

/* The same b, and an l that is no greater. */
static bool sizes_allow(const tc_term *a, const tc_term *b)
{
    return a->operands[2] == b->operands[2] && tc_term_parameter(a, 3) <= tc_term_parameter(b, 3);
}

static bool less(const knowledge *self, tc_term *a, tc_term *b)
{
    return a != b && tc_shows(self->search, self->premises,
                              tc_term_subtract(&self->search->terms, b, a), TC_POSITIVE);
}

/* What is known of the sign of Ψ(u, v) - a. */
static tc_signs compare_psi(const knowledge *self, const tc_term *a, tc_term *u, tc_term *v)
{
    tc_terms *terms = &self->search->terms;
    tc_term *p = a->operands[0], *q = a->operands[1];
    if (!at_most(self, p, u) || !at_most(self, v, q))
        return TC_ANY_SIGN;
    bool strictly =
        self->strictly && ((less(self, p, u) && less(self, v, tc_term_integer(terms, 1))) ||
                           (less(self, v, q) && less(self, tc_term_integer(terms, 0), u)));
    return strictly ? TC_POSITIVE : TC_NONNEGATIVE;
}

/* What their arguments say of the sign of b - a. */
static tc_signs compare(const knowledge *self, const tc_term *a, const tc_term *b)
{
    tc_terms *terms = &self->search->terms;
    tc_term *const *x = a->operands, *const *y = b->operands;
    if (a->kind == TC_TERM_CRITICAL)
        return tc_term_parameter(a, 1) >= tc_term_parameter(b, 1) && at_most(self, y[0], x[0])
                   ? TC_NONNEGATIVE
                   : TC_ANY_SIGN;
    if (!sizes_allow(a, b))
        return TC_ANY_SIGN;
    if (a->kind == TC_TERM_PSI) {
        tc_signs signs = compare_psi(self, a, y[0], y[1]);
        return signs != TC_ANY_SIGN ? signs
                                    : compare_psi(self, a, tc_term_complement(terms, y[1]),
                                                  tc_term_complement(terms, y[0]));
    }
    if (!at_most(self, x[0], y[0]) || !at_most(self, x[1], y[1]))
        return TC_ANY_SIGN;
    return self->strictly && less(self, x[0], y[0]) && less(self, x[1], tc_term_integer(terms, 1))
               ? TC_POSITIVE
               : TC_NONNEGATIVE;
}

/* Ψ(p, R) <= 1 - c, which is of use only beside another Ψ. */
static void learn_reached(knowledge *self)
{
    tc_terms *terms = &self->search->terms;
    const knowledge found = *self;
    bool mentions_psi = false;
    for (int i = 0; i < found.count; i++)
        mentions_psi |= found.parts[i]->kind == TC_TERM_PSI;
    for (int i = 0; i < found.count && mentions_psi; i++) {
        tc_term *mass = found.parts[i];
        if (mass->kind != TC_TERM_MASS)
            continue;
        tc_term *reached = tc_term_psi(terms, mass->operands[0], mass, tc_term_parameter(mass, 2),
                                       tc_term_parameter(mass, 3));
        if (reached->kind == TC_TERM_PSI && add_part(self, reached))
            learn_at_most(self, reached, tc_term_complement(terms, mass->operands[1]));
    }
}

static void learn_order(knowledge *self, tc_term *a)
{
    tc_terms *terms = &self->search->terms;
    if (a->kind == TC_TERM_MASS)
        learn_at_most(self, a->operands[0], a);
    if (a->kind == TC_TERM_PSI && self->strictly &&
        less(self, tc_term_integer(terms, 0), a->operands[0]) &&
        less(self, a->operands[1], tc_term_integer(terms, 1)))
        tc_goal_assume(&self->informed, a, TC_POSITIVE);
    for (int i = 0; i < self->count; i++) {
        tc_term *b = self->parts[i];
        tc_signs signs = a != b && a->kind == b->kind ? compare(self, a, b) : TC_ANY_SIGN;
        if (signs != TC_ANY_SIGN)
            tc_goal_assume(&self->informed, tc_term_subtract(terms, b, a), signs);
    }
}

/* Argues with a new variable for each part, of which only the facts are known. */
static tc_outcome argue_from_facts(knowledge *self)
{
    tc_terms *terms = &self->search->terms;
    learn_reached(self);
    for (int i = 0; i < self->count; i++)
        learn_order(self, self->parts[i]);
    for (int i = 0; i < self->count; i++) {
        tc_term *upper =
            tc_term_fraction(terms, 1, self->parts[i]->kind == TC_TERM_CRITICAL ? 2 : 1);
        tc_term *variable = tc_goal_new_variable(&self->informed, terms, upper);
        if (!variable)
            return TC_OPEN;
        tc_goal_replace(&self->informed, terms, self->parts[i], variable);
    }
    return tc_argue_whole(self->search, &self->informed) == TC_HOLDS ? TC_HOLDS : TC_OPEN;
}

tc_outcome tc_use_monotonicity(tc_search *search, const tc_goal *goal)
{
    knowledge self;
    return goal->claim.term->kinds & TC_KINDS_SPECIAL && gather(&self, search, goal)
               ? argue_from_facts(&self)
               : TC_INAPPLICABLE;
}

/* R <= q if Ψ(p, q) <= 1 - c; and R = p if c <= p^b + (1 - p)^b, as it is when p is at most the
 * critical mass. */
static void learn_level(knowledge *self, const knowledge *found, tc_term *mass)
{
    tc_terms *terms = &self->search->terms;
    tc_term *p = mass->operands[0], *c = mass->operands[1], *level = tc_term_complement(terms, c);
    bool stays = at_most(self, c, tc_term_one_sided(terms, p, tc_term_parameter(mass, 2)));
    for (int i = 0; i < found->count; i++) {
        tc_term *part = found->parts[i], *const *x = part->operands;
        if (part->kind == TC_TERM_CRITICAL && x[1] == mass->operands[2])
            stays = stays ||
                    (at_most(self, c, x[0]) &&
                     (at_most(self, p, part) || at_most(self, tc_term_complement(terms, p), part)));
        if (part->kind == TC_TERM_PSI && x[1] != mass && sizes_allow(mass, part) &&
            at_most(self, p, x[0]) && at_most(self, part, level))
            learn_at_most(self, mass, x[1]);
    }
    if (stays)
        learn_at_most(self, mass, p);
}

/* The facts that tie R to Ψ. The claim is supposed false while they are gathered, which lets each
 * be used in both directions. */
tc_outcome tc_use_level_facts(tc_search *search, const tc_goal *goal)
{
    knowledge found;
    if (!gather(&found, search, goal))
        return TC_INAPPLICABLE;
    tc_goal otherwise = tc_goal_assuming(goal, goal->claim.term, TC_ANY_SIGN & ~goal->claim.signs);
    knowledge self = found;
    self.premises = &otherwise;
    if (search->within_levels)
        return TC_INAPPLICABLE;
    search->within_levels = true;
    for (int i = 0; i < found.count; i++)
        if (found.parts[i]->kind == TC_TERM_MASS)
            learn_level(&self, &found, found.parts[i]);
    tc_outcome outcome = argue_from_facts(&self);
    search->within_levels = false;
    return outcome;
}

/* R is p if c <= p^b + (1 - p)^b, and otherwise a q > p with Ψ(p, q) = 1 - c. */
static tc_outcome define_mass(tc_search *search, const tc_goal *goal, tc_term *mass)
{
    tc_terms *terms = &search->terms;
    tc_term *p = mass->operands[0], *c = mass->operands[1];
    slong b = tc_term_parameter(mass, 2), l = tc_term_parameter(mass, 3);
    tc_term *slack = tc_term_subtract(terms, tc_term_one_sided(terms, p, b), c);
    tc_goal stays = tc_goal_assuming(goal, slack, TC_NONNEGATIVE);
    tc_goal grows = tc_goal_assuming(goal, slack, TC_NEGATIVE);
    tc_term *q = tc_goal_new_variable(&grows, terms, tc_term_integer(terms, 1));
    tc_term *psi = q ? tc_term_psi(terms, p, q, b, l) : NULL;
    if (!psi || psi->kind != TC_TERM_PSI)
        return TC_OPEN;
    tc_goal_replace(&stays, terms, mass, p);
    tc_goal_replace(&grows, terms, mass, q);
    tc_goal_assume(&grows, tc_term_subtract(terms, q, p), TC_POSITIVE);
    tc_goal_assume(
        &grows,
        tc_term_subtract(terms, tc_term_psi_formula(terms, psi), tc_term_complement(terms, c)),
        TC_ZERO);
    tc_outcome outcome = tc_argue(search, &stays);
    return outcome == TC_HOLDS ? tc_argue(search, &grows) : outcome;
}

tc_outcome tc_use_definition(tc_search *search, const tc_goal *goal)
{
    tc_terms *terms = &search->terms;
    tc_term *part = tc_term_innermost(tc_goal_terms(terms, goal), TC_KINDS_SPECIAL);
    if (!part ||
        tc_term_parameter(part, part->kind == TC_TERM_CRITICAL ? 1 : 2) > GREATEST_DEFINED_B)
        return TC_INAPPLICABLE;
    if (part->kind == TC_TERM_MASS)
        return define_mass(search, goal, part);
    tc_goal defined = *goal;
    tc_term *value = part->kind == TC_TERM_PSI
                         ? tc_term_psi_formula(terms, part)
                         : tc_goal_new_variable(&defined, terms, tc_term_fraction(terms, 1, 2));
    if (!value)
        return TC_OPEN;
    tc_goal_replace(&defined, terms, part, value);
    if (part->kind == TC_TERM_CRITICAL)
        tc_goal_assume(&defined,
                       tc_term_subtract(terms,
                                        tc_term_one_sided(terms, value, tc_term_parameter(part, 1)),
                                        part->operands[0]),
                       TC_ZERO);
    return tc_argue(search, &defined);
}
