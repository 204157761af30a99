#include "trainer/run/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/output/file.h"
#include "core/runtime/memory.h"

const char *const tc_run_file_names[TC_RUN_FILES] = {[TC_RUN_OUTCOME] = "outcome.json",
                                                     [TC_RUN_MODEL] = "model.safetensors",
                                                     [TC_RUN_LOG] = "log.csv",
                                                     [TC_RUN_SUMMARY] = "summary.csv",
                                                     [TC_RUN_TEST_CODES] = "test-codes.csv",
                                                     [TC_RUN_TEST_ROWS] = "test-rows.npy",
                                                     [TC_RUN_ANCHORS] = "anchors.csv",
                                                     [TC_RUN_CLASSIFIER] = "classifier.csv",
                                                     [TC_RUN_LOSS_PLOT] = "losses.svg",
                                                     [TC_RUN_LOSS_SCRIPT] = "losses.gp",
                                                     [TC_RUN_CODE_PLOT] = "codes.svg",
                                                     [TC_RUN_CODE_SCRIPT] = "codes.gp",
                                                     [TC_RUN_CHECKPOINT] = "checkpoint.safetensors",
                                                     [TC_RUN_SETTINGS] = "run.json"};

static tc_status name_files(tc_run_folder *folder, const char *name, tc_context *context)
{
    size_t length = strlen(name);
    while (length > 0 && name[length - 1] == '/')
        length--;
    folder->name = strdup(name);
    for (size_t k = 0; k < TC_RUN_FILES; k++)
        if (!folder->name ||
            asprintf(&folder->paths[k], "%.*s/%s", (int)length, name, tc_run_file_names[k]) < 0) {
            folder->paths[k] = NULL;
            return tc_fail(context, TC_NO_MEMORY, "out of memory");
        }
    return TC_OK;
}

tc_status tc_run_folder_open(tc_run_folder **folder, const char *name, tc_context *context)
{
    tc_run_folder *opened = *folder = tc_allocate(1, sizeof *opened, context);
    if (!opened)
        return TC_NO_MEMORY;
    opened->descriptor = -1;
    TC_TRY(name_files(opened, name, context));
    TC_TRY(tc_make_folder(name, context));
    opened->descriptor = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (opened->descriptor < 0)
        return tc_fail(context, TC_SYSTEM, "cannot open the folder %s: %s", name, strerror(errno));
    /* The lock ends with the process, however that ends. Some network file systems have none. */
    if (flock(opened->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return tc_fail(context, TC_BAD_INPUT, "another run is at work in %s", name);
    tc_remove_abandoned_files(name);
    return TC_OK;
}

void tc_run_folder_free(tc_run_folder *folder)
{
    if (!folder)
        return;
    if (folder->descriptor >= 0)
        close(folder->descriptor);
    for (size_t k = 0; k < TC_RUN_FILES; k++)
        free(folder->paths[k]);
    free(folder->name);
    free(folder);
}

bool tc_run_folder_has(const tc_run_folder *folder, tc_run_file file)
{
    struct stat entry;
    return lstat(folder->paths[file], &entry) == 0;
}

tc_status tc_run_folder_remove(const tc_run_folder *folder, tc_run_file first, tc_run_file end,
                               tc_context *context)
{
    for (tc_run_file k = first; k < end; k++)
        if (tc_run_folder_has(folder, k) && unlink(folder->paths[k]) != 0)
            return tc_fail(context, TC_SYSTEM, "cannot remove %s: %s", folder->paths[k],
                           strerror(errno));
    return TC_OK;
}
