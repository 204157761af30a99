#include "analysis/claims/account.h"

#include <inttypes.h>

#include "core/output/escape.h"

enum { LABEL_WIDTH = 11, TEXT_WIDTH = 88 };

/* The bytes of the next line: up to a line break, or as many words as fit. */
static size_t line_length(const char *text)
{
    size_t length = 0, last_space = 0;
    for (int width = 0; text[length] && text[length] != '\n'; length++) {
        width += (text[length] & 0xc0) != 0x80;
        if (text[length] == ' ')
            last_space = length;
        if (width > TEXT_WIDTH && last_space)
            return last_space;
    }
    return length;
}

static void add_paragraph(tc_text *out, const char *label, const char *text)
{
    for (; text && *text; label = "") {
        size_t length = line_length(text);
        tc_text_printf(out, "%-*s%.*s\n", LABEL_WIDTH, label, (int)length, text);
        text += length + (text[length] != '\0');
    }
}

/* Spells out the short names of families that a scope uses. */
static void add_legend(tc_text *out, const char *scope)
{
    static const char *const legend[][2] = {
        {"line(", "line(n, d): every cloud of at most n integers from 0 to d."},
        {"metric(",
         "metric(n, d): every metric on at most n points with integer distances up to d."},
        {"masses(", "masses(N): every choice of masses with a common denominator of at most N."}};
    for (size_t i = 0; i < TC_COUNT(legend); i++)
        if (strstr(scope, legend[i][0]))
            add_paragraph(out, "", legend[i][1]);
}

void tc_explain_inquiry(tc_text *out, tc_inquiry *inquiry)
{
    const tc_claim *claim = inquiry->claim;
    tc_words verdict = {""};
    tc_words_add(&verdict, "%s (expected: %s) after %" PRIu64 " comparisons",
                 tc_claim_verdict_names[inquiry->verdict], tc_claim_verdict_names[claim->expected],
                 inquiry->cases);
    if (inquiry->false_alarm > 0 || inquiry->verdict == TC_VERDICT_SAMPLED)
        tc_words_add(&verdict, "; seed %" PRIu64 ", false alarm probability %g", inquiry->seed,
                     inquiry->false_alarm);
    add_paragraph(out, "claim", claim->id);
    add_paragraph(out, "statement", claim->statement);
    add_paragraph(out, "place", claim->place);
    add_paragraph(out, "method", claim->method);
    add_paragraph(out, "scope", tc_text_string(&inquiry->scope));
    add_legend(out, tc_text_string(&inquiry->scope));
    add_paragraph(out, "verdict", verdict.text);
    add_paragraph(out, "witness", tc_text_string(&inquiry->witness));
    add_paragraph(out, "working", tc_text_string(&inquiry->working));
    add_paragraph(out, "remark", claim->remark);
}

/* Line by line, since escaping would turn the breaks into spaces. */
static void add_explanation(tc_text *out, tc_inquiry *inquiry)
{
    tc_text explanation = {0};
    char *rest;
    tc_explain_inquiry(&explanation, inquiry);
    tc_text_add_char(&explanation, '\0');
    out->failed |= explanation.failed;
    for (char *line = out->failed ? NULL : strtok_r(explanation.bytes, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        tc_escape_xml(out, line);
        tc_text_add_char(out, '\n');
    }
    tc_text_clear(&explanation);
}

static void add_test_case(tc_text *out, tc_inquiry *inquiry)
{
    const tc_claim *claim = inquiry->claim;
    tc_text_printf(out, "    <testcase classname=\"%.*s\" name=\"%s\" time=\"",
                   (int)strcspn(claim->id, "."), claim->id, claim->id);
    /* In integers, since %f would follow the locale. */
    int64_t milliseconds = (int64_t)(1000 * inquiry->seconds);
    tc_text_printf(out, "%" PRId64 ".%03" PRId64 "\">\n", milliseconds / 1000, milliseconds % 1000);
    if (inquiry->verdict != claim->expected) {
        const char *tag = inquiry->verdict == TC_VERDICT_UNDECIDED ? "error" : "failure";
        tc_text_printf(out, "      <%s message=\"%s, not %s\">", tag,
                       tc_claim_verdict_names[inquiry->verdict],
                       tc_claim_verdict_names[claim->expected]);
        tc_escape_xml(out, tc_text_string(&inquiry->witness));
        tc_text_printf(out, "</%s>\n", tag);
    }
    tc_text_add(out, "      <system-out>");
    add_explanation(out, inquiry);
    tc_text_add(out, "</system-out>\n    </testcase>\n");
}

void tc_inquiries_as_junit(tc_text *out, tc_inquiry *inquiries, size_t count)
{
    size_t failures = 0, errors = 0;
    for (size_t i = 0; i < count; i++)
        if (inquiries[i].verdict != inquiries[i].claim->expected)
            ++*(inquiries[i].verdict == TC_VERDICT_UNDECIDED ? &errors : &failures);
    tc_text_printf(out,
                   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                   "  <testsuite name=\"topocert verify\" tests=\"%zu\" failures=\"%zu\" "
                   "errors=\"%zu\">\n",
                   count, failures, errors);
    for (size_t i = 0; i < count; i++)
        add_test_case(out, &inquiries[i]);
    tc_text_add(out, "  </testsuite>\n</testsuites>\n");
}
