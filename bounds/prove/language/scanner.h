/* The words and signs of a statement. */
#ifndef TC_BOUNDS_PROVE_LANGUAGE_SCANNER_H
#define TC_BOUNDS_PROVE_LANGUAGE_SCANNER_H

#include "core/runtime/context.h"

#include <stddef.h>

/* Always rests on something other than a space. */
typedef struct {
    const char *line, *at;
    tc_context *context;
} tc_scanner;

/* Refuses a text past TC_STATEMENT_BYTES. */
tc_status tc_scanner_init(tc_scanner *scanner, const char *line, size_t start, tc_context *context);

void tc_scanner_advance(tc_scanner *scanner, size_t bytes);

/* Passes over `sign` if it comes next, in this spelling or a typeset one: ≤ for <=. */
bool tc_scanner_accept(tc_scanner *scanner, const char *sign);

/* The same for a whole name. */
bool tc_scanner_accept_word(tc_scanner *scanner, const char *word);

/* The bytes of the name or the number that comes next; 0 if none does. */
size_t tc_scanner_name(const tc_scanner *scanner);
size_t tc_scanner_number(const tc_scanner *scanner);

/* In characters, from 1. */
int tc_scanner_column(const tc_scanner *scanner, const char *place);

/* Puts the column of `place`, and the text there, before the context's message. */
void tc_scanner_locate(const tc_scanner *scanner, const char *place);

#define tc_scanner_fail(scanner, place, status, ...)                                               \
    (tc_set_message((scanner)->context, __VA_ARGS__), tc_scanner_locate(scanner, place), (status))

#endif
