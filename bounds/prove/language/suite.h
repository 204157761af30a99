/* A file of named statements, each with the verdict that its author expects. docs/prove.md gives
 * the format. */
#ifndef TC_BOUNDS_PROVE_LANGUAGE_SUITE_H
#define TC_BOUNDS_PROVE_LANGUAGE_SUITE_H

#include "bounds/prove/prove.h"

enum { TC_SUITE_STATEMENTS = 10000 };

typedef struct {
    const char *name, *claim; /* within the suite's text */
    size_t line;
    tc_statement statement;
    tc_statement_verdict expected;
} tc_suite_entry;

/* Starts as {0}. */
typedef struct {
    tc_text text;
    tc_suite_entry *entries;
    size_t count, capacity;
} tc_suite;

void tc_suite_clear(tc_suite *suite);

/* Parses the suite's text, which is UTF-8 without NUL, and cuts it up in place. */
tc_status tc_suite_parse(tc_suite *suite, tc_context *context);

tc_status tc_suite_read(tc_suite *suite, const char *path, tc_context *context);

#endif
