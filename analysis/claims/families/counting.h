/* Steps through tuples of small integers. Each returns false after the last tuple. */
#ifndef TC_ANALYSIS_CLAIMS_FAMILIES_COUNTING_H
#define TC_ANALYSIS_CLAIMS_FAMILIES_COUNTING_H

#include <stdbool.h>

/* Every tuple with entries below `base`, from all zeros. */
static inline bool tc_next_tuple(int *entries, int count, int base)
{
    for (int i = 0; i < count; i++) {
        if (++entries[i] < base)
            return true;
        entries[i] = 0;
    }
    return false;
}

/* Every way to split a total into parts of 0 or more, from {total, 0, 0, ...}. */
static inline bool tc_next_split(int *parts, int count)
{
    for (int i = 0; i + 1 < count; i++) {
        int taken = parts[i];
        if (taken > 0) {
            parts[i] = 0;
            parts[0] = taken - 1;
            parts[i + 1]++;
            return true;
        }
    }
    return false;
}

#endif
