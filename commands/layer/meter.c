#include "commands/layer/meter.h"

#include <stdio.h>
#include <string.h>

#include "core/runtime/context.h"

bool tc_meter_update(tc_meter *meter, const char *task, double fraction_done)
{
    double now = tc_seconds();
    if (strncmp(task, meter->task, sizeof meter->task - 1) != 0 ||
        fraction_done < meter->last_fraction) {
        snprintf(meter->task, sizeof meter->task, "%s", task);
        meter->task_started = now;
    }
    meter->last_fraction = fraction_done;
    if (fraction_done >= 1) {
        bool was_shown = meter->line[0];
        meter->line[0] = '\0';
        return was_shown;
    }
    if (now - meter->started < 1 || now - meter->last_shown < 0.2)
        return false;

    char time_left[32] = "";
    double spent = now - meter->task_started;
    if (fraction_done > 0 && spent > 0.5) {
        double left = spent * (1 - fraction_done) / fraction_done;
        snprintf(time_left, sizeof time_left, ", %.0f %s left", left < 120 ? left + 0.5 : left / 60,
                 left < 120 ? "s" : "min");
    }
    snprintf(meter->line, sizeof meter->line, "%s: %.0f%%%s", meter->task, 100 * fraction_done,
             time_left);
    meter->last_shown = now;
    return true;
}
