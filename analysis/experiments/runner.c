/* Jobs run in lanes: plain threads, since each may start an OpenMP team of its own. The calling
 * thread only watches, so that progress goes on whichever lane is last. */
#include "analysis/experiments/runner.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "analysis/experiments/store.h"
#include "core/numbers/flint.h"
#include "core/runtime/memory.h"
#include "trainer/recipes/presets.h"

enum { NOTE_SECONDS = 60 };

typedef struct {
    const char *folder;
    pthread_mutex_t lock; /* over the rest, and each lane's job and fraction */
    tc_job **ring;
    size_t capacity, first, waiting;
    size_t jobs_done, lanes_open;
    double done;
    tc_status status;
    char message[TC_MESSAGE_BYTES];
} queue;

typedef struct {
    queue *jobs;
    pthread_t thread;
    tc_context context;
    tc_job *job;
    double fraction;
} lane;

const char *tc_duration(char text[TC_DURATION_BYTES], double seconds)
{
    double hours = seconds / 3600;
    if (seconds < 120)
        snprintf(text, TC_DURATION_BYTES, "%.0f s", ceil(seconds));
    else if (hours < 2)
        snprintf(text, TC_DURATION_BYTES, "%.0f min", seconds / 60);
    else
        snprintf(text, TC_DURATION_BYTES, hours < 48 ? "%.1f h" : "%.0f days",
                 hours < 48 ? hours : hours / 24);
    return text;
}

size_t tc_jobs_at_once(size_t pending, const tc_context *context)
{
    size_t ranks = context->ranks ? (size_t)context->ranks->count : 1;
    size_t own = (pending + ranks - 1) / ranks;
    return own < 1 ? 1 : own < (size_t)context->threads ? own : (size_t)context->threads;
}

/* Memory is only claimed as it is touched, so lanes that start together would each find room. A
 * fifth is left for what the estimates miss. */
size_t tc_jobs_that_fit(tc_job *const *jobs, size_t count, size_t available_bytes)
{
    size_t largest = 1;
    for (size_t i = 0; i < count; i++)
        largest = MAX(largest, jobs[i]->bytes);
    return MIN(count, MAX(1, available_bytes / 5 * 4 / largest));
}

static void pause_for(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

/* Scoring reports too, after training and from 0 again. */
static void hear_progress(void *user, const char *task, double fraction)
{
    (void)task;
    lane *self = user;
    pthread_mutex_lock(&self->jobs->lock);
    self->fraction = fmax(self->fraction, fraction);
    pthread_mutex_unlock(&self->jobs->lock);
}

/* Hands in the lane's job, to the back of the queue if it is still pending, and takes the next. */
static bool take_turn(lane *self, tc_status status)
{
    queue *jobs = self->jobs;
    pthread_mutex_lock(&jobs->lock);
    if (status != TC_OK && jobs->status == TC_OK) {
        jobs->status = status;
        memcpy(jobs->message, self->context.message, TC_MESSAGE_BYTES);
    } else if (self->job && self->job->record.state == TC_JOB_PENDING) {
        jobs->ring[(jobs->first + jobs->waiting++) % jobs->capacity] = self->job;
    } else if (self->job) {
        jobs->jobs_done++;
        jobs->done += self->job->estimate;
    }
    bool goes_on = jobs->status == TC_OK && jobs->waiting > 0;
    self->job = goes_on ? jobs->ring[jobs->first++ % jobs->capacity] : NULL;
    self->fraction = 0;
    jobs->waiting -= goes_on;
    jobs->lanes_open -= !goes_on;
    pthread_mutex_unlock(&jobs->lock);
    return goes_on;
}

static void *drive(void *user)
{
    lane *self = user;
    for (tc_status status = TC_OK; take_turn(self, status);) {
        const tc_recipe *recipe = &self->job->recipe;
        status = tc_check_cancelled(&self->context);
        if (status == TC_OK)
            status = tc_attempt_job(self->job, self->jobs->folder, &self->context);
        if (status == TC_OK && self->job->record.state == TC_JOB_PENDING)
            pause_for(100);
        if (status != TC_OK && status != TC_CANCELLED)
            tc_locate_message(&self->context, "%s on split %zu", tc_method_names[recipe->method],
                              recipe->split);
    }
    flint_cleanup();
    return NULL;
}

/* Without a line of progress, as in a log, there is a note now and then. */
static void report(tc_timetable *timetable, double fraction, size_t jobs_done, size_t job_count,
                   tc_context *context)
{
    double now = tc_seconds();
    timetable->fraction = fraction = fmin(0.999, fmax(timetable->fraction, fraction));
    if (context->listener.progress) {
        context->listener.progress(context->listener.user, "runs", fraction);
    } else if (now - timetable->last_note > NOTE_SECONDS && fraction > 0) {
        char left[TC_DURATION_BYTES];
        tc_note(context, "%zu of %zu runs done, about %s left", jobs_done, job_count,
                tc_duration(left, (now - timetable->started) * (1 - fraction) / fraction));
        timetable->last_note = now;
    }
}

static void watch(lane *lanes, size_t lane_count, double total, tc_timetable *timetable,
                  tc_context *context)
{
    queue *jobs = lanes->jobs;
    size_t ranks = context->ranks ? (size_t)context->ranks->count : 1;
    double whole = timetable->done + total + timetable->later / (double)ranks;
    size_t job_count = timetable->jobs_done + jobs->capacity + timetable->jobs_later / ranks;
    for (long pause = 1;; pause += pause < 100) {
        pthread_mutex_lock(&jobs->lock);
        double done = timetable->done + jobs->done;
        size_t jobs_done = timetable->jobs_done + jobs->jobs_done, open = jobs->lanes_open;
        for (size_t i = 0; i < lane_count; i++) {
            done += lanes[i].job ? lanes[i].fraction * lanes[i].job->estimate : 0;
            if (jobs->status != TC_OK)
                tc_cancel(&lanes[i].context);
        }
        pthread_mutex_unlock(&jobs->lock);
        if (open == 0)
            return;
        report(timetable, whole > 0 ? done / whole : 0, jobs_done, job_count, context);
        pause_for(pause);
    }
}

/* Returns how many started. The caller holds the queue's lock. */
static size_t start_lanes(lane *lanes, size_t count, queue *jobs, tc_context *context)
{
    size_t threads = (size_t)context->threads;
    for (size_t i = 0; i < count; i++) {
        lanes[i] = (lane){.jobs = jobs,
                          .context = {.threads = (int)(threads / count + (i < threads % count)),
                                      .isa = context->isa,
                                      .listener = {.progress = hear_progress, .user = &lanes[i]},
                                      .parent = context}};
        int error = pthread_create(&lanes[i].thread, NULL, drive, &lanes[i]);
        if (error) {
            jobs->status = TC_SYSTEM;
            snprintf(jobs->message, TC_MESSAGE_BYTES, "cannot start a thread: %s", strerror(error));
            return i;
        }
    }
    return count;
}

static tc_status run_queue(queue *jobs, tc_timetable *timetable, tc_context *context)
{
    size_t fitting = tc_jobs_that_fit(jobs->ring, jobs->waiting, tc_memory_available(""));
    size_t count = MIN(fitting, (size_t)context->threads);
    lane *lanes = tc_allocate(count, sizeof *lanes, context);
    if (!lanes)
        return TC_NO_MEMORY;
    double total = 0;
    for (size_t i = 0; i < jobs->waiting; i++)
        total += jobs->ring[i]->estimate;
    if (timetable->started == 0)
        timetable->started = timetable->last_note = tc_seconds();

    pthread_mutex_lock(&jobs->lock);
    jobs->lanes_open = count = start_lanes(lanes, count, jobs, context);
    pthread_mutex_unlock(&jobs->lock);
    watch(lanes, count, total, timetable, context);
    for (size_t i = 0; i < count; i++)
        pthread_join(lanes[i].thread, NULL);
    free(lanes);
    timetable->done += jobs->done;
    timetable->jobs_done += jobs->jobs_done;
    if (jobs->status == TC_CANCELLED)
        return tc_fail(context, TC_CANCELLED, "interrupted; the runs so far are stored");
    return jobs->status == TC_OK ? TC_OK : tc_fail(context, jobs->status, "%s", jobs->message);
}

/* Each job gets the record of the lowest rank that has one. */
static tc_status agree(tc_job *const *jobs, size_t count, tc_status status, tc_context *context)
{
    const tc_ranks *ranks = context->ranks;
    if (!ranks || count == 0)
        return status;
    tc_job_record *records = tc_allocate(count * (size_t)ranks->count, sizeof *records, context);
    if (!records)
        return TC_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        records[(size_t)ranks->rank * count + i] = jobs[i]->record;
    status = ranks->exchange(records, count * sizeof *records, status, context);
    for (size_t i = count * (size_t)ranks->count; status == TC_OK && i-- > 0;)
        if (records[i].state != TC_JOB_PENDING)
            jobs[i % count]->record = records[i];
    free(records);
    return status;
}

tc_status tc_look_up_jobs(tc_job *const *jobs, size_t count, const char *folder,
                          tc_context *context)
{
    tc_status status = TC_OK;
    for (size_t i = 0; i < count && status == TC_OK; i++) {
        tc_job_place place;
        status = tc_check_cancelled(context);
        if (status == TC_OK)
            status = tc_place_job(&place, jobs[i], folder, context);
        if (status == TC_OK)
            status = tc_read_job(jobs[i], &place, context);
    }
    return agree(jobs, count, status, context);
}

/* The ranks take the pending jobs in turn. */
tc_status tc_run_jobs(tc_job *const *jobs, size_t count, const char *folder,
                      tc_timetable *timetable, tc_context *context)
{
    const tc_ranks *ranks = context->ranks;
    queue own = {.folder = folder, .lock = PTHREAD_MUTEX_INITIALIZER};
    own.ring = tc_allocate(count + 1, sizeof(tc_job *), context);
    if (!own.ring)
        return TC_NO_MEMORY;
    for (size_t i = 0, pending = 0; i < count; i++)
        if (jobs[i]->record.state == TC_JOB_PENDING &&
            (!ranks || pending++ % (size_t)ranks->count == (size_t)ranks->rank))
            own.ring[own.waiting++] = jobs[i];
    own.capacity = own.waiting;
    tc_status status = own.waiting > 0 ? run_queue(&own, timetable, context) : TC_OK;
    free(own.ring);
    pthread_mutex_destroy(&own.lock);
    return agree(jobs, count, status, context);
}
