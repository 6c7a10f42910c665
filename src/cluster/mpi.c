/* The only code that includes MPI. An error in MPI itself ends every rank, as is its default. */
#include <mpi.h>

#include "cluster/wire.h"

static MPI_Request sending;

static bool open_wire(int *rank, int *rank_count) {
    int thread_support;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &thread_support);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, rank_count);
    return thread_support >= MPI_THREAD_SERIALIZED;
}

static int count_sharers(const cpu_set_t *cores) {
    int lowest = 0;
    while (lowest < CPU_SETSIZE - 1 && !CPU_ISSET((size_t)lowest, cores)) {
        lowest++;
    }
    MPI_Comm machine;
    MPI_Comm sharers;
    int count;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_split(machine, lowest, 0, &sharers);
    MPI_Comm_size(sharers, &count);
    MPI_Comm_free(&sharers);
    MPI_Comm_free(&machine);
    return count;
}

static void start_sending(int rank, int kind, const void *data, size_t size) {
    MPI_Isend(data, (int)size, MPI_BYTE, rank, kind, MPI_COMM_WORLD, &sending);
}

static bool is_sent(void) {
    int is_complete;
    MPI_Test(&sending, &is_complete, MPI_STATUS_IGNORE);
    return is_complete;
}

static bool receive(lp_letter *letter) {
    int has_come;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status);
    if (has_come) {
        int size;
        MPI_Get_count(&status, MPI_BYTE, &size);
        MPI_Recv(letter->data, LP_LONGEST_LETTER, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        letter->sender = status.MPI_SOURCE;
        letter->kind = status.MPI_TAG;
        letter->size = (size_t)size;
    }
    return has_come;
}

static void broadcast(void *data, size_t size) {
    const size_t most = (size_t)1 << 30; /* MPI counts in ints */
    for (size_t done = 0; done < size; done += most) {
        MPI_Bcast((char *)data + done, (int)(size - done < most ? size - done : most), MPI_BYTE, 0, MPI_COMM_WORLD);
    }
}

static void close_wire(void) {
    MPI_Finalize();
}

const lp_wire lp_mpi_wire = {open_wire, count_sharers, start_sending, is_sent, receive, broadcast, close_wire};
