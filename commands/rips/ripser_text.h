/* A barcode as Ripser 1.2.1 prints it. */
#ifndef TC_COMMANDS_RIPS_RIPSER_TEXT_H
#define TC_COMMANDS_RIPS_RIPSER_TEXT_H

#include "core/output/file.h"
#include "persistence/rips/rips.h"

/* The diagram is in the order of tc_rips. */
tc_status tc_write_ripser_text(tc_file *file, const tc_diagram *diagram, const tc_space *space,
                               const tc_rips_options *options, tc_context *context);

#endif
