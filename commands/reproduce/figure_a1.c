#include <math.h>

#include "analysis/subsample/convergence.h"
#include "commands/reproduce/experiment.h"

enum { POINTS = 100, USUAL_CLOUDS = 1000, MOST_CLOUDS = 1000000000 };

static const size_t dimensions[] = {2, 5, 10};

static const tc_column columns[] = {
    {"d", TC_COLUMN_INTEGER, .latex = "d"},
    {"m", TC_COLUMN_INTEGER, .latex = "m"},
    {"hausdorff_mean", TC_COLUMN_REAL, "mean d_H", "\\bar d_H", .digits = 4},
    {"hausdorff_standard_error", TC_COLUMN_REAL, "standard error", .digits = 2},
    {"eq29", TC_COLUMN_REAL, "Eq. 29", .digits = 4},
    {"eq30", TC_COLUMN_REAL, "Eq. 30", .digits = 4}};

static void add_curve(tc_table *table, tc_figure *figure, const tc_tally *tallies, size_t dimension)
{
    tc_series *series = tc_figure_add_series(figure, TC_SERIES_LINE, (int)figure->count);
    tc_set_label(series->label, "$d$ = %zu", dimension);
    double eq30 = tc_gaussian_paper_bound(dimension, POINTS - 1);
    for (size_t m = 1; m <= POINTS; m++) {
        double mean = tc_tally_mean(&tallies[m - 1]), power = (double)(m * (POINTS - m));
        tc_table_add_integer(table, (int64_t)dimension);
        tc_table_add_integer(table, (int64_t)m);
        tc_table_add_real(table, mean);
        tc_table_add_real(table, tc_tally_standard_error(&tallies[m - 1]));
        tc_table_add_real(table, m < POINTS ? tc_gaussian_paper_bound(dimension, power) : NAN);
        tc_table_add_real(table, m < POINTS ? eq30 : NAN);
        tc_figure_add_point(figure, (double)m, mean);
    }
}

static tc_status measure(tc_table *table, tc_figure *figure, tc_call *call)
{
    int64_t clouds = USUAL_CLOUDS;
    TC_TRY(tc_call_integer(&clouds, call, "trials", 1, MOST_CLOUDS));
    if (call->table != TC_SUMMARY_TABLE)
        return tc_fail(call->context, TC_BAD_INPUT, "--table: figure-a1 has only its summary");
    if (tc_call_has(call, "out"))
        TC_TRY(tc_make_folder(tc_call_text(call, "out"), call->context));
    for (size_t k = 0; k < TC_COUNT(dimensions); k++) {
        tc_tally tallies[POINTS];
        tc_convergence_options options = {POINTS, dimensions[k], (size_t)clouds, call->seed};
        TC_TRY(tc_gaussian_convergence(tallies, &options, call->context));
        add_curve(table, figure, tallies, dimensions[k]);
    }
    tc_set_label(figure->remark, "$n$ = %d standard normal points, %lld clouds", POINTS,
                 (long long)clouds);
    tc_set_label(figure->x.label, "$m$");
    tc_set_label(figure->y.label, "mean $d$_H");
    figure->x.least = figure->y.least = 0;
    return TC_OK;
}

static tc_status run(tc_call *call)
{
    tc_table table;
    tc_figure own, *figure = call->figure ? call->figure : &own;
    tc_table_init(&table, columns, TC_COUNT(columns));
    tc_figure_init(&own);
    tc_status status = measure(&table, figure, call);
    if (status == TC_OK)
        status = tc_keep_table(call, "figure-a1", &table, &table);
    if (status == TC_OK)
        status = tc_keep_figure(call, "figure-a1", figure);
    tc_figure_clear(&own);
    if (status == TC_OK)
        return tc_call_deliver(call, &table);
    tc_table_clear(&table);
    return status;
}

const tc_experiment tc_figure_a1_experiment = {
    .name = "figure-a1",
    .summary = "Topological Autoencoders, Figure A.1: the mean of d_H against m",
    .options = (const char *const[]){"trials", NULL},
    .run = run};
