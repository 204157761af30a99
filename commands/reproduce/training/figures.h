/* The figures of Topological Autoencoders, from a study whose contests have been held. */
#ifndef TC_COMMANDS_REPRODUCE_TRAINING_FIGURES_H
#define TC_COMMANDS_REPRODUCE_TRAINING_FIGURES_H

#include "commands/reproduce/training/study.h"

/* The data sets as the paper writes them, indexed by tc_preset. */
extern const char *const tc_preset_headings[TC_STUDY_PRESETS];

/* Figure A.2 and the table of its lines, if TopoAE was searched. */
tc_status tc_draw_batch_sizes(const tc_study *study);

/* Figures A.3 and A.5 to A.8. The first preset's is also the call's figure. */
tc_status tc_draw_latent_spaces(const tc_study *study);

#endif
