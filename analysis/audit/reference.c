#include "analysis/audit/reference.h"

#include <stdlib.h>

void tc_reference_clear(tc_reference *reference)
{
    tc_array_clear(&reference->vectors);
    free(reference->owners);
    free(reference->biases);
    *reference = (tc_reference){0};
}

tc_status tc_check_reference_space(const tc_space *space, tc_context *context)
{
    if (space->kind != TC_SPACE_POINTS)
        return tc_fail(context, TC_BAD_INPUT,
                       "reference sets need the features: given distances cannot show that the "
                       "triangle inequality holds for unseen rows");
    if (space->metric == TC_METRIC_COSINE)
        return tc_fail(context, TC_BAD_INPUT,
                       "no mass is guaranteed under the cosine distance, which breaks the triangle "
                       "inequality; use --metric angular");
    return TC_OK;
}
