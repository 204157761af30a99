#include "bounds/prove/search/roots.h"

/* How many exponentials, logarithms and roots may be undone, one after another. */
enum { MOST_INVERSIONS = 2 };

typedef struct {
    tc_roots *roots;
    tc_search *search;
    const tc_goal *goal;
    int x;
} solver;

static bool solve(const solver *self, tc_term *term, int inversions);

static bool add_root(const solver *self, tc_term *root)
{
    tc_roots *roots = self->roots;
    root = tc_simplify(self->search, self->goal, root);
    for (int i = 0; i < roots->count; i++)
        if (roots->items[i] == root)
            return true;
    if (roots->count == TC_MOST_ROOTS || root->kind == TC_TERM_UNKNOWN)
        return false;
    roots->items[roots->count++] = root;
    return true;
}

/* part = value */
static bool solve_part(const solver *self, tc_term *part, tc_term *value, int inversions)
{
    tc_terms *terms = &self->search->terms;
    if (part->kind == TC_TERM_VARIABLE)
        return add_root(self, value);
    tc_term *inner = part->operands[0];
    if (part->kind == TC_TERM_EXP)
        return tc_term_equals(value, 0) ||
               solve(self, tc_term_subtract(terms, inner, tc_term_log(terms, value)),
                     inversions + 1);
    tc_term *size =
        part->kind == TC_TERM_LOG
            ? tc_term_exp(terms, value)
            : tc_term_abs_power(terms, value, tc_term_power(terms, part->operands[1], -1));
    tc_signs signs = tc_provable_signs(self->search, self->goal, inner, false);
    return (signs == TC_NEGATIVE || signs == TC_NONPOSITIVE ||
            solve(self, tc_term_subtract(terms, inner, size), inversions + 1)) &&
           (!(signs & TC_NEGATIVE) || solve(self, tc_term_add(terms, inner, size), inversions + 1));
}

/* part^degree = value */
static bool solve_power(const solver *self, tc_term *part, slong degree, tc_term *value,
                        int inversions)
{
    tc_terms *terms = &self->search->terms;
    if (degree == 1)
        return solve_part(self, part, value, inversions);
    tc_term *size = tc_term_abs_power(terms, value, tc_term_fraction(terms, 1, (ulong)degree));
    bool has_sign = part->kind == TC_TERM_VARIABLE || part->kind == TC_TERM_LOG;
    return solve_part(self, part, size, inversions) &&
           (!has_sign || solve_part(self, part, tc_term_negate(terms, size), inversions));
}

static bool solve_trinomial(const solver *self, tc_term *part, const tc_trinomial *form,
                            int inversions)
{
    tc_terms *terms = &self->search->terms;
    bool is_x = part->kind == TC_TERM_VARIABLE;
    if (is_x &&
        (tc_term_depends(form->leading, self->x) || tc_term_depends(form->constant, self->x) ||
         (form->middle && tc_term_depends(form->middle, self->x))))
        return false;
    if (!tc_shows(self->search, self->goal, form->leading, TC_NONZERO)) {
        if (!is_x || form->middle || inversions > 0)
            return false;
        tc_term **exception = &self->roots->exception;
        *exception =
            *exception ? tc_term_multiply(terms, *exception, form->leading) : form->leading;
    }
    tc_term *divisor = tc_term_times(terms, form->middle ? -2 : -1, form->leading);
    if (!form->middle)
        return solve_power(self, part, form->degree, tc_term_divide(terms, form->constant, divisor),
                           inversions);
    tc_term *discriminant = tc_trinomial_discriminant(terms, form);
    if (tc_evident_signs(terms, self->goal, discriminant, TC_NEGATIVE,
                         self->search->budget.precision) == TC_NEGATIVE)
        return true;
    tc_term *spread = tc_term_abs_power(terms, discriminant, tc_term_fraction(terms, 1, 2));
    for (slong sign = -1; sign <= 1; sign += 2) {
        tc_term *sum = tc_term_add(terms, form->middle, tc_term_times(terms, sign, spread));
        if (!solve_power(self, part, form->degree / 2, tc_term_divide(terms, sum, divisor),
                         inversions))
            return false;
    }
    return true;
}

static bool solve_factor(const solver *self, tc_term *factor, int inversions)
{
    const unsigned invertible = TC_KIND(EXP) | TC_KIND(LOG) | TC_KIND(ROOT);
    tc_fraction fraction;
    if (!tc_fraction_init(&fraction, &self->search->terms, factor))
        return false;
    const tc_roots before = *self->roots;
    bool solved = false;
    for (slong i = 0; i < fraction.count && !solved; i++) {
        tc_term *part = fraction.generators[i];
        bool usable = part->kind == TC_TERM_VARIABLE ||
                      (invertible >> part->kind & 1 && inversions < MOST_INVERSIONS);
        tc_trinomial form;
        solved = usable && tc_term_depends(part, self->x) &&
                 tc_fraction_trinomial(&form, &fraction, i) &&
                 solve_trinomial(self, part, &form, inversions);
        if (!solved)
            *self->roots = before;
    }
    tc_fraction_clear(&fraction);
    return solved;
}

static bool solve(const solver *self, tc_term *term, int inversions)
{
    tc_search *search = self->search;
    tc_terms *terms = &search->terms;
    const tc_factors *factors = tc_term_factors(terms, tc_simplify(search, self->goal, term));
    if (!factors || tc_term_equals(factors->scale, 0) || tc_exhausted(search))
        return false;
    for (slong i = 0; i < factors->count; i++) {
        tc_term *base = factors->items[i].base, **exception = &self->roots->exception;
        if (base->kind == TC_TERM_UNKNOWN)
            return false;
        if (factors->items[i].exponent < 0 ||
            !(tc_evident_signs(terms, self->goal, base, TC_NONZERO, search->budget.precision) &
              TC_ZERO))
            continue;
        bool varies = tc_term_depends(base, self->x);
        if ((varies && solve_factor(self, base, inversions)) ||
            tc_shows(search, self->goal, base, TC_NONZERO))
            continue;
        if (varies || inversions > 0)
            return false;
        *exception = *exception ? tc_term_multiply(terms, *exception, base) : base;
    }
    return true;
}

bool tc_solve(tc_roots *roots, tc_search *search, const tc_goal *goal, tc_term *term, int x)
{
    return solve(&(solver){roots, search, goal, x}, term, 0);
}
