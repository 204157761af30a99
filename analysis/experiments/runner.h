/* Runs lists of jobs over threads and ranks. No result depends on how they are spread. */
#ifndef TC_ANALYSIS_EXPERIMENTS_RUNNER_H
#define TC_ANALYSIS_EXPERIMENTS_RUNNER_H

#include "analysis/experiments/job.h"

/* Progress over all the lists of an experiment. Starts as {0}. */
typedef struct {
    double done, later; /* the estimates of the jobs of earlier lists, and of lists to come */
    size_t jobs_done, jobs_later;
    double started, last_note, fraction;
} tc_timetable;

/* Every rank calls these two in step, and all get the same records. */

tc_status tc_look_up_jobs(tc_job *const *jobs, size_t count, const char *folder,
                          tc_context *context);

/* Ends with none pending. One that another process is working on is waited for. */
tc_status tc_run_jobs(tc_job *const *jobs, size_t count, const char *folder,
                      tc_timetable *timetable, tc_context *context);

/* How many of so many jobs one process runs at once, memory allowing. They divide its threads. */
size_t tc_jobs_at_once(size_t pending, const tc_context *context);

/* How many of these the memory allows at once, whichever they are; at least one. */
size_t tc_jobs_that_fit(tc_job *const *jobs, size_t count, size_t available_bytes);

/* Such as "40 s", "12 min" or "3.5 h". */
enum { TC_DURATION_BYTES = 32 };
const char *tc_duration(char text[TC_DURATION_BYTES], double seconds);

#endif
