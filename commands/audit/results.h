/* What an audit shows: its tables, their figures, and the notes that go with them. */
#ifndef TC_COMMANDS_AUDIT_RESULTS_H
#define TC_COMMANDS_AUDIT_RESULTS_H

#include "analysis/audit/error.h"
#include "commands/layer/command.h"

tc_status tc_write_audit_classes(tc_call *call, const tc_audit *audit, slong digits);
tc_status tc_write_audit_error(tc_call *call, const tc_audit *audit, slong digits);

/* Needs no answer. Sorts the lengths of each class, across its groups. */
tc_status tc_write_audit_edges(tc_call *call, tc_audit *audit);

tc_status tc_draw_audit_classes(tc_figure *figure, const tc_audit *audit, tc_context *context);
tc_status tc_draw_audit_error(tc_figure *figure, const tc_audit *audit, tc_context *context);
void tc_draw_audit_edges(tc_figure *figure, const tc_audit *audit);

tc_status tc_explain_audit(const tc_audit *audit, const char *confidence, tc_context *context);

#endif
