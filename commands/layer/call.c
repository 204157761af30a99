#include "commands/layer/command.h"

#include <math.h>

#include "commands/layer/arguments.h"
#include "commands/layer/result.h"

const char *tc_call_nth_text(const tc_call *call, const char *name, size_t index)
{
    for (size_t i = 0; i < call->setting_count; i++)
        if (strcmp(call->settings[i].option->name, name) == 0 && index-- == 0)
            return call->settings[i].value;
    return NULL;
}

bool tc_call_has(const tc_call *call, const char *name)
{
    return tc_call_nth_text(call, name, 0) != NULL;
}

const char *tc_call_text(const tc_call *call, const char *name)
{
    const char *given = tc_call_nth_text(call, name, 0);
    const tc_option *option = tc_find_option(call->command, name, strlen(name));
    return given ? given : option ? option->fallback : NULL;
}

tc_status tc_call_rational(fmpq_t value, const tc_call *call, const char *name)
{
    const char *text = tc_call_text(call, name);
    tc_status status = text ? tc_rational_parse(value, text, strlen(text), call->context) : TC_OK;
    if (status != TC_OK)
        tc_locate_message(call->context, "--%s", name);
    return status;
}

tc_status tc_call_integer(int64_t *value, const tc_call *call, const char *name, int64_t least,
                          int64_t greatest)
{
    const char *text = tc_call_text(call, name);
    if (!text)
        return TC_OK;
    fmpq_t number;
    fmpq_init(number);
    const fmpz *whole = fmpq_numref(number);
    tc_status status = tc_call_rational(number, call, name);
    if (status == TC_OK && (!fmpz_is_one(fmpq_denref(number)) || fmpz_cmp_si(whole, least) < 0))
        status = tc_fail(call->context, TC_BAD_INPUT,
                         "--%s must be a whole number of at least %lld, not %.40s", name,
                         (long long)least, text);
    if (status == TC_OK && fmpz_cmp_si(whole, greatest) > 0)
        status = tc_fail(call->context, TC_LIMIT, "--%s %.40s is past the limit of %lld", name,
                         text, (long long)greatest);
    if (status == TC_OK)
        *value = fmpz_get_si(whole);
    fmpq_clear(number);
    return status;
}

tc_status tc_call_real(double *value, const tc_call *call, const char *name, double least,
                       double greatest)
{
    const char *text = tc_call_text(call, name);
    if (!text)
        return TC_OK;
    double number = INFINITY;
    if (strcmp(text, "inf") != 0) {
        fmpq_t exact;
        fmpq_init(exact);
        tc_status status = tc_call_rational(exact, call, name);
        number = tc_rational_nearest(exact);
        fmpq_clear(exact);
        TC_TRY(status);
    }
    if (number < least || number > greatest)
        return tc_fail(call->context, TC_BAD_INPUT, "--%s must be at %s %g, not %.40s", name,
                       number < least ? "least" : "most", number < least ? least : greatest, text);
    *value = number;
    return TC_OK;
}

tc_status tc_call_choice(size_t *value, const tc_call *call, const char *name,
                         const char *const *choices)
{
    const char *text = tc_call_text(call, name);
    tc_status status = text ? tc_choose(value, text, strlen(text), choices, call->context) : TC_OK;
    if (status != TC_OK)
        tc_locate_message(call->context, "--%s", name);
    return status;
}

void tc_call_begin(tc_call *call, const tc_column *columns, size_t column_count)
{
    tc_sink_init(&call->sink, &call->file, call->format, columns, column_count);
}

tc_status tc_call_write(tc_call *call, const tc_table *rows, tc_context *context)
{
    return call->result ? tc_result_add_rows(call->result, rows, context)
                        : tc_sink_write(&call->sink, rows, context);
}

tc_status tc_call_end(tc_call *call)
{
    const tc_table *head = &call->sink.held;
    TC_TRY(call->result
               ? tc_result_finish(call->result, head->columns, head->column_count, call->context)
               : tc_sink_finish(&call->sink, call->context));
    call->ended = true;
    return TC_OK;
}

tc_status tc_call_deliver(tc_call *call, tc_table *table)
{
    tc_call_begin(call, table->columns, table->column_count);
    tc_status status = tc_call_write(call, table, call->context);
    if (status == TC_OK)
        status = tc_call_end(call);
    tc_table_clear(table);
    return status;
}

tc_status tc_call_deliver_text(tc_call *call, tc_text *text)
{
    tc_status status = tc_file_flush_text(&call->file, text, call->context);
    call->ended = status == TC_OK;
    tc_text_clear(text);
    return status;
}
