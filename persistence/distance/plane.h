/* Finite points of diagrams, what it costs to move them, and the methods that match them. */
#ifndef TC_PERSISTENCE_DISTANCE_PLANE_H
#define TC_PERSISTENCE_DISTANCE_PLANE_H

#include <float.h>
#include <math.h>

#include "persistence/distance/diagrams.h"

#define TC_NO_SITE UINT32_MAX

typedef struct {
    double birth, death;
    uint32_t item; /* the caller's */
    uint32_t mass; /* how many points lie here */
} tc_site;

typedef struct {
    tc_site *sites;
    size_t count;
} tc_sites;

/* Between these, a difference can be squared as it is. */
#define TC_LEAST_PLAIN_GAP 0x1p-400
#define TC_GREATEST_PLAIN_GAP 0x1p400

/* Of x, y >= 0. It rises with each, and the kernels compute the same double. */
static inline double tc_ground_norm(tc_ground ground, double x, double y)
{
    double larger = x > y ? x : y;
    if (ground != TC_GROUND_2)
        return ground == TC_GROUND_1 ? x + y : larger;
    double scale = larger < TC_LEAST_PLAIN_GAP      ? 0x1p600
                   : larger > TC_GREATEST_PLAIN_GAP ? 0x1p-600
                                                    : 1;
    return sqrt((x * scale) * (x * scale) + (y * scale) * (y * scale)) / scale;
}

static inline double tc_site_distance(tc_ground ground, tc_site a, tc_site b)
{
    return tc_ground_norm(ground, fabs(a.birth - b.birth), fabs(a.death - b.death));
}

static inline double tc_diagonal_distance(tc_ground ground, tc_site a)
{
    double share = ground == TC_GROUND_1 ? 1 : ground == TC_GROUND_2 ? M_SQRT1_2 : 0.5;
    return share * fabs(a.death - a.birth);
}

/* A distance d costs (d * inverse_unit)^order. */
typedef struct {
    tc_diagram_metric metric;
    double inverse_unit;
} tc_costs;

static inline tc_costs tc_costs_in_units(tc_diagram_metric metric, double unit)
{
    return (tc_costs){metric, 1 / fmax(unit, DBL_MIN)};
}

static inline double tc_cost(const tc_costs *costs, double distance)
{
    double base = distance * costs->inverse_unit;
    unsigned whole = (unsigned)costs->metric.order;
    if (whole != costs->metric.order)
        return pow(base, costs->metric.order);
    double power = whole & 1 ? base : 1;
    while (whole >>= 1) {
        base *= base;
        power = whole & 1 ? power * base : power;
    }
    return power;
}

/* The p-norm of a list, which neither overflows nor underflows. Starts as {.order}. */
typedef struct {
    double order, unit, sum, lost;
} tc_norm;

void tc_norm_add(tc_norm *norm, double value, double times);
double tc_norm_value(const tc_norm *norm);

/* By birth, then death, then item, all falling. */
void tc_sort_sites(tc_sites sites);

/* Each method takes sites of mass 1, and may reorder both sides. Neither is empty. mates[i] starts
 * as TC_NO_SITE, and becomes the site of sides[1] that site i of sides[0] matches, if any. */
tc_status tc_match_bottleneck(uint32_t *mates, double *distance, const tc_sites sides[2],
                              tc_ground ground, tc_context *context);
tc_status tc_match_wasserstein(uint32_t *mates, const tc_sites sides[2], tc_diagram_metric metric,
                               tc_context *context);
tc_status tc_match_equal_births(uint32_t *mates, const tc_sites sides[2], tc_diagram_metric metric,
                                tc_context *context);

/* Whether tc_match_equal_births applies, and is the quicker. */
bool tc_suits_equal_births(const tc_sites sides[2], tc_diagram_metric metric);

#endif
