/* Recursive descent over
 *
 *   text       = chain {("and" | ",") chain}
 *   chain      = expression relation expression {relation expression}
 *   expression = product {("+" | "-") product}
 *   product    = signed {("*" | "/") signed}
 *   signed     = ("+" | "-") signed | primary ["!"] ["^" signed]
 *   primary    = number | name | name "(" arguments ")" | "(" expression ")"
 */
#include <ctype.h>

#include "bounds/prove/language/scanner.h"
#include "bounds/prove/language/statement.h"
#include "core/runtime/memory.h"

typedef struct {
    tc_scanner scanner;
    tc_statement *statement;
    int nesting;
    char indices[TC_STATEMENT_INDICES][TC_STATEMENT_NAME_BYTES + 1];
    int index_count;
} parser;

typedef struct {
    const char *name;
    tc_syntax_kind kind;
    /* A letter for each: r is any real, d may not depend on a continuous variable. */
    const char *arguments;
    const char *usage;
} function;

static const function FUNCTIONS[] = {{"exp", TC_SYNTAX_EXP, "r", "exp(x)"},
                                     {"log", TC_SYNTAX_LOG, "r", "log(x)"},
                                     {"ln", TC_SYNTAX_LOG, "r", "ln(x)"},
                                     {"log2", TC_SYNTAX_LOG2, "r", "log2(x)"},
                                     {"sqrt", TC_SYNTAX_SQRT, "r", "sqrt(x)"},
                                     {"abs", TC_SYNTAX_ABS, "r", "abs(x)"},
                                     {"min", TC_SYNTAX_MIN, "rr", "min(x,y,...)"},
                                     {"max", TC_SYNTAX_MAX, "rr", "max(x,y,...)"},
                                     {"floor", TC_SYNTAX_FLOOR, "d", "floor(n/2)"},
                                     {"ceil", TC_SYNTAX_CEIL, "d", "ceil(n/2)"},
                                     {"factorial", TC_SYNTAX_FACTORIAL, "d", "factorial(n)"},
                                     {"binomial", TC_SYNTAX_BINOMIAL, "rd", "binomial(n,k)"},
                                     {"sum", TC_SYNTAX_SUM, "ddr", "sum(k=0:n, x^k)"},
                                     {"prod", TC_SYNTAX_PRODUCT, "ddr", "prod(k=1:n, x+k)"},
                                     {"psi", TC_SYNTAX_PSI, "rrdd", "psi(p,q,b,l)"},
                                     {"mass", TC_SYNTAX_MASS, "rddr", "mass(p,l,b,c)"},
                                     {"critical", TC_SYNTAX_CRITICAL, "dr", "critical(b,c)"}};

#define FAIL(self, place, ...) tc_scanner_fail(&(self)->scanner, place, TC_BAD_INPUT, __VA_ARGS__)

static tc_status expression(const tc_syntax **result, parser *self);

static bool accept(parser *self, const char *sign)
{
    return tc_scanner_accept(&self->scanner, sign);
}

/* Stores a copy of `shape`, whose number is 0, as the statement's newest node. */
static tc_status make(const tc_syntax **result, parser *self, const char *place, tc_syntax shape)
{
    for (int i = 0; i < 4 && shape.operands[i]; i++) {
        shape.height = FLINT_MAX(shape.height, shape.operands[i]->height + 1);
        shape.continuous |= shape.operands[i]->continuous;
    }
    if (shape.height > TC_STATEMENT_CHAIN)
        return tc_scanner_fail(&self->scanner, place, TC_LIMIT,
                               "past the limit of %d operations in a row", TC_STATEMENT_CHAIN);
    tc_syntax *node = tc_allocate(1, sizeof *node, self->scanner.context);
    if (!node)
        return TC_NO_MEMORY;
    *node = shape;
    fmpq_init(node->number);
    node->column = tc_scanner_column(&self->scanner, place);
    node->before = self->statement->newest;
    *result = self->statement->newest = node;
    return TC_OK;
}

/* Replaces *left by an operation on it; `right` may be NULL. */
static tc_status apply(const tc_syntax **left, parser *self, const char *place, tc_syntax_kind kind,
                       const tc_syntax *right)
{
    return make(left, self, place, (tc_syntax){.kind = kind, .operands = {*left, right}});
}

/* Explains why the text does not go on with what is `wanted`. */
static tc_status unexpected(parser *self, const char *wanted)
{
    const tc_scanner *scanner = &self->scanner;
    bool operand = tc_scanner_name(scanner) || tc_scanner_number(scanner) || *scanner->at == '(';
    return FAIL(self, scanner->at, "expected %s%s", wanted,
                operand ? "; a product needs its *, as in 2*x" : "");
}

static tc_status require_discrete(parser *self, const char *place, const tc_syntax *argument)
{
    if (argument->continuous)
        return FAIL(self, place,
                    "this cannot vary over an interval; give its variables ranges, as in n=1:10");
    return TC_OK;
}

static tc_status misused(parser *self, const function *called)
{
    return FAIL(self, self->scanner.at, "expected the form %s", called->usage);
}

static tc_status argument(tc_syntax *call, parser *self, const function *called, int index)
{
    const char *place = self->scanner.at;
    TC_TRY(expression(&call->operands[index], self));
    return called->arguments[index] == 'd' ? require_discrete(self, place, call->operands[index])
                                           : TC_OK;
}

static tc_status plain_arguments(tc_syntax *call, parser *self, const function *called)
{
    for (int i = 0; called->arguments[i]; i++) {
        if (i > 0 && !accept(self, ","))
            return misused(self, called);
        TC_TRY(argument(call, self, called, i));
    }
    while ((call->kind == TC_SYNTAX_MIN || call->kind == TC_SYNTAX_MAX) && accept(self, ",")) {
        TC_TRY(apply(&call->operands[0], self, self->scanner.at, call->kind, call->operands[1]));
        TC_TRY(argument(call, self, called, 1));
    }
    return TC_OK;
}

/* k=from:to, body; or k, from, to, body. */
static tc_status indexed_arguments(tc_syntax *call, parser *self, const function *called)
{
    const char *name = self->scanner.at;
    size_t length = tc_scanner_name(&self->scanner);
    tc_scanner_advance(&self->scanner, length);
    bool range = accept(self, "=");
    if (!length || length > TC_STATEMENT_NAME_BYTES || !(range || accept(self, ",")))
        return misused(self, called);
    for (int i = 0; i < 2; i++) {
        TC_TRY(argument(call, self, called, i));
        if (!accept(self, range && i == 0 ? ":" : ","))
            return misused(self, called);
    }
    if (self->index_count == TC_STATEMENT_INDICES)
        return tc_scanner_fail(&self->scanner, name, TC_LIMIT,
                               "past the limit of %d sums within sums", TC_STATEMENT_INDICES);
    call->slot = TC_STATEMENT_VARIABLES + self->index_count;
    snprintf(self->indices[self->index_count++], sizeof *self->indices, "%.*s", (int)length, name);
    TC_TRY(argument(call, self, called, 2));
    self->index_count--;
    return TC_OK;
}

static tc_status function_call(const tc_syntax **result, parser *self, const char *place,
                               const function *called)
{
    if (!accept(self, "("))
        return misused(self, called);
    tc_syntax call = {.kind = called->kind};
    bool indexed = call.kind == TC_SYNTAX_SUM || call.kind == TC_SYNTAX_PRODUCT;
    TC_TRY(indexed ? indexed_arguments(&call, self, called) : plain_arguments(&call, self, called));
    if (*self->scanner.at == ',')
        return misused(self, called);
    return accept(self, ")") ? make(result, self, place, call) : unexpected(self, "')'");
}

static tc_status unknown_name(parser *self)
{
    const char *name = self->scanner.at;
    size_t length = tc_scanner_name(&self->scanner);
    int shown = (int)FLINT_MIN(length, TC_STATEMENT_NAME_BYTES);
    tc_scanner_advance(&self->scanner, length);
    if (*self->scanner.at != '(')
        return FAIL(self, name, "%.*s has no domain; give it one with 'for', such as %.*s=[0,1]",
                    shown, name, shown, name);
    tc_context *context = self->scanner.context;
    tc_set_message(context, "%.*s is not one of the functions", shown, name);
    for (size_t i = 0; i < TC_COUNT(FUNCTIONS); i++)
        tc_set_message(context, "%s%s %s", context->message, i ? "," : "", FUNCTIONS[i].name);
    tc_scanner_locate(&self->scanner, name);
    return TC_BAD_INPUT;
}

/* The innermost meaning wins: an index, a variable, and only then a constant or a function. */
static tc_status name(const tc_syntax **result, parser *self)
{
    tc_scanner *scanner = &self->scanner;
    const char *place = scanner->at;
    tc_syntax leaf = {.kind = TC_SYNTAX_VARIABLE};
    for (int i = self->index_count; i-- > 0;) {
        leaf.slot = TC_STATEMENT_VARIABLES + i;
        if (tc_scanner_accept_word(scanner, self->indices[i]))
            return make(result, self, place, leaf);
    }
    for (leaf.slot = 0; leaf.slot < self->statement->variable_count; leaf.slot++) {
        const tc_variable *variable = &self->statement->variables[leaf.slot];
        leaf.continuous = variable->continuous;
        if (tc_scanner_accept_word(scanner, variable->name))
            return make(result, self, place, leaf);
    }
    if (tc_scanner_accept_word(scanner, "e"))
        return make(result, self, place, (tc_syntax){.kind = TC_SYNTAX_E});
    if (tc_scanner_accept_word(scanner, "pi") || tc_scanner_accept_word(scanner, "π"))
        return make(result, self, place, (tc_syntax){.kind = TC_SYNTAX_PI});
    for (size_t i = 0; i < TC_COUNT(FUNCTIONS); i++)
        if (tc_scanner_accept_word(scanner, FUNCTIONS[i].name))
            return function_call(result, self, place, &FUNCTIONS[i]);
    return unknown_name(self);
}

static tc_status primary(const tc_syntax **result, parser *self)
{
    tc_scanner *scanner = &self->scanner;
    if (tc_scanner_name(scanner))
        return name(result, self);
    if (accept(self, "(")) {
        TC_TRY(expression(result, self));
        return accept(self, ")") ? TC_OK : unexpected(self, "')'");
    }
    size_t length = tc_scanner_number(scanner);
    if (!length)
        return FAIL(self, scanner->at, "expected a number, a name or '('");
    TC_TRY(make(result, self, scanner->at, (tc_syntax){.kind = TC_SYNTAX_NUMBER}));
    tc_status status =
        tc_rational_parse(self->statement->newest->number, scanner->at, length, scanner->context);
    if (status != TC_OK)
        tc_scanner_locate(scanner, scanner->at);
    tc_scanner_advance(scanner, length);
    return status;
}

static tc_status signed_power(const tc_syntax **result, parser *self);

static tc_status power(const tc_syntax **result, parser *self)
{
    const char *place = self->scanner.at;
    TC_TRY(primary(result, self));
    bool unequal = strncmp(self->scanner.at, "!=", 2) == 0;
    /* Read as ≠, a false identity such as n!=n^2+n would be proved. */
    if (unequal && !(*result)->continuous && !isspace((unsigned char)self->scanner.at[-1]))
        return FAIL(self, self->scanner.at,
                    "this could be a factorial; put a space before != or between ! and =");
    if (!unequal && accept(self, "!")) {
        TC_TRY(require_discrete(self, place, *result));
        TC_TRY(apply(result, self, place, TC_SYNTAX_FACTORIAL, NULL));
    }
    place = self->scanner.at;
    if (!accept(self, "^"))
        return TC_OK;
    const tc_syntax *exponent;
    TC_TRY(signed_power(&exponent, self));
    return apply(result, self, place, TC_SYNTAX_POWER, exponent);
}

/* Every cycle of the grammar passes through here. */
static tc_status signed_power(const tc_syntax **result, parser *self)
{
    const char *place = self->scanner.at;
    if (self->nesting++ > TC_STATEMENT_NESTING)
        return tc_scanner_fail(&self->scanner, place, TC_LIMIT,
                               "past the limit of %d levels of nesting", TC_STATEMENT_NESTING);
    bool negated = accept(self, "-");
    TC_TRY(negated || accept(self, "+") ? signed_power(result, self) : power(result, self));
    self->nesting--;
    return negated ? apply(result, self, place, TC_SYNTAX_NEGATE, NULL) : TC_OK;
}

typedef struct {
    const char *signs[2];
    tc_syntax_kind kinds[2];
    tc_status (*operand)(const tc_syntax **result, parser *self);
} precedence;

static tc_status left_to_right(const tc_syntax **result, parser *self, const precedence *level)
{
    TC_TRY(level->operand(result, self));
    for (;;) {
        const char *place = self->scanner.at;
        bool first = accept(self, level->signs[0]);
        if (!first && !accept(self, level->signs[1]))
            return TC_OK;
        const tc_syntax *right;
        TC_TRY(level->operand(&right, self));
        TC_TRY(apply(result, self, place, level->kinds[!first], right));
    }
}

static tc_status product(const tc_syntax **result, parser *self)
{
    const precedence level = {{"*", "/"}, {TC_SYNTAX_MULTIPLY, TC_SYNTAX_DIVIDE}, signed_power};
    return left_to_right(result, self, &level);
}

static tc_status expression(const tc_syntax **result, parser *self)
{
    const precedence level = {{"+", "-"}, {TC_SYNTAX_ADD, TC_SYNTAX_SUBTRACT}, product};
    return left_to_right(result, self, &level);
}

static tc_signs relation(parser *self)
{
    static const struct {
        const char *sign;
        tc_signs signs;
    } relations[] = {{"<=", TC_NONPOSITIVE}, {">=", TC_NONNEGATIVE}, {"!=", TC_NONZERO},
                     {"<", TC_NEGATIVE},     {">", TC_POSITIVE},     {"=", TC_ZERO}};
    for (size_t i = 0; i < TC_COUNT(relations); i++)
        if (accept(self, relations[i].sign))
            return relations[i].signs;
    return TC_NO_SIGN;
}

static tc_status chain(tc_comparisons *list, parser *self)
{
    tc_comparison link;
    TC_TRY(expression(&link.left, self));
    if (!(link.signs = relation(self)))
        return unexpected(self, "one of <=, <, >=, >, =, !=");
    do {
        if (list->count == TC_STATEMENT_COMPARISONS)
            return tc_scanner_fail(&self->scanner, self->scanner.at, TC_LIMIT,
                                   "past the limit of %d comparisons", TC_STATEMENT_COMPARISONS);
        TC_TRY(expression(&link.right, self));
        list->items[list->count++] = link;
        link.left = link.right;
    } while ((link.signs = relation(self)));
    return TC_OK;
}

static tc_status parse(tc_comparisons *list, tc_statement *statement, const char *line,
                       size_t start, tc_context *context)
{
    parser self = {.statement = statement};
    TC_TRY(tc_scanner_init(&self.scanner, line, start, context));
    for (;;) {
        TC_TRY(chain(list, &self));
        const char *place = self.scanner.at;
        /* 0 <= x <= 0,5 <= y could be a decimal comma or two chains. */
        if (*place == ',' && strchr("0123456789", place[-1]) && strspn(place + 1, "0123456789"))
            return FAIL(&self, place, "write a decimal with a point, or put a space after ','");
        if (!accept(&self, ",") && !tc_scanner_accept_word(&self.scanner, "and"))
            return *place ? unexpected(&self, "an operator or the end") : TC_OK;
    }
}

tc_status tc_statement_assume(tc_statement *statement, const char *line, size_t start,
                              tc_context *context)
{
    return parse(&statement->conditions, statement, line, start, context);
}

tc_status tc_statement_claim(tc_statement *statement, const char *line, size_t start,
                             tc_context *context)
{
    return parse(&statement->claims, statement, line, start, context);
}
