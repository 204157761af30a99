/* Optimal transport between sites with masses, to and from the diagonal. The simplex method runs
 * on a few arcs at a time, and a search of all pairs adds those that would lower the cost. */
#ifndef TC_PERSISTENCE_DISTANCE_TRANSPORT_H
#define TC_PERSISTENCE_DISTANCE_TRANSPORT_H

#include "persistence/distance/index.h"
#include "persistence/distance/simplex.h"

/* Fills an empty basis, whose sources are sides[0] and whose root is the diagonal. The sites are
 * arranged, and neither side is empty. Some optimal plan moves nothing as far as `reach`. */
tc_status tc_transport(tc_basis *basis, const tc_sites sides[2], tc_diagram_metric metric,
                       double reach, tc_context *context);

#endif
