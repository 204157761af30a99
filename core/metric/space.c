#include "core/metric/space.h"

#include <stdlib.h>

void tc_space_clear(tc_space *space)
{
    tc_array_clear(&space->points);
    free(space->lower);
    free(space->edges);
    *space = (tc_space){0};
}
