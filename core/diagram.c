#include "core/diagram.h"

#include "core/runtime/memory.h"

void tc_diagram_clear(tc_diagram *diagram)
{
    free(diagram->bars);
    *diagram = (tc_diagram){0};
}

tc_status tc_diagram_add(tc_diagram *diagram, tc_bar bar, tc_context *context)
{
    TC_TRY(tc_reserve(&diagram->bars, &diagram->capacity, diagram->count + 1, sizeof bar, context));
    diagram->bars[diagram->count++] = bar;
    return TC_OK;
}

void tc_matching_clear(tc_matching *matching)
{
    free(matching->matches);
    *matching = (tc_matching){0};
}
