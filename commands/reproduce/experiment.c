#include "commands/reproduce/experiment.h"

#include <limits.h>
#include <stdio.h>

static tc_status locate(char path[PATH_MAX], const tc_call *call, const char *name,
                        const char *extension)
{
    if (snprintf(path, PATH_MAX, "%s/%s.%s", tc_call_text(call, "out"), name, extension) < PATH_MAX)
        return TC_OK;
    return tc_fail(call->context, TC_BAD_INPUT, "--out: the name of the folder is too long");
}

tc_status tc_keep_table(const tc_call *call, const char *name, const tc_table *for_programs,
                        const tc_table *for_people)
{
    if (!tc_call_has(call, "out"))
        return TC_OK;
    char path[PATH_MAX];
    TC_TRY(locate(path, call, name, "csv"));
    TC_TRY(tc_save_table(path, for_programs, TC_FORMAT_CSV, call->context));
    TC_TRY(locate(path, call, name, "tex"));
    return tc_save_table(path, for_people, TC_FORMAT_LATEX, call->context);
}

tc_status tc_keep_figure(const tc_call *call, const char *name, const tc_figure *figure)
{
    static const char *const extensions[] = {"gp", "svg", "pdf"};
    for (size_t k = 0; k < TC_COUNT(extensions) && tc_call_has(call, "out"); k++) {
        char path[PATH_MAX];
        TC_TRY(locate(path, call, name, extensions[k]));
        TC_TRY(tc_save_figure(path, figure, call->context));
    }
    return TC_OK;
}
