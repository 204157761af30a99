/* A growing string. Running out of memory is remembered, so a writer checks once, at the end. */
#ifndef TC_CORE_RUNTIME_TEXT_H
#define TC_CORE_RUNTIME_TEXT_H

#include <stddef.h>
#include <string.h>

#include "core/runtime/context.h"

/* Starts as {0}. */
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
} tc_text;

void tc_text_clear(tc_text *text);

bool tc_text_grow(tc_text *text, size_t extra);

/* Room for `extra` bytes and a NUL at the end, or NULL. The caller adds what it used to length. */
static inline char *tc_text_room(tc_text *text, size_t extra)
{
    if (text->capacity - text->length <= extra && !tc_text_grow(text, extra))
        return NULL;
    return text->bytes + text->length;
}

static inline void tc_text_add_bytes(tc_text *text, const char *bytes, size_t count)
{
    char *end = tc_text_room(text, count);
    if (end) {
        memcpy(end, bytes, count);
        text->length += count;
    }
}

static inline void tc_text_add(tc_text *text, const char *string)
{
    tc_text_add_bytes(text, string, strlen(string));
}

static inline void tc_text_add_char(tc_text *text, char character)
{
    tc_text_add_bytes(text, &character, 1);
}

void tc_text_repeat(tc_text *text, char character, size_t count);
void tc_text_printf(tc_text *text, const char *format, ...) TC_PRINTF(2);

/* The text so far, ended by NUL. Valid until the next change. */
const char *tc_text_string(tc_text *text);

tc_status tc_text_status(const tc_text *text, tc_context *context);

#endif
