/* Allocation that checks its size and reports failure. Release everything with free(). */
#ifndef TC_CORE_RUNTIME_MEMORY_H
#define TC_CORE_RUNTIME_MEMORY_H

#include <stdlib.h>

#include "core/runtime/context.h"

/* The bytes that can still be taken without being killed for it: the least that the system and
 * the process's control groups have left. SIZE_MAX where they do not say. The functions below
 * refuse a large request beyond it, since Linux would grant one and kill the process later.
 * `root` is the folder that holds proc/ and sys/, or "" for the system's own. */
size_t tc_memory_available(const char *root);

/* TC_NO_MEMORY unless so much would fit. The system counts a block only once it is written to, so
 * blocks that are allocated together and filled later are checked as a whole with this. */
tc_status tc_check_memory(size_t count, size_t item_bytes, tc_context *context);

/* Zeroed room for `count` items, or NULL with the message set: then return TC_NO_MEMORY. */
void *tc_allocate(size_t count, size_t item_bytes, tc_context *context);

/* Makes room for `needed` items, growing geometrically. `items` is the address of a pointer of any
 * type. On failure the old items remain. */
tc_status tc_reserve(void *items, size_t *capacity, size_t needed, size_t item_bytes,
                     tc_context *context);

/* For many small requests that may add up to too much: counts their bytes in `unchecked`, which
 * starts as 0, and now and then fails if little is left. */
tc_status tc_tally_memory(size_t *unchecked, size_t bytes, tc_context *context);

#endif
