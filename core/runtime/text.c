#include "core/runtime/text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void tc_text_clear(tc_text *text)
{
    free(text->bytes);
    *text = (tc_text){0};
}

bool tc_text_grow(tc_text *text, size_t extra)
{
    size_t capacity = 2 * text->length + extra + 64;
    char *moved = extra < SIZE_MAX / 2 ? realloc(text->bytes, capacity) : NULL;
    if (!moved) {
        text->failed = true;
        return false;
    }
    text->bytes = moved;
    text->capacity = capacity;
    return true;
}

void tc_text_repeat(tc_text *text, char character, size_t count)
{
    char *end = tc_text_room(text, count);
    if (end) {
        memset(end, character, count);
        text->length += count;
    }
}

void tc_text_printf(tc_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t count = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *end = tc_text_room(text, count);
    if (end) {
        va_start(arguments, format);
        vsnprintf(end, count + 1, format, arguments);
        va_end(arguments);
        text->length += count;
    }
}

const char *tc_text_string(tc_text *text)
{
    char *end = tc_text_room(text, 0);
    if (!end)
        return "";
    *end = '\0';
    return text->bytes;
}

tc_status tc_text_status(const tc_text *text, tc_context *context)
{
    return text->failed ? tc_fail(context, TC_NO_MEMORY, "out of memory") : TC_OK;
}
