/* Rounds of attempts on the cases that are still open, each round with more work than the last.
 * Attempts are independent, and the first failure in their fixed order is the one reported, so
 * threads change only the time. */
#include "bounds/prove/attempt.h"

#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"

enum {
    FIRST_WORK = 200000,
    MOST_ROUNDS = 12,
    BATCH = 8192,
    /* From this round on, a few open cases are also tried in parts, to keep the threads busy. */
    FIRST_ROUND_IN_PARTS = 3,
    FEW_CASES = 32
};

/* For each question, a bit for each part of the box on which the answer is yes. */
typedef struct {
    uint16_t parts[TC_QUESTIONS];
} case_record;

static const uint16_t ALL_PARTS = (1 << TC_PARTS) - 1;

typedef struct {
    const tc_statement *statement;
    tc_judgement *judgement;
    tc_context *context;
    case_record *cases;
    size_t open[TC_QUESTIONS];
    int round;
    tc_budget budget;
    bool out_of_time, explained;

    tc_question question;
    tc_attempt *attempts;
    size_t attempt_count;
} prover;

void tc_judgement_clear(tc_judgement *judgement)
{
    tc_text_clear(&judgement->witness);
    tc_text_clear(&judgement->note);
    *judgement = (tc_judgement){0};
}

const char *tc_statement_verdict_name(tc_statement_verdict verdict)
{
    static const char *const names[] = {"proved", "refuted", "undecided", "undefined", "vacuous"};
    return names[verdict];
}

static void begin_round(prover *self, int round)
{
    self->round = round;
    self->budget.work = (int64_t)FIRST_WORK << 2 * round;
    self->budget.precision = 120 << FLINT_MIN(round / 2, 5);
    self->explained = false;
}

static bool in_parts(const prover *self)
{
    return self->round >= FIRST_ROUND_IN_PARTS && self->open[self->question] <= FEW_CASES;
}

/* A failure stops the attempts after it, and so does the deadline. */
static tc_status run_attempt(size_t index, void *data, tc_context *worker)
{
    const prover *self = data;
    tc_attempt *attempt = &self->attempts[index];
    tc_budget budget = self->budget;
    if (attempt->part != TC_WHOLE)
        budget.work /= TC_PARTS;
    if (self->round > 0 && worker->worker == 0)
        budget.listener = self->context;
    TC_TRY(tc_attempt_run(attempt, self->question, self->statement, &budget, worker));
    if (attempt->outcome == TC_FAILS)
        return TC_FALSE;
    if (self->round == 0 && worker->worker == 0)
        TC_TRY(tc_progress(self->context, "proving",
                           (double)attempt->which / (double)self->statement->case_count));
    return attempt->outcome == TC_OPEN && tc_seconds() >= budget.deadline ? TC_UNDECIDED : TC_OK;
}

static void adopt(prover *self, tc_attempt *attempt)
{
    tc_judgement_clear(self->judgement);
    *self->judgement = attempt->judgement;
    attempt->judgement = (tc_judgement){0};
}

static void plan_attempts(prover *self, size_t first, size_t end)
{
    self->attempt_count = 0;
    bool divided = in_parts(self);
    for (size_t which = first; which < end; which++) {
        uint16_t settled = self->cases[which].parts[self->question];
        for (int part = TC_WHOLE; part >= (divided ? 0 : TC_WHOLE) && settled != ALL_PARTS; part--)
            if (!(settled >> part & 1))
                self->attempts[self->attempt_count++] =
                    (tc_attempt){which, part, .explain = part == TC_WHOLE && !self->explained,
                                 .outcome = TC_OPEN};
    }
}

static void note_success(prover *self, const tc_attempt *attempt)
{
    uint16_t *settled = &self->cases[attempt->which].parts[self->question];
    if (*settled == ALL_PARTS)
        return;
    *settled |= attempt->part == TC_WHOLE ? ALL_PARTS : 1 << attempt->part;
    self->open[self->question] -= *settled == ALL_PARTS;
}

/* TC_FALSE if the answer is no for one of these cases. */
static tc_status ask(prover *self, tc_question question, size_t first, size_t end)
{
    self->question = question;
    plan_attempts(self, first, end);
    tc_status status = tc_parallel_for(self->attempt_count, run_attempt, self, NULL, self->context);
    for (size_t i = 0; i < self->attempt_count; i++)
        if (self->attempts[i].outcome == TC_HOLDS)
            note_success(self, &self->attempts[i]);
    bool failed = false;
    for (size_t i = 0; i < self->attempt_count; i++) {
        tc_attempt *attempt = &self->attempts[i];
        bool open = self->cases[attempt->which].parts[question] != ALL_PARTS;
        /* A round cut short by the clock knows less than the one before. */
        bool describes = open && !self->explained &&
                         attempt->judgement.verdict == TC_STATEMENT_UNDECIDED &&
                         (status == TC_OK || self->round == 0);
        if (question != TC_IS_EMPTY && !failed && (attempt->outcome == TC_FAILS || describes)) {
            adopt(self, attempt);
            self->explained = true;
        }
        failed |= attempt->outcome == TC_FAILS;
        tc_judgement_clear(&attempt->judgement);
    }
    self->out_of_time |= status == TC_UNDECIDED;
    return status == TC_UNDECIDED ? (failed ? TC_FALSE : TC_OK) : status;
}

/* Asks the questions from `first` to `last` until every answer is yes, or one is no. */
static tc_status run_rounds(prover *self, tc_question first, tc_question last, int rounds)
{
    size_t count = self->statement->case_count;
    for (int round = 0; round < rounds && self->open[first] + self->open[last] > 0; round++) {
        begin_round(self, round);
        for (size_t start = 0; start < count; start += BATCH) {
            for (tc_question question = first; question <= last; question++) {
                TC_TRY(ask(self, question, start, FLINT_MIN(start + BATCH, count)));
                if (self->out_of_time)
                    return TC_OK;
            }
        }
    }
    return TC_OK;
}

/* A statement with many cases may hold with its integers taken as real numbers. Each question
 * counts only after the one before: a power means the same both ways only where it is defined. */
static tc_status try_all_cases_at_once(prover *self, int rounds)
{
    size_t count = self->statement->case_count;
    tc_question question = TC_IS_DEFINED;
    for (int round = 0;
         round < FLINT_MIN(rounds, 4) && count > FEW_CASES && count >> 2 * round >= 8;) {
        begin_round(self, round);
        tc_attempt attempt = {.which = TC_ALL_CASES, .part = TC_WHOLE};
        TC_TRY(tc_attempt_run(&attempt, question, self->statement, &self->budget, self->context));
        if (attempt.outcome != TC_HOLDS) {
            round = attempt.outcome == TC_OPEN && attempt.starved ? round + 1 : rounds;
            continue;
        }
        for (size_t which = 0; which < count; which++)
            self->cases[which].parts[question] = ALL_PARTS;
        self->open[question] = 0;
        if (question++ == TC_IS_TRUE)
            break;
    }
    return TC_OK;
}

/* Sizes mostly grow with the values, so the last case shows at once whether one is past a limit. */
static tc_status check_limits(prover *self)
{
    begin_round(self, 0);
    tc_budget none = self->budget;
    none.work = 0;
    tc_attempt last = {.which = self->statement->case_count - 1, .part = TC_WHOLE};
    tc_status status = tc_attempt_run(&last, TC_IS_EMPTY, self->statement, &none, self->context);
    tc_judgement_clear(&last.judgement);
    return status;
}

static tc_status judge(prover *self, int rounds)
{
    tc_judgement *judgement = self->judgement;
    if (self->statement->case_count > 1)
        TC_TRY(check_limits(self));
    TC_TRY(try_all_cases_at_once(self, rounds));
    tc_status status = run_rounds(self, TC_IS_DEFINED, TC_IS_TRUE, rounds);
    if (status != TC_OK)
        return status == TC_FALSE ? TC_OK : status;
    if (self->open[TC_IS_DEFINED] + self->open[TC_IS_TRUE] > 0) {
        judgement->verdict = TC_STATEMENT_UNDECIDED;
        if (self->out_of_time)
            tc_text_printf(&judgement->note, "%sthe time ran out",
                           judgement->note.length ? "; " : "");
        return TC_OK;
    }

    tc_judgement_clear(judgement);
    if (self->statement->conditions.count == 0)
        return TC_OK;
    /* A proof that rests on impossible conditions has already shown them to be so. */
    status = run_rounds(self, TC_IS_EMPTY, TC_IS_EMPTY, FLINT_MIN(rounds, self->round + 2));
    if (status == TC_OK && self->open[TC_IS_EMPTY] == 0)
        judgement->verdict = TC_STATEMENT_VACUOUS;
    else if (status == TC_OK)
        tc_text_add(&judgement->note, "no rational point was found that satisfies the conditions");
    return status == TC_FALSE ? TC_OK : status;
}

tc_status tc_prove(tc_judgement *judgement, const tc_statement *statement, tc_proof_limits limits,
                   tc_context *context)
{
    size_t count = statement->case_count;
    double now = tc_seconds();
    prover self = {statement,
                   judgement,
                   context,
                   .cases = tc_allocate(count, sizeof(case_record), context),
                   .open = {count, count, count},
                   .budget = {.started = now, .deadline = now + limits.seconds},
                   .attempts =
                       tc_allocate(FLINT_MIN(count, BATCH) + FLINT_MIN(count, FEW_CASES) * TC_PARTS,
                                   sizeof(tc_attempt), context)};
    tc_judgement_clear(judgement);
    int rounds = limits.rounds > 0 ? FLINT_MIN(limits.rounds, MOST_ROUNDS) : MOST_ROUNDS;
    tc_status status = self.cases && self.attempts ? judge(&self, rounds) : TC_NO_MEMORY;
    free(self.cases);
    free(self.attempts);
    TC_TRY(status);
    TC_TRY(tc_progress(context, "proving", 1));
    TC_TRY(tc_text_status(&judgement->witness, context));
    return tc_text_status(&judgement->note, context);
}
