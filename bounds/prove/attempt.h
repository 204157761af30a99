/* One attempt, within a budget, at one question about one case of a statement. */
#ifndef TC_BOUNDS_PROVE_ATTEMPT_H
#define TC_BOUNDS_PROVE_ATTEMPT_H

#include "bounds/prove/instance.h"
#include "bounds/prove/prove.h"

typedef enum {
    TC_IS_DEFINED,
    TC_IS_TRUE, /* wherever it is defined */
    TC_IS_EMPTY,
    TC_QUESTIONS
} tc_question;

enum { TC_PART_CUTS = 4, TC_PARTS = 1 << TC_PART_CUTS, TC_WHOLE = TC_PARTS };

typedef struct {
    size_t which; /* case */
    int part;     /* of its box, or TC_WHOLE */
    bool explain; /* describe what remains if it stays open */

    tc_outcome outcome;
    bool starved;           /* more work might settle it */
    tc_judgement judgement; /* if it fails, unless the question is emptiness; or if explained */
} tc_attempt;

tc_status tc_attempt_run(tc_attempt *attempt, tc_question question, const tc_statement *statement,
                         const tc_budget *budget, tc_context *context);

#endif
