/* Matching one list of names, of columns or classes, to another. */
#ifndef TC_TRAINER_DATA_NAMES_H
#define TC_TRAINER_DATA_NAMES_H

#include "core/input/input.h"

/* places[i] becomes the place of names[i] among the known ones, or their count if it is not there.
 */
tc_status tc_find_names(size_t *places, tc_names names, tc_names known, tc_context *context);

#endif
