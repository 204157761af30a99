/* MPI's own failures end every rank, which is its default. */
#include "commands/mpi/ranks.h"

#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include "commands/run.h"

static tc_ranks ranks;

/* A rank that stops early tells the others in its next exchange, which is then the last. */
static bool parted;

static tc_status share_failure(int failed, tc_status status, tc_context *context)
{
    int code = (int)status;
    MPI_Bcast(&code, 1, MPI_INT, failed, MPI_COMM_WORLD);
    MPI_Bcast(context->message, TC_MESSAGE_BYTES, MPI_CHAR, failed, MPI_COMM_WORLD);
    return (tc_status)code;
}

static tc_status exchange(void *shares, size_t bytes, tc_status status, tc_context *context)
{
    int own[] = {status == TC_OK ? ranks.count : ranks.rank, (int)bytes, -(int)bytes}, least[3];
    MPI_Allreduce(own, least, 3, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    parted = least[0] < ranks.count || least[1] != -least[2];
    if (least[0] < ranks.count)
        return share_failure(least[0], status, context);
    if (parted)
        return tc_fail(context, TC_BAD_INPUT, "the ranks were given different work");
    if (bytes > 0)
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, shares, (int)bytes, MPI_BYTE, MPI_COMM_WORLD);
    return TC_OK;
}

/* The ranks on one machine divide its cores. */
static void share_cores(tc_context *context)
{
    MPI_Comm machine;
    int neighbours;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    long each = sysconf(_SC_NPROCESSORS_ONLN) / neighbours;
    if (each < context->threads)
        context->threads = each > 1 ? (int)each : 1;
}

tc_status tc_run_on_ranks(const char *const *arguments, int descriptor, tc_context *context)
{
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.count);
    ranks.exchange = exchange;
    context->ranks = &ranks;
    share_cores(context);
    if (ranks.rank > 0) {
        context->listener = (tc_listener){0};
        descriptor = open("/dev/null", O_WRONLY | O_CLOEXEC);
    }

    tc_status status = tc_run(arguments, descriptor, context);
    if (!parted)
        status = exchange(NULL, 0, status, context);
    MPI_Finalize();
    return ranks.rank == 0 ? status : TC_OK;
}
