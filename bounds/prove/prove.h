/* Decides a statement. docs/prove.md says why a verdict can be trusted. */
#ifndef TC_BOUNDS_PROVE_PROVE_H
#define TC_BOUNDS_PROVE_PROVE_H

#include "bounds/prove/language/statement.h"

typedef enum {
    TC_STATEMENT_PROVED,
    TC_STATEMENT_REFUTED,
    TC_STATEMENT_UNDECIDED,
    TC_STATEMENT_UNDEFINED, /* at some point of its domain */
    TC_STATEMENT_VACUOUS    /* no point satisfies its conditions */
} tc_statement_verdict;

/* Starts as {0}. */
typedef struct {
    tc_statement_verdict verdict;
    tc_text witness; /* the point that refutes it or is undefined, or the box that remains */
    tc_text note;    /* what is wrong there; or a caveat */
} tc_judgement;

void tc_judgement_clear(tc_judgement *judgement);

const char *tc_statement_verdict_name(tc_statement_verdict verdict);

typedef struct {
    double seconds;
    int rounds; /* each has four times the work of the one before; 0 for as many as can help */
} tc_proof_limits;

/* TC_OK whatever the verdict. Unless the time runs out, the judgement depends only on the statement
 * and the rounds. */
tc_status tc_prove(tc_judgement *judgement, const tc_statement *statement, tc_proof_limits limits,
                   tc_context *context);

#endif
