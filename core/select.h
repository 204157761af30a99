/* Selection: the median and its kin, without sorting. */
#ifndef TC_CORE_SELECT_H
#define TC_CORE_SELECT_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    double key;
    uint32_t item;
} tc_keyed;

/* Puts at `rank` the entry that sorting by key would put there, with none greater before it and
 * none less after it. No key is NaN. */
void tc_select(tc_keyed *entries, size_t count, size_t rank);

#endif
