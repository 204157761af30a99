/* The optional MPI front end. It is part of the program, so the library never depends on MPI. */
#ifndef TC_COMMANDS_MPI_RANKS_H
#define TC_COMMANDS_MPI_RANKS_H

#include "core/runtime/context.h"

/* As tc_run, once in each process. Rank 0 alone prints, writes files and reports failures. */
tc_status tc_run_on_ranks(const char *const *arguments, int descriptor, tc_context *context);

#endif
