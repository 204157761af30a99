/* The costs of plane.h, a vector at a time. */
#ifndef TC_PERSISTENCE_DISTANCE_PLANE_SIMD_H
#define TC_PERSISTENCE_DISTANCE_PLANE_SIMD_H

#include "core/runtime/simd.h"
#include "persistence/distance/plane.h"

TC_INLINE tc_vd tc_vd_ground_norm(tc_ground ground, tc_vd x, tc_vd y)
{
    tc_vd larger = tc_vd_max(x, y);
    if (ground != TC_GROUND_2)
        return ground == TC_GROUND_1 ? x + y : larger;
    tc_vl unsafe =
        ((larger < TC_LEAST_PLAIN_GAP) & (larger > 0)) | (larger > TC_GREATEST_PLAIN_GAP);
    if (!tc_vl_any(unsafe))
        return tc_vd_sqrt(x * x + y * y);
    for (int lane = 0; lane < TC_DOUBLE_LANES; lane++)
        larger[lane] = tc_ground_norm(ground, x[lane], y[lane]);
    return larger;
}

TC_INLINE tc_vd tc_vd_power(tc_vd base, unsigned exponent)
{
    tc_vd power = exponent & 1 ? base : tc_vd_all(1);
    while (exponent >>= 1) {
        base *= base;
        if (exponent & 1)
            power *= base;
    }
    return power;
}

#endif
