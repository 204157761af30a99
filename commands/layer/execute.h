/* Runs one command: reads the shared options, opens its files, and puts them in place. */
#ifndef TC_COMMANDS_LAYER_EXECUTE_H
#define TC_COMMANDS_LAYER_EXECUTE_H

#include "commands/layer/command.h"

/* Where the table goes unless --output names a file: to the result, or without one to the
 * descriptor. */
typedef struct {
    struct tc_result *result;
    int descriptor;
} tc_destination;

/* `arguments` follow the command's name. */
tc_status tc_execute(const tc_command *command, const char *const *arguments,
                     tc_destination destination, tc_context *context);

#endif
