/* A statement as its author wrote it: variables with their domains, conditions, and claims.
 * docs/prove.md describes the language. */
#ifndef TC_BOUNDS_PROVE_LANGUAGE_STATEMENT_H
#define TC_BOUNDS_PROVE_LANGUAGE_STATEMENT_H

#include "core/numbers/axis.h"

enum {
    TC_STATEMENT_BYTES = 10000, /* of one claim, condition or domain */
    TC_STATEMENT_NESTING = 100,
    TC_STATEMENT_CHAIN = 1000, /* operations, each on the result of the one before */
    TC_STATEMENT_VARIABLES = 12,
    TC_STATEMENT_INDICES = 8, /* sums within sums */
    TC_STATEMENT_COMPARISONS = 16,
    TC_STATEMENT_CASES = 10000000, /* combinations of the values of ranges and lists */
    TC_STATEMENT_NAME_BYTES = 32
};

/* A set of signs. A comparison of a with b says which signs a - b may have. */
typedef enum {
    TC_NO_SIGN = 0,
    TC_NEGATIVE = 1,
    TC_ZERO = 2,
    TC_NONPOSITIVE = 3,
    TC_POSITIVE = 4,
    TC_NONZERO = 5,
    TC_NONNEGATIVE = 6,
    TC_ANY_SIGN = 7
} tc_signs;

typedef enum {
    TC_SYNTAX_NUMBER,
    TC_SYNTAX_VARIABLE,
    TC_SYNTAX_E,
    TC_SYNTAX_PI,
    TC_SYNTAX_ADD,
    TC_SYNTAX_SUBTRACT,
    TC_SYNTAX_MULTIPLY,
    TC_SYNTAX_DIVIDE,
    TC_SYNTAX_NEGATE,
    TC_SYNTAX_POWER,
    TC_SYNTAX_EXP,
    TC_SYNTAX_LOG,
    TC_SYNTAX_LOG2,
    TC_SYNTAX_SQRT,
    TC_SYNTAX_ABS,
    TC_SYNTAX_MIN,
    TC_SYNTAX_MAX,
    TC_SYNTAX_FLOOR,
    TC_SYNTAX_CEIL,
    TC_SYNTAX_FACTORIAL,
    TC_SYNTAX_BINOMIAL,
    TC_SYNTAX_SUM, /* from, to, body */
    TC_SYNTAX_PRODUCT,
    TC_SYNTAX_PSI,
    TC_SYNTAX_MASS,
    TC_SYNTAX_CRITICAL
} tc_syntax_kind;

typedef struct tc_syntax {
    tc_syntax_kind kind;
    const struct tc_syntax *operands[4]; /* NULL after the last */
    fmpq_t number;
    int slot; /* of a variable, or of a sum's index; indices follow TC_STATEMENT_VARIABLES */
    int column, height;
    bool continuous;          /* it depends on a variable that ranges over an interval */
    struct tc_syntax *before; /* in the order of allocation */
} tc_syntax;

typedef struct {
    const tc_syntax *left, *right;
    tc_signs signs;
} tc_comparison;

typedef struct {
    tc_comparison items[TC_STATEMENT_COMPARISONS];
    int count;
} tc_comparisons;

typedef struct {
    char name[TC_STATEMENT_NAME_BYTES + 1];
    bool continuous;
    fmpq ends[2]; /* if continuous */
    bool open[2];
    tc_axis values; /* otherwise */
} tc_variable;

typedef struct {
    tc_variable variables[TC_STATEMENT_VARIABLES];
    int variable_count;
    size_t case_count;
    tc_comparisons conditions, claims;
    tc_syntax *newest;
} tc_statement;

void tc_statement_init(tc_statement *statement);
void tc_statement_clear(tc_statement *statement);

/* Each of these reads `line` from byte `start`; messages count columns from the start of the line.
 * Variables are declared before the text that uses them. */

/* x=[0,1], x=(0,1], n=1:64, c=0.5,0.9 */
tc_status tc_statement_declare(tc_statement *statement, const char *line, size_t start,
                               tc_context *context);
tc_status tc_statement_assume(tc_statement *statement, const char *line, size_t start,
                              tc_context *context);
tc_status tc_statement_claim(tc_statement *statement, const char *line, size_t start,
                             tc_context *context);

#endif
