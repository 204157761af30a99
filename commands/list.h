/* Every command, in the order of the help. Row `name` is the tc_command tc_name_command. */
#ifndef TC_COMMANDS_LIST_H
#define TC_COMMANDS_LIST_H

#include "commands/layer/command.h"

/* clang-format off */
#define TC_COMMANDS(ROW) \
    ROW(psi) \
    ROW(mass) \
    ROW(critical) \
    ROW(solve) \
    ROW(verify) \
    ROW(prove) \
    ROW(rips) \
    ROW(distance) \
    ROW(subsample) \
    ROW(plan) \
    ROW(audit) \
    ROW(generate) \
    ROW(quality) \
    ROW(train) \
    ROW(embed) \
    ROW(reproduce) \
    ROW(report) \
    /* the end */
/* clang-format on */

#define TC_DECLARE_COMMAND(name) extern const tc_command tc_##name##_command;
TC_COMMANDS(TC_DECLARE_COMMAND)

#endif
