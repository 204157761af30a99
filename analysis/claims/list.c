#include "analysis/claims/list.h"

#define ADDRESS(name) &tc_claim_##name,
const tc_claim *const tc_claims[] = {TC_CLAIMS(ADDRESS)};
const size_t tc_claim_count = sizeof tc_claims / sizeof(const tc_claim *);
