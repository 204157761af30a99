#include "bounds/psi/chained.h"

#include "bounds/psi/fast/chain.h"
#include "bounds/psi/mass.h"
#include "bounds/psi/value.h"
#include "core/runtime/memory.h"

enum { CHAINS_AT_ONCE = 32, FIRST_SPARE_DIGITS = 6 };

/* Raises a bound on G(l) by R(start, j). The candidate's q is the bound: most candidates lose, and
 * one comparison shows it. */
static tc_status offer(fmpq_t bound, const tc_case *candidate, tc_rounding side, slong digits,
                       tc_certifier *certifier, tc_context *context)
{
    if (fmpq_cmp(bound, candidate->p) >= 0) {

        int sign;
        tc_status status = tc_psi_compare(&sign, candidate, 40, context);
        if (status == TC_CANCELLED || (status == TC_OK && sign <= 0))
            return status;
    }
    tc_enclosure root;
    tc_enclosure_init(&root);
    tc_status status = tc_mass_batch(&root, candidate, 1, digits, certifier, context);
    tc_decimal_get_rational(bound, side == TC_ROUND_UP ? &root.upper : &root.lower);
    tc_enclosure_clear(&root);
    return status;
}

/* Bounds link l from one side. A root rounded down may lie below a bound that it replaces, but is
 * still a lower bound; one rounded up lies above every candidate before it. */
static tc_status add_link(fmpq *links, ulong l, const tc_case *at, tc_rounding side, slong digits,
                          tc_certifier *certifier, tc_context *context)
{
    for (ulong j = 1; j <= tc_psi_terms(at->b, l); j++)
        TC_TRY(offer(links + l, &(tc_case){links + l - j, links + l, at->c, at->b, j}, side, digits,
                     certifier, context));
    return TC_OK;
}

/* An upper bound that has stopped growing bounds every later link, and the work can end there. */
static tc_status follow_chains(fmpq *lower, fmpq *upper, const tc_case *at, slong digits,
                               tc_certifier *certifier, tc_context *context)
{
    fmpq_set(lower, at->p);
    fmpq_set(upper, at->p);
    for (ulong l = 1; l <= at->l; l++) {
        fmpq_set(lower + l, lower + l - 1);
        fmpq_set(upper + l, upper + l - 1);
        if (l > 1 && fmpq_equal(upper + l - 1, upper + l - 2))
            continue;
        TC_TRY(add_link(lower, l, at, TC_ROUND_DOWN, digits, certifier, context));
        TC_TRY(add_link(upper, l, at, TC_ROUND_UP, digits, certifier, context));
        TC_TRY(tc_chain_progress(at, l, context));
    }
    return TC_OK;
}

/* The chains in exact decimals, kept from one case to the next while only l changes. */
typedef struct {
    fmpq *lower, *upper;
    const tc_case *longest;
    slong spare_digits; /* 0 until they are computed */
} slow_chain;

static tc_status enclose_slowly(tc_enclosure *result, slow_chain *chain, ulong l, slong digits,
                                tc_certifier *certifier, tc_context *context)
{
    for (slong spare = FIRST_SPARE_DIGITS;; spare *= 4) {
        if (chain->spare_digits != spare) {
            TC_TRY(follow_chains(chain->lower, chain->upper, chain->longest, digits + spare,
                                 certifier, context));
            chain->spare_digits = spare;
        }
        tc_decimal_round_rational(&result->lower, chain->lower + l, digits + 1, TC_ROUND_DOWN);
        tc_decimal_round_rational(&result->upper, chain->upper + l, digits + 1, TC_ROUND_UP);
        int steps = tc_enclosure_steps(result, digits);
        if (steps <= 1 || (steps == 2 && spare > FIRST_SPARE_DIGITS))
            return TC_OK;
    }
}

/* Cases sorted so that those of one chain are together, the longest first. */
typedef const tc_case *sorted_case;

static int compare_chains(const tc_case *a, const tc_case *b)
{
    if (a->b != b->b)
        return a->b < b->b ? -1 : 1;
    int order = fmpq_equal(a->p, b->p) ? 0 : fmpq_cmp(a->p, b->p);
    return order || fmpq_equal(a->c, b->c) ? order : fmpq_cmp(a->c, b->c);
}

static int compare_cases(const void *first, const void *second)
{
    sorted_case a = *(const sorted_case *)first, b = *(const sorted_case *)second;
    int order = compare_chains(a, b);
    return order ? order : (a->l < b->l) - (a->l > b->l);
}

typedef struct {
    tc_enclosure *results;
    const tc_case *cases;
    slong digits;
    tc_certifier *certifier;
} batch;

static tc_status finish_chain(const batch *work, const tc_fast_chain *fast,
                              const sorted_case *members, size_t count, tc_context *context)
{
    slong length = (slong)fast->at->l + 1;
    slow_chain slow = {_fmpq_vec_init(length), _fmpq_vec_init(length), NULL, 0};
    tc_mass_kind kind = TC_MASS_GROWS;
    tc_status status = TC_OK;
    for (size_t i = 0; i < count && status == TC_OK; i++) {
        const tc_case *at = members[i];
        tc_enclosure *result = work->results + (at - work->cases);
        if (tc_fast_chain_enclose(result, fast, at->l, work->digits, &work->certifier->tables))
            continue;
        if (!slow.longest) {
            slow.longest = at;
            status = tc_mass_classify(&kind, at, context);
        }
        if (status == TC_OK && kind == TC_MASS_GROWS)
            status = enclose_slowly(result, &slow, at->l, work->digits, work->certifier, context);
        else
            tc_enclosure_set_rational(result, kind == TC_MASS_STAYS ? at->p : &(fmpq){1, 1},
                                      work->digits);
    }
    _fmpq_vec_clear(slow.lower, length);
    _fmpq_vec_clear(slow.upper, length);
    return status;
}

/* Takes up to CHAINS_AT_ONCE chains from the front of `order`, and says how many cases that was. */
static tc_status take_chains(size_t *taken, const batch *work, const sorted_case *order,
                             size_t count, tc_pair (*links)[2], tc_context *context)
{
    tc_fast_chain chains[CHAINS_AT_ONCE];
    size_t starts[CHAINS_AT_ONCE + 1] = {0}, chain_count = 0, end = 0;
    while (end < count && chain_count < CHAINS_AT_ONCE) {
        const tc_case *longest = order[end];
        while (end < count && compare_chains(order[end], longest) == 0)
            end++;
        chains[chain_count] = (tc_fast_chain){.at = longest, .links = links};
        links += longest->l + 1;
        starts[++chain_count] = end;
    }
    *taken = end;
    TC_TRY(tc_fast_chains(chains, chain_count, &work->certifier->tables, context));
    for (size_t i = 0; i < chain_count; i++)
        TC_TRY(
            finish_chain(work, &chains[i], order + starts[i], starts[i + 1] - starts[i], context));
    return TC_OK;
}

tc_status tc_chained_batch(tc_enclosure *results, const tc_case *cases, size_t count, slong digits,
                           tc_certifier *certifier, tc_context *context)
{
    ulong longest = 0;
    for (size_t i = 0; i < count; i++)
        longest = FLINT_MAX(longest, cases[i].l);
    sorted_case *order = tc_allocate(count, sizeof(sorted_case), context);
    tc_pair(*links)[2] = tc_allocate(CHAINS_AT_ONCE * (longest + 1), sizeof *links, context);
    tc_status status = order && links ? TC_OK : TC_NO_MEMORY;
    if (status == TC_OK) {
        for (size_t i = 0; i < count; i++)
            order[i] = &cases[i];
        qsort(order, count, sizeof(sorted_case), compare_cases);
    }
    batch work = {results, cases, digits, certifier};
    for (size_t done = 0, taken = 0; done < count && status == TC_OK; done += taken)
        status = take_chains(&taken, &work, order + done, count - done, links, context);
    free(order);
    free(links);
    return status;
}
