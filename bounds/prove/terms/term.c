/* The pool. */
#include "bounds/prove/terms/term.h"

#include "core/runtime/memory.h"

/* About 250 MB of terms and 130 MB of digits. The height bounds every recursion over a term. */
enum { MOST_TERMS = 1 << 20, MOST_LIMBS = 1 << 24, GREATEST_HEIGHT = 4000 };

void tc_terms_init(tc_terms *terms, tc_context *context)
{
    *terms = (tc_terms){.unknown = {.kind = TC_TERM_UNKNOWN, .kinds = TC_KIND(UNKNOWN)},
                        .context = context};
    fmpq_init(terms->unknown.number);
    tc_interval_init(&terms->unknown.range);
}

static void release(tc_term *term)
{
    fmpq_clear(term->number);
    tc_interval_clear(&term->range);
    free(term->memo);
}

void tc_terms_clear(tc_terms *terms)
{
    for (size_t i = 0; i < terms->bucket_count; i++) {
        for (tc_term *term = terms->buckets[i], *next; term; term = next) {
            next = term->same_hash;
            release(term);
            free(term);
        }
    }
    release(&terms->unknown);
    free(terms->buckets);
}

void *tc_terms_allocate(tc_terms *terms, size_t count, size_t item_bytes)
{
    void *memory = tc_allocate(count, item_bytes, terms->context);
    terms->spoilt |= !memory;
    return memory;
}

/* What tells a term from every other. */
typedef struct {
    tc_term_kind kind;
    int variable;
    tc_term *const *operands;
    const fmpq *number;
} identity;

static tc_term **bucket(const tc_terms *terms, const identity *key)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    const ulong prime = 4294967291;
    uint64_t hash = (uint64_t)key->kind * 64 + (uint64_t)key->variable;
    for (int i = 0; i < 4 && key->operands[i]; i++)
        hash = (hash ^ hash >> 29) * odd + key->operands[i]->serial;
    if (key->kind == TC_TERM_NUMBER)
        hash = fmpz_fdiv_ui(fmpq_numref(key->number), prime) * odd +
               fmpz_fdiv_ui(fmpq_denref(key->number), prime);
    return &terms->buckets[(hash * odd >> 32) & (terms->bucket_count - 1)];
}

static bool grow(tc_terms *terms)
{
    size_t old_count = terms->bucket_count, count = old_count ? 4 * old_count : 256;
    tc_term **old = terms->buckets, **buckets = tc_terms_allocate(terms, count, sizeof(tc_term *));
    if (!buckets)
        return false;
    terms->buckets = buckets;
    terms->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (tc_term *term = old[i], *next; term; term = next) {
            next = term->same_hash;
            tc_term **home = bucket(
                terms, &(identity){term->kind, term->variable, term->operands, term->number});
            term->same_hash = *home;
            *home = term;
        }
    }
    free(old);
    return true;
}

static void describe(tc_term *term, const identity *key)
{
    term->kind = key->kind;
    term->variable = key->variable;
    term->kinds = 1u << key->kind;
    term->variables = key->kind == TC_TERM_VARIABLE ? 1u << key->variable : 0;
    term->size = 1;
    for (int i = 0; i < 4 && key->operands[i]; i++) {
        const tc_term *operand = term->operands[i] = key->operands[i];
        term->kinds |= operand->kinds;
        term->variables |= operand->variables;
        term->height = FLINT_MAX(term->height, operand->height + 1);
        term->size = FLINT_MIN(term->size + operand->size, 1u << 30);
    }
    fmpq_init(term->number);
    if (key->number)
        fmpq_set(term->number, key->number);
    tc_interval_init(&term->range);
}

static tc_term *find_or_add(tc_terms *terms, const identity *key)
{
    size_t limbs = key->number ? (size_t)fmpq_height_bits(key->number) / 32 : 0;
    terms->work += 2 + (int64_t)limbs / 4;
    if (terms->spoilt || (terms->count >= terms->bucket_count && !grow(terms)))
        return &terms->unknown;
    tc_term **home = bucket(terms, key);
    for (tc_term *term = *home; term; term = term->same_hash)
        if (term->kind == key->kind && term->variable == key->variable &&
            memcmp(term->operands, key->operands, sizeof term->operands) == 0 &&
            (!key->number || fmpq_equal(term->number, key->number)))
            return term;

    tc_term *term = tc_terms_allocate(terms, 1, sizeof *term);
    if (!term)
        return &terms->unknown;
    describe(term, key);
    term->serial = (uint32_t)++terms->count;
    term->same_hash = *home;
    *home = term;
    terms->limbs += limbs;
    terms->spoilt =
        terms->count > MOST_TERMS || terms->limbs > MOST_LIMBS || term->height > GREATEST_HEIGHT;
    return term;
}

tc_term *tc_term_intern(tc_terms *terms, tc_term_kind kind, tc_term *const operands[4])
{
    for (int i = 0; i < 4 && operands[i]; i++)
        if (operands[i]->kind == TC_TERM_UNKNOWN)
            return operands[i];
    return find_or_add(terms, &(identity){.kind = kind, .operands = operands});
}

static tc_term *const NO_OPERANDS[4];

tc_term *tc_term_number(tc_terms *terms, const fmpq_t value)
{
    return find_or_add(terms, &(identity){TC_TERM_NUMBER, 0, NO_OPERANDS, value});
}

tc_term *tc_term_fraction(tc_terms *terms, slong numerator, ulong denominator)
{
    fmpq_t value;
    fmpq_init(value);
    fmpq_set_si(value, numerator, denominator);
    tc_term *term = tc_term_number(terms, value);
    fmpq_clear(value);
    return term;
}

tc_term *tc_term_integer(tc_terms *terms, slong value)
{
    return tc_term_fraction(terms, value, 1);
}

tc_term *tc_term_variable(tc_terms *terms, int variable)
{
    return find_or_add(terms, &(identity){TC_TERM_VARIABLE, variable, NO_OPERANDS, NULL});
}
