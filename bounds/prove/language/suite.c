#include "bounds/prove/language/suite.h"

#include "bounds/prove/language/scanner.h"
#include "core/input/source.h"
#include "core/runtime/memory.h"

#include <strings.h>

typedef enum { BLANK, HEADING, FOR, WHERE, EXPECT } line_kind;

typedef struct {
    char *text;
    line_kind kind;
    size_t start; /* of what follows the keyword or the name */
} line;

void tc_suite_clear(tc_suite *suite)
{
    for (size_t i = 0; i < suite->count; i++)
        tc_statement_clear(&suite->entries[i].statement);
    free(suite->entries);
    tc_text_clear(&suite->text);
}

/* Ends the text before its trailing spaces, and returns where its leading ones end. */
static char *trim(char *text, tc_context *context)
{
    tc_scanner scanner = {text, text, context};
    tc_scanner_advance(&scanner, 0);
    char *start = text + (scanner.at - text), *end = start;
    while (*scanner.at) {
        end = text + (scanner.at - text) + 1;
        tc_scanner_advance(&scanner, 1);
    }
    *end = '\0';
    return start;
}

static line classify(char *text, tc_context *context)
{
    static const char *const keywords[] = {[FOR] = "for", [WHERE] = "where", [EXPECT] = "expect"};
    text[strcspn(text, "#")] = '\0';
    tc_scanner scanner = {text, trim(text, context), context};
    size_t length = tc_scanner_name(&scanner);
    for (line_kind kind = FOR; kind <= EXPECT; kind++) {
        if (length == strlen(keywords[kind]) &&
            strncasecmp(scanner.at, keywords[kind], length) == 0) {
            tc_scanner_advance(&scanner, length);
            return (line){text, kind, (size_t)(scanner.at - text)};
        }
    }
    return (line){text, *scanner.at ? HEADING : BLANK, strcspn(text, ":<=>") + 1};
}

static tc_status read_expectation(tc_suite_entry *entry, const char *word, tc_context *context)
{
    for (entry->expected = 0; entry->expected <= TC_STATEMENT_UNDECIDED; entry->expected++)
        if (strcasecmp(word, tc_statement_verdict_name(entry->expected)) == 0)
            return TC_OK;
    return tc_fail(context, TC_BAD_INPUT, "expect proved, refuted or undecided");
}

static tc_status read_heading(tc_suite *suite, const line *heading, tc_context *context)
{
    tc_suite_entry *entry = &suite->entries[suite->count - 1];
    TC_TRY(tc_statement_claim(&entry->statement, heading->text, heading->start, context));
    heading->text[heading->start - 1] = '\0';
    entry->name = trim(heading->text, context);
    entry->claim = trim(heading->text + heading->start, context);
    if (!*entry->name)
        return tc_fail(context, TC_BAD_INPUT, "the statement has no name before its ':'");
    for (const tc_suite_entry *other = suite->entries; other < entry; other++)
        if (strcmp(other->name, entry->name) == 0)
            return tc_fail(context, TC_BAD_INPUT, "line %zu has the same name", other->line);
    return TC_OK;
}

static tc_status read_line(tc_suite *suite, const line *item, tc_context *context)
{
    tc_suite_entry *entry = &suite->entries[suite->count - 1];
    switch (item->kind) {
    case FOR:
        return tc_statement_declare(&entry->statement, item->text, item->start, context);
    case WHERE:
        return tc_statement_assume(&entry->statement, item->text, item->start, context);
    case EXPECT:
        return read_expectation(entry, item->text + item->start, context);
    default:
        return read_heading(suite, item, context);
    }
}

/* Lines `first` to `end` - 1. Domains come first, since the rest is parsed against them. */
static tc_status read_entry(size_t *at, tc_suite *suite, const line *lines, size_t first,
                            size_t end, tc_context *context)
{
    *at = first;
    if (lines[first].kind != HEADING || lines[first].text[lines[first].start - 1] != ':')
        return tc_fail(context, TC_BAD_INPUT, "expected 'NAME: STATEMENT'%s",
                       suite->count ? ", or a line that starts with for, where or expect" : "");
    if (suite->count == TC_SUITE_STATEMENTS)
        return tc_fail(context, TC_LIMIT, "past the limit of %d statements", TC_SUITE_STATEMENTS);
    TC_TRY(tc_reserve(&suite->entries, &suite->capacity, suite->count + 1, sizeof *suite->entries,
                      context));
    tc_suite_entry *entry = &suite->entries[suite->count++];
    *entry = (tc_suite_entry){.line = first + 1, .expected = TC_STATEMENT_PROVED};
    tc_statement_init(&entry->statement);

    int expectations = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (*at = first; *at < end; ++*at) {
            line_kind kind = lines[*at].kind;
            if (kind == BLANK || (kind == FOR) == pass)
                continue;
            if (kind == EXPECT && expectations++)
                return tc_fail(context, TC_BAD_INPUT,
                               "the statement already has an expected verdict");
            TC_TRY(read_line(suite, &lines[*at], context));
        }
    }
    return TC_OK;
}

static tc_status read_entries(tc_suite *suite, const line *lines, size_t count, tc_context *context)
{
    for (size_t first = 0, end, at; first < count; first = end) {
        end = first + 1;
        if (lines[first].kind == BLANK)
            continue;
        /* A line that is neither a statement nor a keyword's is the first thing to complain of. */
        while (end < count && lines[end].kind != HEADING)
            end++;
        bool stray = end < count && lines[end].text[lines[end].start - 1] != ':';
        tc_status status = read_entry(&at, suite, lines, first, end, context);
        if (status != TC_OK && stray && suite->count > 0)
            status = read_entry(&at, suite, lines, end, end + 1, context);
        if (status != TC_OK) {
            tc_locate_message(context, "line %zu", at + 1);
            return status;
        }
    }
    return suite->count ? TC_OK : tc_fail(context, TC_BAD_INPUT, "there is no statement in it");
}

tc_status tc_suite_parse(tc_suite *suite, tc_context *context)
{
    tc_text_add_char(&suite->text, '\n');
    tc_text_string(&suite->text);
    TC_TRY(tc_text_status(&suite->text, context));
    line *lines = NULL;
    size_t count = 0, capacity = 0;
    tc_status status = TC_OK;
    for (char *text = suite->text.bytes, *end; status == TC_OK && (end = strchr(text, '\n'));
         text = end + 1) {
        *end = '\0';
        status = tc_reserve(&lines, &capacity, count + 1, sizeof *lines, context);
        if (status == TC_OK)
            lines[count++] = classify(text, context);
    }
    if (status == TC_OK)
        status = read_entries(suite, lines, count, context);
    free(lines);
    return status;
}

tc_status tc_suite_read(tc_suite *suite, const char *path, tc_context *context)
{
    tc_status status = tc_read_source(&suite->text, path, context);
    if (status == TC_OK)
        status = tc_decode_text(&suite->text, context);
    if (status == TC_OK)
        status = tc_suite_parse(suite, context);
    return tc_name_source(status, path, context);
}
