/* Anchors and linear classifiers from files. A row belongs to the class that its label column
 * names; without one, rows follow the order of the classes. Clear the result even after a failure.
 */
#ifndef TC_COMMANDS_AUDIT_REFERENCES_H
#define TC_COMMANDS_AUDIT_REFERENCES_H

#include "analysis/audit/reference.h"

/* What the rows and columns are matched to. */
typedef struct {
    size_t dimension;
    const tc_names *columns;
    const tc_labels *labels;
} tc_features;

tc_status tc_read_anchors(tc_reference *anchors, const char *path, const tc_features *features,
                          tc_context *context);

/* The biases are in `bias_path`, or else in one column more than the dimension, or else 0. A single
 * row for two classes is the score of the second over the first. */
tc_status tc_read_classifier(tc_reference *classifier, const char *path, const char *bias_path,
                             const tc_features *features, tc_context *context);

#endif
