/* Points and boxes as text, under the statement's names. */
#ifndef TC_BOUNDS_PROVE_PLACE_H
#define TC_BOUNDS_PROVE_PLACE_H

#include "bounds/prove/terms/term.h"

/* x = 1/3, y in [0, 0.5) */
void tc_format_box(tc_text *text, const tc_statement *statement, const tc_box *box);

#endif
