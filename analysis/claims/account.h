/* Finished inquiries as text: for a reader, and for a CI server. */
#ifndef TC_ANALYSIS_CLAIMS_ACCOUNT_H
#define TC_ANALYSIS_CLAIMS_ACCOUNT_H

#include "analysis/claims/claim.h"

/* Everything about one claim, in labelled paragraphs. */
void tc_explain_inquiry(tc_text *out, tc_inquiry *inquiry);

/* A JUnit XML report. A decided verdict that is not the expected one is a failure, and an
 * undecided claim is an error. */
void tc_inquiries_as_junit(tc_text *out, tc_inquiry *inquiries, size_t count);

#endif
