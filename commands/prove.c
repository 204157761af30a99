#include "bounds/prove/language/suite.h"
#include "commands/layer/command.h"
#include "core/input/source.h"

static const tc_option OPTIONS[] = {
    {.name = "for",
     .value = "DOMAIN",
     .help = "a variable: x=[0,1], x=(0,1], n=1:64 or c=0.5,0.9",
     .repeats = true},
    {.name = "where", .value = "CONDITION", .help = "only where this holds", .repeats = true},
    {.name = "file", .value = "FILE", .help = "check a file of statements and expected verdicts"},
    {.name = "time-limit", .value = "SECONDS", .help = "for each statement", .fallback = "30"},
    {0}};

static const tc_column COLUMNS[] = {{.name = "statement", .kind = TC_COLUMN_TEXT},
                                    {.name = "verdict", .kind = TC_COLUMN_TEXT},
                                    {.name = "witness", .kind = TC_COLUMN_TEXT},
                                    {.name = "note", .kind = TC_COLUMN_TEXT}};

static const tc_column FILE_COLUMNS[] = {
    {.name = "name", .kind = TC_COLUMN_TEXT},
    {.name = "statement", .kind = TC_COLUMN_TEXT, .hidden = true},
    {.name = "verdict", .kind = TC_COLUMN_TEXT},
    {.name = "expected", .kind = TC_COLUMN_TEXT},
    {.name = "witness", .kind = TC_COLUMN_TEXT},
    {.name = "note", .kind = TC_COLUMN_TEXT}};

/* A statement that is undefined or vacuous is bad input. */
static tc_status judge(tc_judgement *judgement, const tc_statement *statement,
                       tc_proof_limits limits, tc_context *context)
{
    TC_TRY(tc_prove(judgement, statement, limits, context));
    if (judgement->verdict == TC_STATEMENT_VACUOUS)
        return tc_fail(context, TC_BAD_INPUT, "no point satisfies the conditions");
    if (judgement->verdict != TC_STATEMENT_UNDEFINED)
        return TC_OK;
    const char *witness = tc_text_string(&judgement->witness);
    const char *at = !*witness ? "" : strstr(witness, " in ") ? " at a point with " : " at ";
    return tc_fail(context, TC_BAD_INPUT, "undefined%s%s (%s)", at, witness,
                   tc_text_string(&judgement->note));
}

static tc_status read_options(tc_statement *statement, const tc_call *call, const char *name,
                              tc_status (*read)(tc_statement *, const char *, size_t, tc_context *))
{
    const char *text;
    for (size_t i = 0; (text = tc_call_nth_text(call, name, i)); i++) {
        tc_status status = read(statement, text, 0, call->context);
        if (status != TC_OK) {
            tc_locate_message(call->context, "--%s '%.60s'", name, text);
            return status;
        }
    }
    return TC_OK;
}

static tc_status prove_one(tc_statement *statement, tc_judgement *judgement, tc_call *call,
                           tc_proof_limits limits)
{
    TC_TRY(read_options(statement, call, "for", tc_statement_declare));
    TC_TRY(read_options(statement, call, "where", tc_statement_assume));
    TC_TRY(tc_statement_claim(statement, call->operands[0], 0, call->context));
    TC_TRY(judge(judgement, statement, limits, call->context));

    tc_table table;
    tc_table_init(&table, COLUMNS, TC_COUNT(COLUMNS));
    tc_table_add_text(&table, call->operands[0]);
    tc_table_add_text(&table, tc_statement_verdict_name(judgement->verdict));
    tc_table_add_text(&table, tc_text_string(&judgement->witness));
    tc_table_add_text(&table, tc_text_string(&judgement->note));
    TC_TRY(tc_call_deliver(call, &table));
    if (judgement->verdict == TC_STATEMENT_REFUTED)
        return tc_fail(call->context, TC_FALSE, "the statement is false");
    if (judgement->verdict == TC_STATEMENT_UNDECIDED)
        return tc_fail(call->context, TC_UNDECIDED, "the statement is undecided");
    return TC_OK;
}

typedef struct {
    size_t contrary, undecided;
    const tc_suite_entry *first;
} surprises;

static tc_status add_entry(tc_table *table, surprises *found, const tc_suite_entry *entry,
                           tc_proof_limits limits, tc_context *context)
{
    tc_judgement judgement = {0};
    tc_status status = judge(&judgement, &entry->statement, limits, context);
    if (status != TC_OK)
        tc_locate_message(context, "line %zu, %s", entry->line, entry->name);
    tc_table_add_text(table, entry->name);
    tc_table_add_text(table, entry->claim);
    tc_table_add_text(table, tc_statement_verdict_name(judgement.verdict));
    tc_table_add_text(table, tc_statement_verdict_name(entry->expected));
    tc_table_add_text(table, tc_text_string(&judgement.witness));
    tc_table_add_text(table, tc_text_string(&judgement.note));
    if (judgement.verdict != entry->expected) {
        ++*(judgement.verdict == TC_STATEMENT_UNDECIDED ? &found->undecided : &found->contrary);
        found->first = found->first ? found->first : entry;
    }
    tc_judgement_clear(&judgement);
    return status;
}

static tc_status prove_suite(tc_suite *suite, tc_call *call, tc_proof_limits limits)
{
    const char *path = tc_call_text(call, "file");
    TC_TRY(tc_suite_read(suite, path, call->context));
    tc_table table;
    tc_table_init(&table, FILE_COLUMNS, TC_COUNT(FILE_COLUMNS));
    surprises found = {0};
    for (size_t i = 0; i < suite->count; i++) {
        tc_status status = add_entry(&table, &found, &suite->entries[i], limits, call->context);
        if (status != TC_OK) {
            tc_table_clear(&table);
            return tc_name_source(status, path, call->context);
        }
    }
    TC_TRY(tc_call_deliver(call, &table));
    if (!found.first)
        return TC_OK;
    return tc_fail(call->context, found.contrary ? TC_FALSE : TC_UNDECIDED,
                   "not as expected: %zu of %zu, first %s on line %zu",
                   found.contrary + found.undecided, suite->count, found.first->name,
                   found.first->line);
}

static tc_status run(tc_call *call)
{
    tc_proof_limits limits = {0};
    TC_TRY(tc_call_real(&limits.seconds, call, "time-limit", 0.001, 1e9));
    bool from_file = tc_call_has(call, "file");
    if (from_file &&
        (call->operand_count || tc_call_has(call, "for") || tc_call_has(call, "where")))
        return tc_fail(call->context, TC_BAD_INPUT,
                       "with --file, statements, domains and conditions all come from the file");
    if (!from_file && !call->operand_count)
        return tc_fail(call->context, TC_BAD_INPUT,
                       "prove needs a statement or --file, as in: topocert %s",
                       call->command->example);
    if (from_file) {
        tc_suite suite = {0};
        tc_status status = prove_suite(&suite, call, limits);
        tc_suite_clear(&suite);
        return status;
    }
    tc_statement statement;
    tc_judgement judgement = {0};
    tc_statement_init(&statement);
    tc_status status = prove_one(&statement, &judgement, call, limits);
    tc_statement_clear(&statement);
    tc_judgement_clear(&judgement);
    return status;
}

const tc_command tc_prove_command = {
    .name = "prove",
    .summary = "Prove or refute an inequality or an identity",
    .operands = "['STATEMENT']",
    .most_operands = 1,
    .details = "A statement compares expressions with <=, <, >=, >, = or !=. They are built from\n"
               "+ - * / ^, e, pi, exp, log, log2, sqrt, abs, min, max, floor, ceil, factorial,\n"
               "binomial, sum(k=0:n, ...), prod(k=1:n, ...), psi(p,q,b,l), mass(p,l,b,c) and\n"
               "critical(b,c). The verdict is proved (exit 0), refuted with an exact witness (1),\n"
               "or undecided with the box that remains (3).",
    .example = "prove '(1-p)^n <= exp(-n*p)' --for 'p=[0,1]' --for n=1:100",
    .options = {OPTIONS},
    .run = run};
