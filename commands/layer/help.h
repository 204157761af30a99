/* Help, made from the commands' own declarations. */
#ifndef TC_COMMANDS_LAYER_HELP_H
#define TC_COMMANDS_LAYER_HELP_H

#include "commands/layer/command.h"

/* `commands` ends with NULL. */
void tc_help_overview(tc_text *out, const tc_command *const *commands);
void tc_help_command(tc_text *out, const tc_command *command);

#endif
