/* Lines that start with #, and so are comments, but may be rows whose names start with it. */
#ifndef TC_CORE_INPUT_TEXT_HASHES_H
#define TC_CORE_INPUT_TEXT_HASHES_H

#include "core/input/text/dialect.h"

/* Refuses the first such line. `data` is the shape of the text's rows. */
tc_status tc_check_hashed_rows(const char *text, const tc_row_shape *data, bool labels_only,
                               tc_context *context);

#endif
