#include "core/input/given.h"

#include <string.h>

const tc_input *tc_find_input(const char *name, const tc_context *context)
{
    for (; context; context = context->parent)
        for (const tc_input *input = context->inputs; input && input->name; input++)
            if (strcmp(input->name, name) == 0)
                return input;
    return NULL;
}
