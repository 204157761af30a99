#include "core/runtime/context.h"

#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

void tc_context_init(tc_context *context)
{
    int cores = omp_get_max_threads();
    *context = (tc_context){.threads = cores < TC_MAX_THREADS ? cores : TC_MAX_THREADS,
                            .isa = tc_best_isa()};
}

void tc_cancel(tc_context *context)
{
    atomic_store(&context->cancelled, true);
}

tc_status tc_check_cancelled(tc_context *context)
{
    for (tc_context *level = context; level; level = level->parent)
        if (atomic_load_explicit(&level->cancelled, memory_order_relaxed))
            return tc_fail(context, TC_CANCELLED, "interrupted");
    return TC_OK;
}

tc_status tc_progress(tc_context *context, const char *task, double fraction_done)
{
    if (context->listener.progress)
        context->listener.progress(context->listener.user, task, fraction_done);
    return tc_check_cancelled(context);
}

void tc_note(tc_context *context, const char *format, ...)
{
    char text[TC_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (context->listener.note)
        context->listener.note(context->listener.user, text);
}

void tc_set_message(tc_context *context, const char *format, ...)
{
    /* An argument may be the old message. */
    char text[TC_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(context->message, text, strlen(text) + 1);
}

void tc_locate_message(tc_context *context, const char *format, ...)
{
    char where[TC_MESSAGE_BYTES / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(where, sizeof where, format, arguments);
    va_end(arguments);
    tc_set_message(context, "%s: %s", where, context->message);
}

double tc_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
