/* The min-plus product of square tiles, which finds the shortest ways through a third point. */
#ifndef TC_BOUNDS_SUBSAMPLE_DETOURS_H
#define TC_BOUNDS_SUBSAMPLE_DETOURS_H

#include <stddef.h>

#include "core/runtime/isa.h"

enum { TC_DETOUR_STEP = 32 };

/* Lowers shortest[i][j] to out[i][k] + back[k][j], for each k below `stops`. Each tile has `side`
 * rows of `side` numbers, a multiple of TC_DETOUR_STEP. */
typedef void tc_detour_kernel(double *shortest, const double *out, const double *back, size_t side,
                              size_t stops);
TC_DECLARE_KERNEL(tc_detour_kernel, tc_shorten_by_detours);

#endif
