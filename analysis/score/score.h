/* The figures of a trained model on validation or test rows. */
#ifndef TC_ANALYSIS_SCORE_SCORE_H
#define TC_ANALYSIS_SCORE_SCORE_H

#include "analysis/quality/quality.h"
#include "trainer/run/trained.h"

/* The measures of quality take quadratic time, so they see at most so many rows. */
enum { TC_MOST_SCORED_ROWS = 10000 };

typedef enum {
    TC_SCORE_DENSITIES, /* the divergences alone, which is quicker: what a search chooses by */
    TC_SCORE_ALL
} tc_score_depth;

/* Starts as {0}. */
typedef struct {
    tc_losses losses; /* over every row; `error` is the mean squared error or the error rate */
    /* An autoencoder's. A measure is NaN if it was not asked for, or is undefined: with fewer than
     * three rows, or when all the rows or all the codes coincide. */
    tc_quality quality;

    /* What was measured, in the data's order: every row, or a fixed random choice past an
     * autoencoder's limit. A classifier has no `data`. */
    tc_space data, codes; /* of points */
    tc_labels labels;     /* count is 0 if there are none */
} tc_score;

void tc_score_clear(tc_score *score);

/* Fills an empty score, which the caller clears whatever the status. The part may be empty. */
tc_status tc_score_part(tc_score *score, const tc_trained *trained, const tc_part *part,
                        tc_score_depth depth, tc_context *context);

#endif
