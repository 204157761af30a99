/* Runs one command: reads the shared options, opens its files, and puts them in place. */
#ifndef TC_COMMANDS_LAYER_EXECUTE_H
#define TC_COMMANDS_LAYER_EXECUTE_H

#include "commands/layer/command.h"

/* `arguments` follow the command's name. */
tc_status tc_execute(const tc_command *command, const char *const *arguments, int descriptor,
                     tc_context *context);

#endif
