/* Matching one list of names, of columns or classes, to another. */
#ifndef TC_TRAINER_DATA_NAMES_H
#define TC_TRAINER_DATA_NAMES_H

#include "core/input/input.h"

/* places[i] becomes the place of names[i] among the known ones, or their count if it is not there.
 * With `any_case`, a name that is not there finds the only one that differs in case alone. */
tc_status tc_find_names(size_t *places, tc_names names, tc_names known, bool any_case,
                        tc_context *context);

#endif
