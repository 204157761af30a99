/* Random samples of known shapes. docs/generate.md defines each. */
#ifndef TC_CORE_SHAPES_H
#define TC_CORE_SHAPES_H

#include "core/input/input.h"

typedef enum {
    TC_SHAPE_SPHERES,
    TC_SHAPE_GAUSSIAN,
    TC_SHAPE_SPHERE,
    TC_SHAPE_TORUS,
    TC_SHAPE_CIRCLE
} tc_shape_kind;

/* Indexed by tc_shape_kind, and ended by NULL. */
extern const char *const tc_shape_names[];

enum { TC_MAX_SAMPLE_NUMBERS = 250000000 };

typedef struct {
    tc_shape_kind kind;
    size_t count, coordinates;
    double radius; /* of SPHERES' small spheres; for the Gaussian, the standard deviation */
    double tube;   /* the torus's smaller radius */
    double noise;  /* the standard deviation of what is added to each coordinate */
} tc_sample_options;

/* For TC_SHAPE_SPHERES, the data set of Appendix A.5 of "Topological Autoencoders". */
tc_sample_options tc_sample_defaults(tc_shape_kind kind);

/* Fills an empty array. Only SPHERES has labels; `labels` may be NULL. */
tc_status tc_sample_shape(tc_array *points, tc_labels *labels, const tc_sample_options *options,
                          uint64_t seed, tc_context *context);

#endif
