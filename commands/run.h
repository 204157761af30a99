/* The entry to every command, for the program and for any other front end. */
#ifndef TC_COMMANDS_RUN_H
#define TC_COMMANDS_RUN_H

#include "core/runtime/context.h"

/* `arguments` are those after the program's name, and end with NULL: {"mass", "--p", "0.1", ...}.
 * The table or help goes to `descriptor`, unless --output names a file. */
tc_status tc_run(const char *const *arguments, int descriptor, tc_context *context);

/* 0 done; 1 false; 2 bad usage, input or output; 3 undecided or a limit; 130 interrupted. */
int tc_exit_code(tc_status status);

#endif
