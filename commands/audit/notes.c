#include "commands/audit/results.h"

#include <math.h>

#include "bounds/confidence.h"

/* A class should have groups enough to show that 1 - c is at most this. */
static const fmpq wanted_failure = {1, 10};

static void note_scope(const tc_audit *audit, const char *confidence, tc_context *context)
{
    const tc_audit_question *question = &audit->question;
    bool everywhere =
        tc_draws_hold_everywhere(&audit->longest) && tc_draws_hold_everywhere(&audit->places);
    tc_note(context, "with confidence %.40s, the limits hold together for every class and %s%s%s",
            confidence, everywhere ? "every " : "each listed ",
            question->sets == TC_SETS_NONE ? "beta" : "beta, set and l",
            everywhere ? "" : " (--band covers all others too)");
    tc_note(context, "the rows must be independent and held out from training%s",
            !question->reference              ? ""
            : question->sets == TC_SETS_BALLS ? ", and must not have chosen the anchors"
                                              : ", the classifier's included");
    const tc_space *space = audit->classes.space;
    if (space->kind == TC_SPACE_POINTS && space->metric == TC_METRIC_COSINE)
        tc_note(context, "the cosine distance is not a metric, so no mass follows from this c; "
                         "--metric angular is one");
}

static tc_status note_few_groups(const tc_audit *audit, tc_context *context)
{
    size_t smallest = 0;
    for (size_t k = 1; k < audit->classes.count; k++)
        if (audit->groups.spans[k].count < audit->groups.spans[smallest].count)
            smallest = k;
    const tc_class_draws *draws = &audit->longest.classes[smallest];
    const fmpq *error = draws->band->local_error;
    if (tc_confidence_confirms(0, draws->count, &wanted_failure, error))
        return TC_OK;
    double ceiling;
    ulong needed;
    TC_TRY(tc_draws_lower(&ceiling, draws, draws->count, context));
    TC_TRY(tc_confidence_trials(&needed, 0, &wanted_failure, error, context));
    tc_note(context,
            "class '%.60s' has too few groups to show a high c at this confidence: with %zu, "
            "c_lower cannot pass %.3g, and 0.9 takes at least %lu (%lu rows)",
            audit->classes.labels->names[smallest], draws->count, ceil(1000 * ceiling) / 1000,
            needed, needed * audit->groups.b);
    return TC_OK;
}

static void note_masses(const tc_audit *audit, tc_context *context)
{
    size_t total = audit->classes.count * audit->cases, vacuous = 0, doubted = 0;
    for (size_t i = 0; i < total; i++)
        vacuous += tc_finding_is_vacuous(&audit->findings[i]);
    for (size_t k = 0; k < audit->classes.count; k++)
        doubted += audit->places.classes[k].doubted;
    if (doubted > 0)
        tc_note(context, "rows that coincide with an anchor do not count towards p: %zu", doubted);
    if (vacuous > 0)
        tc_note(context,
                "%zu of %zu mass bounds are vacuous: c_lower or p_lower is too small for the "
                "theorem to add anything to p_lower",
                vacuous, total);
}

static tc_status note_error(const tc_audit *audit, tc_context *context)
{
    static const tc_column upper = {"error", .kind = TC_COLUMN_UPPER};
    tc_error_bound bound = tc_audit_error(audit, TC_BEST_CASE);
    tc_table rounded;
    tc_table_init(&rounded, &upper, 1);
    tc_table_add_bound(&rounded, bound.upper, 3);
    tc_table_add_bound(&rounded, bound.weighted, 3);
    tc_status status = tc_table_status(&rounded, context);
    if (status == TC_OK)
        tc_note(context,
                "with each class at its best beta and l, the error is at most %s for any mix of "
                "these classes%s, and %s for the mix in these rows; %.4g is observed",
                tc_table_text(&rounded, 0, 0),
                tc_error_is_vacuous(&bound, audit) ? " (vacuous: guessing does as well)" : "",
                tc_table_text(&rounded, 1, 0), bound.observed);
    tc_table_clear(&rounded);
    return status;
}

tc_status tc_explain_audit(const tc_audit *audit, const char *confidence, tc_context *context)
{
    note_scope(audit, confidence, context);
    TC_TRY(note_few_groups(audit, context));
    if (audit->question.sets != TC_SETS_NONE)
        note_masses(audit, context);
    return audit->question.sets == TC_SETS_MARGINS ? note_error(audit, context) : TC_OK;
}
