/* A statement's life, and the domains of its variables. */
#include "bounds/prove/language/statement.h"

#include "bounds/prove/language/scanner.h"
#include "core/runtime/memory.h"

void tc_statement_init(tc_statement *statement)
{
    *statement = (tc_statement){.case_count = 1};
    for (int i = 0; i < TC_STATEMENT_VARIABLES; i++) {
        fmpq_init(&statement->variables[i].ends[0]);
        fmpq_init(&statement->variables[i].ends[1]);
        tc_axis_init(&statement->variables[i].values);
    }
}

void tc_statement_clear(tc_statement *statement)
{
    for (int i = 0; i < TC_STATEMENT_VARIABLES; i++) {
        fmpq_clear(&statement->variables[i].ends[0]);
        fmpq_clear(&statement->variables[i].ends[1]);
        tc_axis_clear(&statement->variables[i].values);
    }
    while (statement->newest) {
        tc_syntax *node = statement->newest;
        statement->newest = node->before;
        fmpq_clear(node->number);
        free(node);
    }
}

static tc_status read_end(fmpq_t end, tc_scanner *scanner)
{
    const char *start = scanner->at;
    bool typeset_minus = *start != '-' && tc_scanner_accept(scanner, "-");
    size_t length = strcspn(scanner->at, ",])");
    tc_status status = tc_rational_parse(end, scanner->at, length, scanner->context);
    if (status == TC_BAD_INPUT)
        tc_set_message(scanner->context, "an end must be a finite decimal or fraction; put any "
                                         "other bound in a condition");
    if (status != TC_OK)
        tc_scanner_locate(scanner, start);
    if (typeset_minus)
        fmpq_neg(end, end);
    tc_scanner_advance(scanner, length);
    return status;
}

static tc_status read_interval(tc_variable *variable, tc_scanner *scanner)
{
    const char *start = scanner->at;
    variable->continuous = true;
    variable->open[0] = *start == '(';
    tc_scanner_advance(scanner, 1);
    TC_TRY(read_end(&variable->ends[0], scanner));
    if (!tc_scanner_accept(scanner, ","))
        return tc_scanner_fail(scanner, scanner->at, TC_BAD_INPUT, "expected ',' and a second end");
    TC_TRY(read_end(&variable->ends[1], scanner));
    variable->open[1] = tc_scanner_accept(scanner, ")");
    if (!variable->open[1] && !tc_scanner_accept(scanner, "]"))
        return tc_scanner_fail(scanner, scanner->at, TC_BAD_INPUT, "expected ']' or ')'");
    if (*scanner->at)
        return tc_scanner_fail(scanner, scanner->at, TC_BAD_INPUT,
                               "expected nothing more; each variable has its own 'for'");
    int order = fmpq_cmp(&variable->ends[0], &variable->ends[1]);
    if (order > 0 || (order == 0 && (variable->open[0] || variable->open[1])))
        return tc_scanner_fail(scanner, start, TC_BAD_INPUT, "the interval is empty");
    return TC_OK;
}

static tc_status read_values(tc_statement *statement, tc_variable *variable, tc_scanner *scanner)
{
    tc_status status = tc_axis_parse(&variable->values, scanner->at, scanner->context);
    if (status != TC_OK) {
        tc_scanner_locate(scanner, scanner->at);
        return status;
    }
    if (variable->values.count > TC_STATEMENT_CASES / statement->case_count)
        return tc_scanner_fail(scanner, scanner->at, TC_LIMIT,
                               "the ranges are past the limit of %d combinations",
                               TC_STATEMENT_CASES);
    statement->case_count *= variable->values.count;
    return TC_OK;
}

tc_status tc_statement_declare(tc_statement *statement, const char *line, size_t start,
                               tc_context *context)
{
    tc_scanner scanner;
    TC_TRY(tc_scanner_init(&scanner, line, start, context));
    if (statement->variable_count == TC_STATEMENT_VARIABLES)
        return tc_fail(context, TC_LIMIT, "past the limit of %d variables", TC_STATEMENT_VARIABLES);
    const char *name = scanner.at;
    size_t length = tc_scanner_name(&scanner);
    if (length > TC_STATEMENT_NAME_BYTES)
        return tc_scanner_fail(&scanner, name, TC_LIMIT, "the name is past the limit of %d bytes",
                               TC_STATEMENT_NAME_BYTES);
    for (int i = 0; i < statement->variable_count; i++)
        if (tc_scanner_accept_word(&scanner, statement->variables[i].name))
            return tc_scanner_fail(&scanner, name, TC_BAD_INPUT, "it already has a domain");
    tc_scanner_advance(&scanner, length);
    if (!length || !(tc_scanner_accept(&scanner, "=") || tc_scanner_accept_word(&scanner, "in")))
        return tc_scanner_fail(&scanner, scanner.at, TC_BAD_INPUT,
                               "expected a domain such as x=[0,1] or n=1:10");

    tc_variable *variable = &statement->variables[statement->variable_count++];
    memcpy(variable->name, name, length);
    return *scanner.at == '[' || *scanner.at == '(' ? read_interval(variable, &scanner)
                                                    : read_values(statement, variable, &scanner);
}
