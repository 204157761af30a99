#include "commands/layer/values.h"

static tc_status read_axis(tc_axis *axis, const char *text, tc_axis_floor lowest,
                           tc_context *context)
{
    TC_TRY(tc_axis_parse(axis, text, context));
    int sign = fmpq_sgn(axis->least);
    if (lowest == TC_ABOVE_ZERO && sign <= 0)
        return tc_fail(context, TC_BAD_INPUT, "every value must be above 0");
    return sign < 0 ? tc_fail(context, TC_BAD_INPUT, "no value may be negative") : TC_OK;
}

tc_status tc_call_axis(tc_axis *axis, const tc_call *call, const char *name, tc_axis_floor lowest)
{
    const char *text = tc_call_text(call, name);
    tc_status status = text ? read_axis(axis, text, lowest, call->context) : TC_OK;
    if (status != TC_OK)
        tc_locate_message(call->context, "--%s", name);
    return status;
}

tc_status tc_call_complement(fmpq_t error, const fmpq_t confidence, const tc_call *call,
                             const char *name)
{
    if (fmpq_sgn(confidence) <= 0 || fmpq_cmp_ui(confidence, 1) >= 0)
        return tc_fail(call->context, TC_BAD_INPUT,
                       "--%s must be strictly between 0 and 1, such as 0.95, not %.40s", name,
                       tc_call_text(call, name));
    fmpq_sub_ui(error, confidence, 1);
    fmpq_neg(error, error);
    return TC_OK;
}

tc_status tc_call_error(fmpq_t error, const tc_call *call)
{
    TC_TRY(tc_call_rational(error, call, "confidence"));
    return tc_call_complement(error, error, call, "confidence");
}

tc_status tc_call_only_with_plot(const tc_call *call, const char *name)
{
    if (tc_call_has(call, name) && !call->figure)
        return tc_fail(call->context, TC_BAD_INPUT, "--%s needs --plot FILE", name);
    return TC_OK;
}
