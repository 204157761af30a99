#include "bounds/certified.h"

#include "bounds/psi/batch.h"
#include "bounds/psi/critical.h"
#include "core/numbers/outwards.h"
#include "core/runtime/memory.h"

typedef struct {
    enum { PSI, MASS, CRITICAL } quantity;
    const char *p, *q, *c;
    int64_t b, l;
    int digits;
} request;

void tc_certified_clear(tc_certified *value)
{
    free(value->lower);
    free(value->upper);
    *value = (tc_certified){0};
}

static tc_status read_probability(fmpq_t value, const char *text, const char *name,
                                  tc_context *context)
{
    tc_status status = tc_rational_parse(value, text, strlen(text), context);
    if (status == TC_OK && (fmpq_sgn(value) < 0 || fmpq_cmp_ui(value, 1) > 0))
        status = tc_fail(context, TC_BAD_INPUT, "%.40s is not between 0 and 1", text);
    if (status != TC_OK)
        tc_locate_message(context, "%s", name);
    return status;
}

static tc_status check_count(int64_t count, const char *name, int64_t most, tc_context *context)
{
    if (count < 1)
        return tc_fail(context, TC_BAD_INPUT, "%s is less than 1", name);
    if (count > most)
        return tc_fail(context, TC_LIMIT, "%s is past the limit of %lld", name, (long long)most);
    return TC_OK;
}

/* `numbers` is room for p, q and c. */
static tc_status read_case(tc_case *at, fmpq *numbers, const request *asked, tc_context *context)
{
    TC_TRY(check_count(asked->b, "b", TC_MAX_B, context));
    TC_TRY(check_count(asked->l, "l", INT64_MAX, context));
    TC_TRY(check_count(asked->digits, "digits", TC_MAX_DIGITS, context));
    TC_TRY(read_probability(&numbers[0], asked->p, "p", context));
    TC_TRY(read_probability(&numbers[1], asked->q, "q", context));
    TC_TRY(read_probability(&numbers[2], asked->c, "c", context));
    *at = (tc_case){&numbers[0], &numbers[1], &numbers[2], (ulong)asked->b, (ulong)asked->l};
    if (fmpq_cmp(at->p, at->q) > 0)
        return tc_fail(context, TC_BAD_INPUT, "p is greater than q");
    if (asked->quantity == CRITICAL && !tc_critical_exists(at->b, at->c))
        return tc_fail(context, TC_BAD_INPUT, TC_NO_CRITICAL_MASS);
    return TC_OK;
}

static tc_status enclose(tc_enclosure *result, const tc_case *at, const request *asked,
                         tc_context *context)
{
    tc_certifier *certifier = tc_allocate(1, sizeof *certifier, context);
    if (!certifier)
        return TC_NO_MEMORY;
    tc_status status = asked->quantity == PSI
                           ? tc_psi_batch(result, TC_PSI, at, 1, asked->digits, certifier, context)
                           : (asked->quantity == MASS ? tc_mass_batch : tc_critical_batch)(
                                 result, at, 1, asked->digits, certifier, context);
    free(certifier);
    return status;
}

/* The caller frees the decimal, after a failure too. */
static tc_status write_end(char **decimal, double *rounded, const tc_decimal *end, bool upwards,
                           tc_context *context)
{
    tc_text text = {0};
    tc_format_scaled(&text, end->mantissa, end->exponent);
    *rounded = tc_round_outwards(tc_text_string(&text), upwards);
    *decimal = text.bytes;
    return tc_text_status(&text, context);
}

static tc_status certify(tc_certified *value, request asked, tc_context *context)
{
    tc_certified made = {0};
    tc_case at;
    tc_enclosure result;
    tc_enclosure_init(&result);
    fmpq *numbers = _fmpq_vec_init(3);
    tc_status status = read_case(&at, numbers, &asked, context);
    if (status == TC_OK)
        status = enclose(&result, &at, &asked, context);
    if (status == TC_OK)
        status = write_end(&made.lower, &made.below, &result.lower, false, context);
    if (status == TC_OK)
        status = write_end(&made.upper, &made.above, &result.upper, true, context);
    if (status != TC_OK)
        tc_certified_clear(&made);
    _fmpq_vec_clear(numbers, 3);
    tc_enclosure_clear(&result);
    /* Only now, since an argument may be one of its old ends. */
    tc_certified_clear(value);
    *value = made;
    return status;
}

tc_status tc_certify_psi(tc_certified *value, const char *p, const char *q, int64_t b, int64_t l,
                         int digits, tc_context *context)
{
    return certify(value, (request){PSI, p, q, "1", b, l, digits}, context);
}

tc_status tc_certify_mass(tc_certified *value, const char *p, int64_t l, int64_t b, const char *c,
                          int digits, tc_context *context)
{
    return certify(value, (request){MASS, p, "1", c, b, l, digits}, context);
}

tc_status tc_certify_critical(tc_certified *value, int64_t b, const char *c, int digits,
                              tc_context *context)
{
    return certify(value, (request){CRITICAL, "0", "1", c, b, 1, digits}, context);
}
