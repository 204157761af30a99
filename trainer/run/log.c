#include "trainer/run/log.h"

#include "core/output/sink.h"
#include "core/runtime/memory.h"
#include "trainer/run/folder.h"

tc_status tc_log_epoch(tc_training *training, tc_epoch row, tc_context *context)
{
    TC_TRY(tc_reserve(&training->log, &training->log_capacity, training->outcome.epochs + 1,
                      sizeof row, context));
    training->log[training->outcome.epochs++] = row;
    return TC_OK;
}

static void add_losses(tc_table *table, tc_losses losses)
{
    tc_table_add_real(table, losses.total);
    tc_table_add_real(table, losses.fit);
    tc_table_add_real(table, losses.penalty);
    tc_table_add_real(table, losses.error);
}

tc_table tc_log_table(const tc_training *training)
{
    static const tc_column columns[TC_EPOCH_NUMBERS] = {
        {"epoch", .kind = TC_COLUMN_INTEGER},
        {"steps", .kind = TC_COLUMN_INTEGER},
        {"rate", TC_COLUMN_REAL, .digits = 4},
        {"loss", TC_COLUMN_REAL, .digits = 4},
        {"fit", TC_COLUMN_REAL, .digits = 4},
        {"penalty", TC_COLUMN_REAL, .digits = 4},
        {"error", TC_COLUMN_REAL, .digits = 4},
        {"validation_loss", TC_COLUMN_REAL, .digits = 4},
        {"validation_fit", TC_COLUMN_REAL, .digits = 4},
        {"validation_penalty", TC_COLUMN_REAL, .digits = 4},
        {"validation_error", TC_COLUMN_REAL, .digits = 4}};
    tc_table table;
    tc_table_init(&table, columns, TC_COUNT(columns));
    for (size_t k = 0; k < training->outcome.epochs; k++) {
        tc_epoch row = training->log[k];
        if (tc_method_classifies(training->trained.recipe.method))
            row.validation.penalty = NAN; /* it was not measured */
        tc_table_add_integer(&table, (int64_t)row.epoch);
        tc_table_add_integer(&table, (int64_t)row.steps);
        tc_table_add_real(&table, row.rate);
        add_losses(&table, row.training);
        add_losses(&table, row.validation);
    }
    return table;
}

tc_status tc_save_log(const tc_training *training, tc_context *context)
{
    tc_table table = tc_log_table(training);
    tc_status status =
        tc_save_table(training->folder->paths[TC_RUN_LOG], &table, TC_FORMAT_CSV, context);
    tc_table_clear(&table);
    return status;
}
