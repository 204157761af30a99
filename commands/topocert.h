/* The public interface. These headers, and those that they include, are installed, and the shared
 * library exports the names that they declare and no others. */
#ifndef TC_COMMANDS_TOPOCERT_H
#define TC_COMMANDS_TOPOCERT_H

#include "analysis/quality/quality.h"
#include "bounds/certified.h"
#include "commands/run.h"
#include "core/gemm/gemm.h"
#include "persistence/distance/diagrams.h"
#include "persistence/rips/rips.h"
#include "persistence/spanning/tree.h"

#endif
