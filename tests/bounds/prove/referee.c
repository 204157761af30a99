#include "tests/bounds/prove/referee.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { PRECISION = 256, HALVINGS = 48, UNSURE = 2 };

typedef struct {
    bool exact;
    fmpq_t rational;
    arb_t ball;
} value;

typedef struct {
    const char *at;
    const fmpq *point;
    bool undefined, unsure; /* whichever comes first stays the only one */
    int varying;            /* how often x, y or z was read */
} reader;

static void value_init(value *a)
{
    a->exact = true;
    fmpq_init(a->rational);
    arb_init(a->ball);
}

static void value_clear(value *a)
{
    fmpq_clear(a->rational);
    arb_clear(a->ball);
}

static int sign(const value *a)
{
    if (a->exact)
        return fmpq_sgn(a->rational);
    return arb_is_positive(a->ball) ? 1 : arb_is_negative(a->ball) ? -1 : UNSURE;
}

static bool require(reader *self, bool certain, bool holds)
{
    if (!self->undefined && !self->unsure) {
        self->unsure = !certain;
        self->undefined = certain && !holds;
    }
    return !self->undefined && !self->unsure;
}

static bool require_sign(reader *self, const value *a, int least)
{
    return require(self, sign(a) != UNSURE, sign(a) >= least);
}

static bool accept(reader *self, const char *word)
{
    bool found = strncmp(self->at, word, strlen(word)) == 0;
    self->at += found ? strlen(word) : 0;
    return found;
}

static void arithmetic(value *a, reader *self, char operation, const value *b)
{
    if (operation == '/' && !require(self, sign(b) != UNSURE, sign(b) != 0))
        return;
    size_t index = strcspn("+-*/", (char[]){operation, 0});
    void (*exact[])(fmpq *, const fmpq *, const fmpq *) = {fmpq_add, fmpq_sub, fmpq_mul, fmpq_div};
    void (*rounded[])(arb_ptr, arb_srcptr, arb_srcptr, slong) = {arb_add, arb_sub, arb_mul,
                                                                 arb_div};
    if ((a->exact &= b->exact))
        exact[index % 4](a->rational, a->rational, b->rational);
    rounded[index % 4](a->ball, a->ball, b->ball, PRECISION);
}

static void real_power(value *a, reader *self, const value *b)
{
    if (!require_sign(self, a, 0))
        return;
    if (sign(a) == 0) {
        if (require_sign(self, b, 0))
            fmpq_set_si(a->rational, sign(b) == 0, 1);
    } else if (!a->exact || !fmpq_is_one(a->rational)) {
        arb_pow(a->ball, a->ball, b->ball, PRECISION);
        a->exact = false;
    }
}

static void power(value *a, reader *self, const value *b, bool varies)
{
    bool whole = b->exact && fmpz_is_one(fmpq_denref(b->rational));
    if (!whole || fmpz_bits(fmpq_numref(b->rational)) > 6) {
        bool may_be_whole = whole || (!b->exact && arb_contains_int(b->ball));
        if (require(self, sign(a) >= 0 || !may_be_whole, true))
            real_power(a, self, b);
        return;
    }
    slong exponent = fmpz_get_si(fmpq_numref(b->rational));
    /* The prover wants a base that is not negative unless it sees that the exponent is constant. */
    if ((varies && !require(self, sign(a) == 0 || sign(a) == 1, true)) ||
        (exponent < 0 && !require(self, sign(a) != UNSURE, sign(a) != 0)))
        return;
    arb_pow_fmpz(a->ball, a->ball, fmpq_numref(b->rational), PRECISION);
    if (a->exact)
        fmpq_pow_si(a->rational, a->rational, exponent);
}

static void extreme(value *a, const value *b, bool greatest)
{
    (greatest ? arb_max : arb_min)(a->ball, a->ball, b->ball, PRECISION);
    if ((a->exact &= b->exact) && (fmpq_cmp(b->rational, a->rational) > 0) == greatest)
        fmpq_set(a->rational, b->rational);
}

/* The chance that b draws put some in the set, some outside, and fewer than l between. */
static void psi(fmpq_t sum, const fmpq_t p, const fmpq_t q, slong b, slong l)
{
    fmpq *shares = _fmpq_vec_init(5), *term = shares + 3, *factor = shares + 4;
    fmpq_set(shares, p);
    fmpq_sub(shares + 1, q, p);
    fmpq_sub_si(shares + 2, q, 1);
    fmpq_neg(shares + 2, shares + 2);
    fmpq_zero(sum);
    for (slong inside = 1; inside < b; inside++) {
        for (slong between = 0; between < l && inside + between < b; between++) {
            slong counts[3] = {inside, between, b - inside - between};
            fmpq_set_si(term, (slong)lround(tgamma((double)b + 1)), 1);
            for (int i = 0; i < 3; i++) {
                fmpq_pow_si(factor, shares + i, counts[i]);
                fmpq_mul(term, term, factor);
                fmpq_set_si(factor, 1, (ulong)lround(tgamma((double)counts[i] + 1)));
                fmpq_mul(term, term, factor);
            }
            fmpq_add(sum, sum, term);
        }
    }
    _fmpq_vec_clear(shares, 5);
}

/* The least q >= p with Ψ(p, q) + c <= 1, by bisection. */
static void mass(value *p, const fmpq_t c, slong b, slong l)
{
    fmpq *ends = _fmpq_vec_init(4), *q = ends + 2, *level = ends + 3;
    fmpq_set(q, p->rational);
    fmpq_one(ends + 1);
    for (int step = 0; step < HALVINGS && (step == 0 || !p->exact); step++) {
        psi(level, p->rational, q, b, l);
        fmpq_add(level, level, c);
        bool reached = fmpq_cmp_ui(level, 1) <= 0;
        p->exact = step == 0 && reached;
        fmpq_set(ends + reached, q);
        fmpq_add(q, ends, ends + 1);
        fmpq_div_2exp(q, q, 1);
    }
    arb_set_fmpq(p->ball, q, PRECISION);
    arb_add_error_2exp_si(p->ball, 1 - HALVINGS);
    _fmpq_vec_clear(ends, 4);
}

static void psi_or_mass(value *arguments, reader *self, bool is_psi)
{
    value *p = arguments, *second = arguments + (is_psi ? 1 : 3);
    slong b = fmpz_get_si(fmpq_numref(arguments[2].rational));
    slong l = fmpz_get_si(fmpq_numref(arguments[is_psi ? 3 : 1].rational));
    bool inside =
        b >= 1 && l >= 1 && sign(p) >= 0 && sign(second) >= 0 &&
        fmpq_cmp_ui(second->rational, 1) <= 0 &&
        (is_psi ? fmpq_cmp(p->rational, second->rational) : fmpq_cmp_ui(p->rational, 1)) <= 0;
    if (!require(self, p->exact && second->exact, inside))
        return;
    if (is_psi)
        psi(p->rational, p->rational, second->rational, b, l);
    else
        mass(p, second->rational, b, l);
}

static void function(value *a, reader *self, const char *name)
{
    if (name[0] == 'p' || strncmp(name, "mass", 4) == 0) {
        psi_or_mass(a, self, name[0] == 'p');
    } else if (name[0] == 'm') {
        extreme(a, a + 1, name[1] == 'a');
    } else if (name[0] == 'a') {
        fmpq_abs(a->rational, a->rational);
        arb_abs(a->ball, a->ball);
    } else if (name[0] == 's') {
        fmpq_set_si(a[1].rational, 1, 2);
        arb_set_d(a[1].ball, 0.5);
        real_power(a, self, a + 1);
    } else if (name[0] == 'e') {
        a->exact = sign(a) == 0;
        fmpq_one(a->rational);
        arb_exp(a->ball, a->ball, PRECISION);
    } else if (require_sign(self, a, 1)) {
        a->exact &= fmpq_is_one(a->rational);
        fmpq_zero(a->rational);
        arb_log(a->ball, a->ball, PRECISION);
    }
}

static void evaluate(value *result, reader *self)
{
    value parts[4];
    for (int i = 0; i < 4; i++)
        value_init(parts + i);
    const char *start = self->at, *variable = strchr(REFEREE_VARIABLES, *start);
    if (accept(self, "(")) {
        evaluate(parts, self);
        char operation = *self->at++;
        int before = self->varying;
        evaluate(parts + 1, self);
        accept(self, ")");
        if (operation == '^')
            power(parts, self, parts + 1, self->varying > before);
        else
            arithmetic(parts, self, operation, parts + 1);
    } else if (variable) {
        self->varying += *self->at++ != 'n';
        fmpq_set(parts->rational, self->point + (variable - REFEREE_VARIABLES));
    } else if (*start <= '9') {
        char *end;
        fmpq_set_si(parts->rational, strtol(start, &end, 10), 1);
        self->at = end;
    } else {
        self->at += strcspn(start, "(") + 1;
        for (int i = 0; i < 4 && (i == 0 || accept(self, ",")); i++)
            evaluate(parts + i, self);
        accept(self, ")");
        function(parts, self, start);
    }
    if (parts->exact)
        arb_set_fmpq(parts->ball, parts->rational, PRECISION);
    value_clear(result);
    *result = parts[0];
    for (int i = 1; i < 4; i++)
        value_clear(parts + i);
}

ruling referee_rule(const char *comparison, const fmpq *point)
{
    reader self = {comparison, point, false, false, 0};
    value left, right;
    value_init(&left);
    value_init(&right);
    evaluate(&left, &self);
    bool differs = accept(&self, "≠"), less = accept(&self, "<"), greater = accept(&self, ">");
    bool equal = accept(&self, "=");
    evaluate(&right, &self);
    arithmetic(&left, &self, '-', &right);
    int order = sign(&left);
    value_clear(&left);
    value_clear(&right);
    if (self.undefined || self.unsure || order == UNSURE)
        return self.undefined ? RULED_UNDEFINED : RULED_UNSURE;
    return (order == 0 ? equal : differs || (order < 0 ? less : greater)) ? RULED_TRUE
                                                                          : RULED_FALSE;
}

double referee_estimate(const char *expression, const fmpq *point)
{
    reader self = {expression, point, false, false, 0};
    value result;
    value_init(&result);
    evaluate(&result, &self);
    double estimate = arf_get_d(arb_midref(result.ball), ARF_RND_NEAR);
    value_clear(&result);
    return self.undefined || self.unsure ? NAN : estimate;
}
