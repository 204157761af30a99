#include "analysis/plan/plan.h"

#include <math.h>

#include "bounds/confidence.h"
#include "commands/layer/inputs.h"
#include "commands/layer/values.h"
#include "commands/list.h"
#include "core/runtime/memory.h"
#include "persistence/rips/rips.h"

enum { MOST_PLANS = 10000, RISK_DIGITS = 3, USUAL_ODDS = 20 };

/* What one value of --confidence asks. */
typedef struct {
    fmpq_t confidence, assurance, risk, error;
    tc_plan_standard standard;
} level;

typedef struct {
    tc_call *call;
    tc_plan_options options;
    tc_axis epsilons, confidences;
    level *levels;
    tc_plan *plans; /* by epsilon, then confidence */
    size_t plan_count;
    fmpq_t scratch;
    tc_space space;
} job;

static const char *const targets[] = {"bottleneck", "hausdorff", NULL};
static const char *const symbols[] = {"d_B", "d_H"};

static const tc_column columns[] = {
    {.name = "epsilon", .kind = TC_COLUMN_EXACT, .latex = "\\varepsilon"},
    {.name = "confidence", .kind = TC_COLUMN_EXACT},
    {.name = "m_certified", .kind = TC_COLUMN_INTEGER},
    {.name = "m_sampled", .kind = TC_COLUMN_INTEGER},
    {.name = "trials", .kind = TC_COLUMN_INTEGER},
    {.name = "failures", .kind = TC_COLUMN_INTEGER},
    {.name = "risk_upper",
     .kind = TC_COLUMN_UPPER,
     .heading = "risk ≤",
     .latex = "\\mathrm{risk} \\le"},
    {.name = "assurance", .kind = TC_COLUMN_EXACT},
    {.name = "attempts", .kind = TC_COLUMN_INTEGER, .hidden = true},
    {.name = "n", .kind = TC_COLUMN_INTEGER}};

static tc_status read_level(level *own, const job *self, size_t index)
{
    const tc_call *call = self->call;
    tc_axis_value(own->confidence, &self->confidences, index);
    TC_TRY(tc_call_complement(own->risk, own->confidence, call, "confidence"));
    fmpq_set_si(own->assurance, USUAL_ODDS - 1, USUAL_ODDS);
    if (fmpq_cmp(own->confidence, own->assurance) > 0)
        fmpq_set(own->assurance, own->confidence);
    TC_TRY(tc_call_rational(own->assurance, call, "assurance"));
    TC_TRY(tc_call_complement(own->error, own->assurance, call, "assurance"));
    int64_t trials = 0;
    TC_TRY(tc_call_integer(&trials, call, "trials", 1, TC_MAX_CONFIDENCE_TRIALS));
    own->standard = (tc_plan_standard){own->risk, own->error, (ulong)trials};
    return tc_settle_trials(&own->standard, call->context);
}

static tc_status read_target(tc_plan_options *options, const tc_call *call)
{
    size_t target = 0;
    int64_t dim = 0;
    TC_TRY(tc_call_choice(&target, call, "target", targets));
    TC_TRY(tc_call_integer(&dim, call, "dim", 0, TC_RIPS_MAX_DIM));
    if (target == TC_PLAN_HAUSDORFF && tc_call_has(call, "dim"))
        return tc_fail(call->context, TC_BAD_INPUT, "--dim is only for --target bottleneck");
    *options = (tc_plan_options){(tc_plan_target)target, (int)dim, call->seed};
    return TC_OK;
}

static tc_status read_questions(job *self)
{
    tc_context *context = self->call->context;
    TC_TRY(tc_call_axis(&self->epsilons, self->call, "epsilon", TC_NOT_BELOW_ZERO));
    TC_TRY(tc_call_axis(&self->confidences, self->call, "confidence", TC_NOT_BELOW_ZERO));
    size_t levels = self->confidences.count, count = self->epsilons.count * levels;
    if (count > MOST_PLANS)
        return tc_fail(context, TC_LIMIT, "%zu combinations are past the limit of %d", count,
                       MOST_PLANS);
    self->levels = tc_allocate(levels, sizeof *self->levels, context);
    for (level *own = self->levels; own && own < self->levels + levels; own++) {
        fmpq_init(own->confidence);
        fmpq_init(own->assurance);
        fmpq_init(own->risk);
        fmpq_init(own->error);
    }
    self->plans = tc_allocate(count, sizeof *self->plans, context);
    if (!self->levels || !self->plans)
        return TC_NO_MEMORY;
    for (size_t k = 0; k < levels; k++)
        TC_TRY(read_level(&self->levels[k], self, k));
    for (size_t k = 0; k < count; k++) {
        /* A double exceeds epsilon exactly when it exceeds epsilon rounded down. */
        tc_axis_value(self->scratch, &self->epsilons, k / levels);
        self->plans[k] = (tc_plan){.epsilon = tc_rational_below(self->scratch),
                                   .standard = self->levels[k % levels].standard};
    }
    self->plan_count = count;
    return TC_OK;
}

static void add_row(tc_table *table, job *self, size_t index)
{
    const tc_plan *plan = &self->plans[index];
    const level *own = &self->levels[index % self->confidences.count];
    tc_axis_value(self->scratch, &self->epsilons, index / self->confidences.count);
    tc_table_add_rational(table, self->scratch);
    tc_table_add_rational(table, own->confidence);
    tc_table_add_integer(table, (int64_t)plan->certified);
    tc_table_add_integer(table, (int64_t)plan->sampled.m);
    if (plan->sampled.trials > 0) {
        tc_table_add_integer(table, (int64_t)plan->sampled.trials);
        tc_table_add_integer(table, (int64_t)plan->sampled.failures);
        tc_table_add_bound(table, plan->sampled.risk_upper, RISK_DIGITS);
        tc_table_add_rational(table, own->assurance);
    } else {
        for (int cell = 0; cell < 4; cell++)
            tc_table_add_missing(table);
    }
    tc_table_add_integer(table, plan->sampled.attempts);
    tc_table_add_integer(table, (int64_t)self->space.count);
}

static void explain(const job *self)
{
    tc_context *context = self->call->context;
    size_t confirmed = 0;
    bool one_point = false;
    for (const tc_plan *plan = self->plans; plan < self->plans + self->plan_count; plan++) {
        confirmed += plan->sampled.trials > 0;
        one_point |= plan->sampled.trials > 0 && plan->sampled.m == 1;
    }
    tc_note(context,
            "m_certified is proved: a random batch of this size or larger has %s <= epsilon with "
            "probability at least the confidence.",
            symbols[self->options.target]);
    if (confirmed > 0)
        tc_note(context, "m_sampled is tested: fresh trials confirm the same for this size alone, "
                         "and the chance that they mislead is at most 1 - assurance.");
    if (confirmed < self->plan_count)
        tc_note(context, "m_sampled is m_certified where the trials confirmed no smaller size.");
    if (one_point && self->options.target == TC_PLAN_BOTTLENECK)
        tc_note(context,
                "m_sampled is 1 where no finite bar of the data is longer than twice epsilon. "
                "Larger batches may still fail; a smaller epsilon tells them apart.");
}

static void draw(tc_figure *figure, job *self)
{
    size_t levels = self->confidences.count;
    tc_set_label(figure->x.label, "Bound $ε$ on $%s$", symbols[self->options.target]);
    tc_set_label(figure->y.label, "Batch size $m$");
    tc_set_label(figure->remark, "$n$ = %zu", self->space.count);
    figure->y.logarithmic = true;
    for (size_t index = 0; index < 2 * levels; index++) {
        bool sampled = index % 2;
        tc_series *series = tc_figure_add_series(figure, TC_SERIES_MARKED_LINE, (int)(index / 2));
        series->pattern = sampled;
        tc_set_label(series->label, "%s, $C$ = %.9g", sampled ? "sampled" : "certified",
                     tc_rational_nearest(self->levels[index / 2].confidence));
        for (size_t k = index / 2; k < self->plan_count; k += levels) {
            const tc_plan *plan = &self->plans[k];
            tc_figure_add_point(figure, plan->epsilon,
                                (double)(sampled ? plan->sampled.m : plan->certified));
        }
    }
}

static tc_status answer(job *self)
{
    tc_call *call = self->call;
    TC_TRY(read_target(&self->options, call));
    TC_TRY(read_questions(self));
    TC_TRY(tc_call_read_space(&self->space, NULL, call, call->operands[0]));
    TC_TRY(
        tc_make_plans(self->plans, self->plan_count, &self->space, &self->options, call->context));
    if (call->figure)
        draw(call->figure, self);
    tc_table table;
    tc_table_init(&table, columns, TC_COUNT(columns));
    for (size_t k = 0; k < self->plan_count; k++)
        add_row(&table, self, k);
    TC_TRY(tc_call_deliver(call, &table));
    explain(self);
    return TC_OK;
}

static tc_status run(tc_call *call)
{
    job self = {.call = call};
    tc_axis_init(&self.epsilons);
    tc_axis_init(&self.confidences);
    fmpq_init(self.scratch);
    tc_status status = answer(&self);
    for (level *own = self.levels; own && own < self.levels + self.confidences.count; own++) {
        fmpq_clear(own->confidence);
        fmpq_clear(own->assurance);
        fmpq_clear(own->risk);
        fmpq_clear(own->error);
    }
    free(self.levels);
    free(self.plans);
    tc_space_clear(&self.space);
    fmpq_clear(self.scratch);
    tc_axis_clear(&self.epsilons);
    tc_axis_clear(&self.confidences);
    return status;
}

static const tc_option options[] = {
    {.name = "epsilon", .value = "E", .help = "the greatest distance allowed", .required = true},
    {.name = "confidence",
     .value = "C",
     .help = "the probability with which a batch must stay within E",
     .required = true},
    {.name = "target",
     .value = "NAME",
     .help = "bottleneck or hausdorff",
     .fallback = "bottleneck"},
    {.name = "dim", .value = "K", .help = "the dimension of the diagrams", .fallback = "0"},
    {.name = "trials",
     .value = "N",
     .help = "of a confirmation (default 50 / (1 - C), and at least 1000)"},
    {.name = "assurance",
     .value = "A",
     .help = "the confidence level of m_sampled (default C, and at least 0.95)"},
    {0}};

const tc_command tc_plan_command = {
    .name = "plan",
    .summary = "The batch size that keeps d_B or d_H within epsilon",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .details = "A batch is m of the n points, drawn without replacement. m_certified is the least\n"
               "size that a union bound over balls proves. m_sampled is chosen by simulation and\n"
               "confirmed on fresh trials; for d_B it is often far smaller. E and C may be lists,\n"
               "as in 1,2,8, or ranges from:to:step.",
    .example = "plan points.csv --epsilon 0.5 --confidence 0.95 --target hausdorff",
    .options = {options, tc_space_options},
    .plots = true,
    .shares_ranks = true,
    .run = run};
