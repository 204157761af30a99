/* Matches the columns of anchors or weights to those of the features. */
#ifndef TC_COMMANDS_AUDIT_COLUMNS_H
#define TC_COMMANDS_AUDIT_COLUMNS_H

#include "core/input/input.h"

/* Puts the columns in the order of the features: by name if the two headers share one, ignoring
 * case, and else by position. The table has `dimension` columns, or one more: a bias, which goes
 * last. */
tc_status tc_align_columns(tc_array *table, const tc_names *own, const tc_names *features,
                           size_t dimension, tc_context *context);

#endif
