/* Confidence limits for sampled claims. Each adds its chance of being wrong to the false alarm. */
#ifndef TC_ANALYSIS_CLAIMS_SUBSAMPLE_CHANCE_H
#define TC_ANALYSIS_CLAIMS_SUBSAMPLE_CHANCE_H

#include "analysis/claims/claim.h"
#include "bounds/subsample/miss.h"

tc_status tc_sampled_chance(tc_bracket *chance, tc_inquiry *inquiry, size_t events, size_t trials);

/* For independent values from 0 to `reach`, which it may reorder. */
tc_status tc_sampled_mean(tc_bracket *mean, tc_inquiry *inquiry, double *values, size_t count,
                          double reach);

#endif
