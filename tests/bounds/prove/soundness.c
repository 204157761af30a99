/* Random statements, each verdict checked by the referee. Two random expressions are rarely close,
 * so most statements are built to touch equality, where a wrong rule would show. */
#include <math.h>

#include "bounds/prove/prove.h"
#include "tests/bounds/prove/referee.h"
#include "tests/harness.h"

enum { X, Y, Z, N, VARIABLES, MOST_CONDITIONS = 3, GRID = 12, SAMPLES = 48 };

typedef struct {
    tc_random random;
    int reals;
    slong ends[VARIABLES][2]; /* in twelfths */
    bool open[VARIABLES][2];
    tc_text claim, conditions[MOST_CONDITIONS];
    int condition_count;
    bool in_order; /* a false condition does not excuse an undefined one before it */
} sketch;

static int below(sketch *self, size_t count)
{
    return (int)tc_random_below(&self->random, count);
}

#define PICK(self, array) (array)[below(self, TC_COUNT(array))]

/* Copies a pattern, with a random expression for each #, a constant for $, and a variable for @. */
static void write_pattern(tc_text *text, sketch *self, const char *pattern, int depth)
{
    static const char *const constants[] = {"0",     "1",     "1",     "2",      "3",       "(0-1)",
                                            "(1/2)", "(1/3)", "(3/4)", "(-1/2)", "sqrt(2)", "n"};
    static const char *const shapes[] = {
        "(#+#)",      "(#+#)",        "(#-#)",         "(#-#)",          "(#*#)",    "(#*#)",
        "(#*#)",      "($*#)",        "(#/#)",         "(#^2)",          "(#^2)",    "(#^3)",
        "exp(#)",     "log(#)",       "sqrt(#)",       "abs(#)",         "min(#,#)", "max(#,#)",
        "(@*log(@))", "log((1+#))",   "(#/(1+(#^2)))", "(abs(#)^(2/3))", "(#^-1)",   "(@^#)",
        "(#^n)",      "sqrt(abs(#))", "log(abs(#))",   "(@^(-1/2))"};
    for (; *pattern; pattern++) {
        if (*pattern == '#' && depth > 0 && below(self, 5) > 0)
            write_pattern(text, self, PICK(self, shapes), depth - 1);
        else if (*pattern == '@' || (*pattern == '#' && below(self, 4) > 0))
            tc_text_add_char(text, REFEREE_VARIABLES[below(self, (size_t)self->reals)]);
        else if (*pattern == '$' || *pattern == '#')
            tc_text_add(text, PICK(self, constants));
        else
            tc_text_add_char(text, *pattern);
    }
}

static void write_relation(tc_text *text, sketch *self)
{
    static const char *const relations[] = {">=", ">=", ">=", ">=", "<=", "<=", ">", "<", "=", "≠"};
    tc_text_add(text, PICK(self, relations));
}

/* A point of the box: on a grid, now and then a hair beside it or on a diagonal. */
static void sample_point(fmpq *point, sketch *self)
{
    for (int v = 0; v < VARIABLES; v++) {
        const slong hair = 10007, *ends = self->ends[v];
        slong step = v == N ? GRID : 1,
              place = ends[0] + step * below(self, (size_t)((ends[1] - ends[0]) / step + 1));
        int side = below(self, 5);
        place = hair * (side < 2 ? ends[side] : place) +
                (v != N && below(self, 4) == 0 ? 1 - 2 * below(self, 2) : 0);
        place = FLINT_MAX(place, hair * ends[0] + self->open[v][0]);
        place = FLINT_MIN(place, hair * ends[1] - self->open[v][1]);
        fmpq_set_si(point + v, place, (ulong)(hair * GRID));
    }
}

static ruling rule_domain(sketch *self, const fmpq *point)
{
    fmpq_t end;
    fmpq_init(end);
    ruling result = RULED_TRUE;
    for (int i = 0; i < 2 * VARIABLES; i++) {
        fmpq_set_si(end, self->ends[i / 2][i % 2], GRID);
        int inwards = fmpq_cmp(point + i / 2, end) * (i % 2 ? -1 : 1);
        if (inwards < 0 || (inwards == 0 && self->open[i / 2][i % 2]))
            result = RULED_FALSE;
    }
    fmpq_clear(end);
    for (int i = 0; i < self->condition_count && result != RULED_FALSE; i++) {
        ruling condition = referee_rule(tc_text_string(&self->conditions[i]), point);
        if (result == RULED_TRUE || (condition == RULED_FALSE && !self->in_order))
            result = condition;
    }
    return result;
}

/* f with other text for its variables; NULL keeps one. */
static void write_with(tc_text *text, const char *f, const char *const values[VARIABLES])
{
    for (const char *c = f; *c; c++) {
        const char *variable = strchr(REFEREE_VARIABLES, *c);
        bool alone = variable && c[1] != 'p' && c[1] != '(';
        if (alone && values[variable - REFEREE_VARIABLES])
            tc_text_add(text, values[variable - REFEREE_VARIABLES]);
        else
            tc_text_add_char(text, *c);
    }
}

/* f is at least its value at the best of some points, which is true about half the time. */
static void claim_minimum(sketch *self, const char *f)
{
    char values[VARIABLES][48] = {"0", "0", "0", "1"};
    fmpq *point = _fmpq_vec_init(VARIABLES);
    double least = INFINITY;
    for (int i = 0; i < 12; i++) {
        sample_point(point, self);
        double estimate = rule_domain(self, point) == RULED_TRUE ? referee_estimate(f, point) : NAN;
        for (int v = 0; v < VARIABLES && estimate < least; v++)
            snprintf(values[v], sizeof values[v], "(%ld/%d)", lround(GRID * fmpq_get_d(point + v)),
                     GRID);
        least = fmin(least, estimate);
    }
    _fmpq_vec_clear(point, VARIABLES);
    tc_text_printf(&self->claim, "%s%s", f, below(self, 4) ? ">=" : ">");
    write_with(&self->claim, f, (const char *[]){values[X], values[Y], values[Z], values[N]});
}

/* F is f, and G, H and M are f with x exchanged for y, put to a constant, and put to (x+y)/2. */
static void claim_shape(sketch *self, const char *f)
{
    static const char *const patterns[] = {"F~G",
                                           "F~H",
                                           "(F+G)~(2*M)",
                                           "((F-G)*(x-y))~0",
                                           "((F-H)*(x-$))~0",
                                           "(F*G)~(M^2)",
                                           "abs((F-G))~($*abs((x-y)))",
                                           "(F^2)~((2*(F*G))-(G^2))",
                                           "exp(F)~(1+F)",
                                           "log(F)~(F-1)",
                                           "sqrt((F^2))~F",
                                           "log((F*G))~(log(F)+log(G))",
                                           "exp(log(F))~F",
                                           "sqrt((F*G))~((F+G)/2)",
                                           "((F^2)^(1/2))~abs(F)",
                                           "(F/F)~1",
                                           "F~#",
                                           "F~0",
                                           "(F^(1/3))~($*F)",
                                           "(F^G)~1"};
    for (const char *c = PICK(self, patterns); *c; c++) {
        const char *values[VARIABLES] = {*c == 'G'   ? "y"
                                         : *c == 'H' ? "1"
                                         : *c == 'M' ? "((x+y)/2)"
                                                     : NULL,
                                         *c == 'G'   ? "x"
                                         : *c == 'M' ? "((x+y)/2)"
                                                     : NULL};
        if (strchr("FGHM", *c))
            write_with(&self->claim, f, values);
        else if (*c == '~')
            write_relation(&self->claim, self);
        else
            write_pattern(&self->claim, self, (char[]){*c, 0}, 2);
    }
}

static void write_special(tc_text *text, sketch *self, int kind, int b)
{
    static const char *const shares[] = {"@", "@", "@", "x", "(1-@)", "(@*@)", "(1/2)", "(9/10)"};
    static const char *const pairs[] = {
        "(x*y),y",         "(x*y),x", "(1-x),(1-(x*y))", "min(x,y),max(x,y)", "(x/2),x",
        "(@/2),((1+@)/2)", "x,y"};
    static const char *const lengths[] = {"1", "2", "n", "(n+1)"};
    b += below(self, 6) == 0;
    const char *l = PICK(self, lengths), *first = PICK(self, shares), *second = PICK(self, shares);
    char pattern[96];
    if (kind == 0)
        snprintf(pattern, sizeof pattern, "psi(%s,%d,%s)", PICK(self, pairs), b, l);
    else if (kind == 1)
        snprintf(pattern, sizeof pattern, "mass(%s,%s,%d,%s)", first, l, b, second);
    else
        snprintf(pattern, sizeof pattern, "%s", first);
    write_pattern(text, self, pattern, 0);
}

static void claim_special(sketch *self)
{
    int kind = below(self, 2), b = 2 + below(self, 3);
    write_special(&self->claim, self, kind, b);
    write_relation(&self->claim, self);
    write_special(&self->claim, self, below(self, 3) ? kind : 2, b);
    if (self->condition_count < MOST_CONDITIONS && below(self, 3) == 0) {
        tc_text *condition = &self->conditions[self->condition_count++];
        write_special(condition, self, below(self, 2), b);
        write_pattern(condition, self, below(self, 2) ? "<=(1-@)" : ">@", 0);
    }
}

static void draw(sketch *self)
{
    static const slong ranges[][2] = {{0, 12},  {0, 12}, {0, 24},  {-12, 12},
                                      {12, 36}, {3, 18}, {-24, 0}, {-6, 30}};
    static const char *const conditions[] = {
        "x>=y",    "x>y",  "x<y", "(x+y)<=1", "(x+y)=1",          "@≠$",     "(x*y)>=$", "@>$",
        "(@*@)<$", "#>=#", "#>0", "#=#",      "((x^2)+(y^2))<=1", "(x*y)>=0"};
    int kind = below(self, 8);
    self->reals = 1 + below(self, 3);
    for (int v = 0; v < N; v++) {
        memcpy(self->ends[v], kind == 0 ? ranges[0] : PICK(self, ranges), sizeof self->ends[v]);
        self->open[v][0] = below(self, 3) == 0;
        self->open[v][1] = below(self, 6) == 0;
    }
    /* Long ranges are tried as intervals first. */
    self->ends[N][0] = GRID;
    self->ends[N][1] = GRID * (kind > 0 && below(self, 40) == 0 ? 40 : 1 + below(self, 2));
    while (self->condition_count < 2 && below(self, 3) == 0)
        write_pattern(&self->conditions[self->condition_count++], self, PICK(self, conditions), 1);
    tc_text f = {0};
    write_pattern(&f, self, below(self, 2) ? "#" : "(#+#)", 1 + below(self, 3 - (kind > 3)));
    if (kind == 0)
        claim_special(self);
    else
        (kind <= 3 ? claim_minimum : claim_shape)(self, tc_text_string(&f));
    tc_text_clear(&f);
}

/* Also writes the statement as a command line, to replay a failure with. */
static tc_status state(tc_statement *statement, tc_text *replay, sketch *self)
{
    tc_text_printf(replay, "'%s'", tc_text_string(&self->claim));
    for (int v = 0; v < VARIABLES; v++) {
        char domain[64];
        const long lower = self->ends[v][0], upper = self->ends[v][1];
        if (v == N)
            snprintf(domain, sizeof domain, "n=%ld:%ld", lower / GRID, upper / GRID);
        else
            snprintf(domain, sizeof domain, "%c=%c%ld/%d,%ld/%d%c", REFEREE_VARIABLES[v],
                     "[("[self->open[v][0]], lower, GRID, upper, GRID, "])"[self->open[v][1]]);
        tc_text_printf(replay, " --for '%s'", domain);
        TC_TRY(tc_statement_declare(statement, domain, 0, test_context()));
    }
    for (int i = 0; i < self->condition_count; i++) {
        tc_text_printf(replay, " --where '%s'", tc_text_string(&self->conditions[i]));
        TC_TRY(tc_statement_assume(statement, tc_text_string(&self->conditions[i]), 0,
                                   test_context()));
    }
    return tc_statement_claim(statement, tc_text_string(&self->claim), 0, test_context());
}

/* False outside the domain is true. */
static ruling rule_statement(sketch *self, const fmpq *point)
{
    ruling domain = rule_domain(self, point);
    return domain == RULED_TRUE    ? referee_rule(tc_text_string(&self->claim), point)
           : domain == RULED_FALSE ? RULED_TRUE
                                   : domain;
}

static bool read_witness(fmpq *point, const char *text)
{
    for (int v = 0; v < VARIABLES; v++) {
        size_t length = strcspn(text, ",");
        if (text[2] != '=')
            return false;
        REQUIRE(tc_rational_parse(point + v, text + 4, length - 4, test_context()) == TC_OK);
        text += length + (text[length] ? 2 : 0);
    }
    return true;
}

typedef struct {
    size_t verdicts[TC_STATEMENT_VACUOUS + 1], confirmed;
} tally;

static void check(tally *counts, sketch *self, tc_judgement *judgement)
{
    fmpq *point = _fmpq_vec_init(VARIABLES);
    tc_statement_verdict verdict = judgement->verdict;
    counts->verdicts[verdict]++;
    if (verdict == TC_STATEMENT_PROVED || verdict == TC_STATEMENT_VACUOUS) {
        bool survives = true;
        for (int i = 0; i < SAMPLES && survives; i++) {
            sample_point(point, self);
            ruling found =
                (verdict == TC_STATEMENT_PROVED ? rule_statement : rule_domain)(self, point);
            survives = found == RULED_UNSURE ||
                       found == (verdict == TC_STATEMENT_PROVED ? RULED_TRUE : RULED_FALSE);
        }
        CHECK(survives);
    } else if (verdict != TC_STATEMENT_UNDECIDED &&
               read_witness(point, tc_text_string(&judgement->witness))) {
        self->in_order = verdict == TC_STATEMENT_UNDEFINED;
        ruling found = rule_statement(self, point);
        CHECK(found == RULED_UNSURE ||
              found == (verdict == TC_STATEMENT_REFUTED ? RULED_FALSE : RULED_UNDEFINED));
        counts->confirmed += found != RULED_UNSURE;
    }
    _fmpq_vec_clear(point, VARIABLES);
}

static void try_statement(tally *counts, size_t index)
{
    sketch self = {.random = test_random(index)};
    draw(&self);
    tc_statement statement;
    tc_statement_init(&statement);
    tc_text replay = {0};
    tc_judgement judgement = {0};
    test_context()->threads = 1;
    tc_status status = state(&statement, &replay, &self);
    if (status == TC_OK)
        status = tc_prove(&judgement, &statement, (tc_proof_limits){1e6, 1}, test_context());
    test_describe("%s %s: %s", tc_statement_verdict_name(judgement.verdict),
                  tc_text_string(&judgement.witness), tc_text_string(&replay));
    CHECK(status == TC_OK || status == TC_LIMIT);
    if (status == TC_OK)
        check(counts, &self, &judgement);
    tc_judgement_clear(&judgement);
    tc_statement_clear(&statement);
    tc_text_clear(&replay);
    tc_text_clear(&self.claim);
    for (int i = 0; i < MOST_CONDITIONS; i++)
        tc_text_clear(&self.conditions[i]);
}

TEST(no_verdict_on_a_random_statement_is_wrong)
{
    tally counts = {0};
    size_t cases = test_cases(3000);
    for (size_t i = 0; i < cases; i++)
        try_statement(&counts, i);
    const size_t *verdicts = counts.verdicts;
    test_describe("%zu proved, %zu refuted, %zu undecided, %zu undefined, %zu confirmed",
                  verdicts[0], verdicts[1], verdicts[2], verdicts[3], counts.confirmed);
    /* Neither a prover that says nothing nor a referee that is never sure would pass. */
    CHECK(verdicts[TC_STATEMENT_PROVED] > cases / 8);
    CHECK(verdicts[TC_STATEMENT_REFUTED] > cases / 8);
    CHECK(verdicts[TC_STATEMENT_UNDECIDED] < cases / 20);
    CHECK(counts.confirmed >
          (verdicts[TC_STATEMENT_REFUTED] + verdicts[TC_STATEMENT_UNDEFINED]) * 3 / 4);
}
