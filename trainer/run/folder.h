/* The files of a run, in a folder that may hold others of the user's. */
#ifndef TC_TRAINER_RUN_FOLDER_H
#define TC_TRAINER_RUN_FOLDER_H

#include "core/runtime/context.h"

/* In the order of their removal, so that what a kill leaves of an old run is still consistent. */
typedef enum {
    TC_RUN_OUTCOME, /* says that the run has ended */
    TC_RUN_MODEL,
    TC_RUN_LOG,
    /* These are written by the command `train`. */
    TC_RUN_SUMMARY,
    TC_RUN_TEST_CODES,
    TC_RUN_TEST_ROWS,
    TC_RUN_ANCHORS,
    TC_RUN_CLASSIFIER,
    TC_RUN_LOSS_PLOT,
    TC_RUN_LOSS_SCRIPT,
    TC_RUN_CODE_PLOT,
    TC_RUN_CODE_SCRIPT,
    /* These are no results. */
    TC_RUN_CHECKPOINT,
    TC_RUN_SETTINGS, /* says that the other names are a run's */
    TC_RUN_FILES
} tc_run_file;

extern const char *const tc_run_file_names[TC_RUN_FILES];

typedef struct tc_run_folder {
    char *name;
    char *paths[TC_RUN_FILES];
    int descriptor; /* holds the lock */
} tc_run_folder;

/* Makes the folder, locks it against other runs, and removes the temporary files of dead processes.
 * The caller frees it whatever the status. */
tc_status tc_run_folder_open(tc_run_folder **folder, const char *name, tc_context *context);
void tc_run_folder_free(tc_run_folder *folder);

bool tc_run_folder_has(const tc_run_folder *folder, tc_run_file file);

/* Whichever are there of `first` to `end` - 1. */
tc_status tc_run_folder_remove(const tc_run_folder *folder, tc_run_file first, tc_run_file end,
                               tc_context *context);

#endif
