/* One case of a statement: its ranges and lists take one value each, its sums are written out, and
 * what remains are facts about terms in the variables that range over intervals. */
#ifndef TC_BOUNDS_PROVE_INSTANCE_H
#define TC_BOUNDS_PROVE_INSTANCE_H

#include "bounds/prove/search/search.h"

enum {
    TC_STATEMENT_EXPONENT = 1000000,
    TC_STATEMENT_SUMMANDS = 100000, /* in all the sums and products of one case */
    TC_STATEMENT_FACTORIAL = 20000
};

/* In place of a case: every range and list is widened to an interval. */
#define TC_ALL_CASES SIZE_MAX

/* What an operation needs in order to be defined. */
typedef struct {
    tc_fact fact;
    tc_fact only_if; /* has no term if it is always needed */
    int owner;       /* the condition that it is part of; past the last for a claim */
    int column;
    const char *complaint;
} tc_requirement;

typedef struct {
    const tc_statement *statement;
    tc_box box;
    bool excluded; /* a condition is false throughout, and there are no claims */
    tc_fact conditions[TC_STATEMENT_COMPARISONS], claims[TC_STATEMENT_COMPARISONS];
    int condition_count, claim_count;
    bool partial[TC_STATEMENT_COMPARISONS]; /* the condition has requirements */
    /* Each speaks only of operations that come before it. */
    tc_requirement *requirements;
    size_t requirement_count, requirement_capacity;
} tc_instance;

/* TC_UNDECIDED if all cases cannot be taken at once, or if the search was stopped. To be cleared
 * whatever the status. */
tc_status tc_instance_init(tc_instance *instance, const tc_statement *statement, size_t which,
                           tc_search *search);
void tc_instance_clear(tc_instance *instance);

/* A fact under all the conditions. */
tc_goal tc_instance_goal(const tc_instance *instance, tc_fact claim);

/* A condition has to be defined only where those before it hold, and those that are defined
 * everywhere. */
tc_goal tc_requirement_goal(const tc_instance *instance, const tc_requirement *requirement);

#endif
