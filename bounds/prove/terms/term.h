/* Terms: real expressions in a pool that holds each once, so that equal pointers mean equal terms.
 *
 * A term is a partial function of its variables. Whatever builds one term from another keeps its
 * value wherever it is defined, and may define it at more points: 0 * log(x) becomes 0.
 *
 * Building never fails. When the pool is full it is marked as spoilt and hands out the unknown
 * term; its owner then discards whatever was concluded. */
#ifndef TC_BOUNDS_PROVE_TERMS_TERM_H
#define TC_BOUNDS_PROVE_TERMS_TERM_H

#include <stdint.h>

#include "bounds/prove/terms/interval.h"

/* The logarithm and the real power take the absolute value of their argument, so that
 * log(ab) = log a + log b needs no condition. That the user's arguments are not negative is proved
 * separately. */
typedef enum {
    TC_TERM_NUMBER,
    TC_TERM_VARIABLE,
    TC_TERM_PI,
    TC_TERM_UNKNOWN, /* nothing is known of its value, and it absorbs every operation */
    TC_TERM_ADD,
    TC_TERM_MULTIPLY,
    TC_TERM_POWER,      /* a^n, for an integer n of either sign */
    TC_TERM_ROOT,       /* |a|^c, for a rational c that is no integer */
    TC_TERM_REAL_POWER, /* |a|^b, for any other b; 0^0 = 1 */
    TC_TERM_EXP,
    TC_TERM_LOG, /* log |a| */
    TC_TERM_ABS,
    TC_TERM_MAX,
    TC_TERM_BRANCH,   /* b where a > 0, c where a < 0, either at 0: the slope of abs and max */
    TC_TERM_PSI,      /* p, q, b, l; b and l are numbers, with l < b */
    TC_TERM_MASS,     /* p, c, b, l */
    TC_TERM_CRITICAL, /* c, b */
    TC_TERM_TUPLE     /* has no value: a key for what is remembered */
} tc_term_kind;

#define TC_KIND(name) (1u << TC_TERM_##name)

enum {
    TC_KINDS_RATIONAL =
        TC_KIND(NUMBER) | TC_KIND(VARIABLE) | TC_KIND(ADD) | TC_KIND(MULTIPLY) | TC_KIND(POWER),
    TC_KINDS_PIECEWISE = TC_KIND(ABS) | TC_KIND(MAX),
    TC_KINDS_SPECIAL = TC_KIND(PSI) | TC_KIND(MASS) | TC_KIND(CRITICAL),
    TC_BOX_VARIABLES = 20,
    TC_TERM_NUMBER_BITS = 1 << 20 /* arithmetic with a longer result is left undone */
};

typedef struct tc_term {
    tc_term_kind kind;
    int variable;
    struct tc_term *operands[4]; /* NULL after the last */
    fmpq_t number;

    uint32_t serial;           /* in the order of creation */
    uint32_t variables, kinds; /* a bit for each that occurs */
    uint32_t height, size;     /* as a tree; the size saturates */
    struct tc_term *same_hash;

    /* What other files remember about it. */
    struct tc_term *expanded, *normal;
    void *memo; /* released with free() */
    uint64_t visit;
    union {
        struct tc_term *image;
        size_t position;
    };
    uint64_t evaluation;
    tc_interval range;
    tc_signs signs;
    bool smooth;
} tc_term;

/* The ends are numbers. */
typedef struct {
    tc_term *ends[2];
    bool open[2];
} tc_range;

typedef struct {
    tc_range ranges[TC_BOX_VARIABLES];
    int count;
} tc_box;

typedef struct {
    tc_term **buckets;
    size_t bucket_count, count, limbs;
    tc_term unknown;
    bool spoilt;
    /* Steps taken, of about a tenth of a microsecond. Budgets count these rather than time, so that
     * a search takes the same course on every run. */
    int64_t work;
    int64_t allowance; /* the most work to spend on expanding or factoring one term */
    uint64_t visit, evaluation;
    tc_box box; /* of the current evaluation */
    slong precision;
    tc_context *context;
} tc_terms;

void tc_terms_init(tc_terms *terms, tc_context *context);
void tc_terms_clear(tc_terms *terms);

/* Zeroed memory, or NULL with the pool spoilt. */
void *tc_terms_allocate(tc_terms *terms, size_t count, size_t item_bytes);

/* The one term of this kind with these operands, not simplified. */
tc_term *tc_term_intern(tc_terms *terms, tc_term_kind kind, tc_term *const operands[4]);
tc_term *tc_term_number(tc_terms *terms, const fmpq_t value);
tc_term *tc_term_fraction(tc_terms *terms, slong numerator, ulong denominator);
tc_term *tc_term_integer(tc_terms *terms, slong value);
tc_term *tc_term_variable(tc_terms *terms, int variable);

/* These work out arithmetic on numbers, and apply identities such as 1 * a = a. */
tc_term *tc_term_build(tc_terms *terms, tc_term_kind kind, tc_term *const operands[4]);
tc_term *tc_term_add(tc_terms *terms, tc_term *a, tc_term *b);
tc_term *tc_term_subtract(tc_terms *terms, tc_term *a, tc_term *b);
tc_term *tc_term_negate(tc_terms *terms, tc_term *a);
tc_term *tc_term_complement(tc_terms *terms, tc_term *a); /* 1 - a */
tc_term *tc_term_multiply(tc_terms *terms, tc_term *a, tc_term *b);
tc_term *tc_term_times(tc_terms *terms, slong factor, tc_term *a);
tc_term *tc_term_divide(tc_terms *terms, tc_term *a, tc_term *b);
tc_term *tc_term_power(tc_terms *terms, tc_term *a, slong exponent);
tc_term *tc_term_abs_power(tc_terms *terms, tc_term *a, tc_term *exponent);
tc_term *tc_term_exp(tc_terms *terms, tc_term *a);
tc_term *tc_term_log(tc_terms *terms, tc_term *a);
tc_term *tc_term_abs(tc_terms *terms, tc_term *a);
tc_term *tc_term_max(tc_terms *terms, tc_term *a, tc_term *b);
tc_term *tc_term_psi(tc_terms *terms, tc_term *p, tc_term *q, slong b, slong l);
tc_term *tc_term_mass(tc_terms *terms, tc_term *p, tc_term *c, slong b, slong l);

/* Writes a as *scale times the result, with *scale a number. */
tc_term *tc_term_unscaled(tc_term **scale, tc_terms *terms, tc_term *a);

enum { TC_SERIES_LEVELS = 40 };

/* A long sum or product, kept as a balanced tree. Starts as {.kind = ADD or MULTIPLY}. */
typedef struct {
    tc_term_kind kind;
    tc_term *partial[TC_SERIES_LEVELS];
} tc_term_series;

void tc_term_series_push(tc_term_series *series, tc_terms *terms, tc_term *item);
tc_term *tc_term_series_total(const tc_term_series *series, tc_terms *terms);

static inline bool tc_term_is_number(const tc_term *a)
{
    return a->kind == TC_TERM_NUMBER;
}

static inline bool tc_term_equals(const tc_term *a, slong value)
{
    return tc_term_is_number(a) && fmpz_is_one(fmpq_denref(a->number)) &&
           fmpz_equal_si(fmpq_numref(a->number), value);
}

static inline bool tc_term_depends(const tc_term *a, int variable)
{
    return a->variables >> variable & 1;
}

/* An operand that is a small integer: an exponent, b or l. */
static inline slong tc_term_parameter(const tc_term *a, int index)
{
    return fmpz_get_si(fmpq_numref(a->operands[index]->number));
}

#endif
