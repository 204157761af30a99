#include "bounds/psi/chained.h"
#include "commands/grid/grid.h"
#include "commands/list.h"
#include "core/runtime/memory.h"

enum { PAPER, CHAINED, BOUND_COUNT };

static const char *const bound_names[] = {"paper", "chained", NULL};

static const struct {
    tc_status (*enclose)(tc_enclosure *, const tc_case *, size_t, slong, tc_certifier *,
                         tc_context *);
    ulong greatest_l;
    const char *heading, *latex, *label;
} bounds[] = {
    [PAPER] = {tc_mass_batch, UWORD_MAX, "R ≥", "R \\ge", "$R$($p$, $l$)"},
    [CHAINED] = {tc_chained_batch, TC_MAX_CHAIN, "G ≥", "G \\ge", "chained bound $G$($p$, $l$)"}};

static tc_status prepare(tc_grid *grid, const tc_combinations *combinations, tc_context *context)
{
    const tc_parameter *wanted = tc_parameter_named(combinations, "bound");
    const tc_parameter *l = tc_parameter_named(combinations, "l");
    for (size_t i = 0; i < wanted->count; i++) {
        size_t bound = wanted->chosen[i];
        if (fmpq_cmp_ui(l->axis.greatest, bounds[bound].greatest_l) > 0)
            return tc_fail(context, TC_LIMIT, "--l: the limit for --bound %s is %lu",
                           bound_names[bound], bounds[bound].greatest_l);
        grid->shares_l |= bound == CHAINED;
    }
    if (wanted->count == 1) {
        grid->results[0].heading = bounds[wanted->chosen[0]].heading;
        grid->results[0].latex = bounds[wanted->chosen[0]].latex;
        grid->label = bounds[wanted->chosen[0]].label;
    }
    return TC_OK;
}

/* Each bound takes its own cases as one batch. next[bound] is where its results start. */
static tc_status enclose_by_bound(size_t *next, tc_case *sorted, tc_block *block,
                                  tc_context *context)
{
    for (size_t bound = 0, end = 0; bound < BOUND_COUNT; bound++) {
        size_t start = next[bound] = end;
        for (size_t i = 0; i < block->count; i++)
            if (block->bounds[i] == bound)
                sorted[end++] = block->cases[i];
        if (end > start)
            TC_TRY(bounds[bound].enclose(block->values + start, sorted + start, end - start,
                                         block->digits, block->certifier, context));
    }
    return TC_OK;
}

static tc_status compute(tc_block *block, const void *settings, tc_context *context)
{
    (void)settings;
    size_t next[BOUND_COUNT];
    tc_case *sorted = tc_allocate(block->count, sizeof *sorted, context);
    tc_status status = sorted ? enclose_by_bound(next, sorted, block, context) : TC_NO_MEMORY;
    for (size_t i = 0; i < block->count && status == TC_OK; i++)
        tc_block_add_value(block, i, &block->values[next[block->bounds[i]]++]);
    free(sorted);
    return status;
}

static tc_status run(tc_call *call)
{
    tc_grid grid = {
        .parameters = (const char *const[]){"p", "l", "b", "c", "bound", NULL},
        .bounds = bound_names,
        .results = {{"lower", TC_COLUMN_LOWER, .heading = "mass ≥", .latex = "\\mathrm{mass} \\ge"},
                    {"upper", TC_COLUMN_UPPER, .latex = "", .hidden = true}},
        .label = "guaranteed mass",
        .prepare = prepare,
        .compute = compute};
    return tc_run_grid(call, &grid);
}

static const tc_option options[] = {{TC_OPTION_P, .required = true},
                                    {TC_OPTION_L, .required = true},
                                    {TC_OPTION_B, .required = true},
                                    {TC_OPTION_C, .required = true},
                                    {.name = "bound",
                                     .value = "NAME",
                                     .help = "paper or chained; a list compares them",
                                     .fallback = "paper"},
                                    {0}};

const tc_command tc_mass_command = {
    .name = "mass",
    .summary = "R(p, l), the mass that a set of mass p must have once grown by l·β",
    .details = TC_GRID_HELP,
    .example = "mass --p 0.1:0.5:0.1 --l 1:4 --b 16 --c 0.9 --digits 4 --across l",
    .options = {options, tc_grid_options},
    .plots = true,
    .run = run};
