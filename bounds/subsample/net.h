/* A few points that every point is near, found by taking the farthest point again and again. */
#ifndef TC_BOUNDS_SUBSAMPLE_NET_H
#define TC_BOUNDS_SUBSAMPLE_NET_H

#include "core/metric/space.h"

/* Starts as {0}. */
typedef struct {
    uint32_t *centres;
    uint32_t *parents; /* for each centre but the first, the nearest earlier one, as a point */
    size_t count;
    double radius; /* no point is farther from its nearest centre */
} tc_net;

/* Up to `most` centres of a cloud, and fewer once the radius is 0. Clear it after a failure too. */
tc_status tc_net_init(tc_net *net, const tc_space *space, size_t most, tc_context *context);
void tc_net_clear(tc_net *net);

#endif
