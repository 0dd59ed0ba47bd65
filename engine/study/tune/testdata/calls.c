/* Makes the collective calls named by its arguments (a name and a size each).
 * When UCC runs them, it prints each receive that they post as "recv SENDER RECEIVER BYTES". */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, recording;

/* Stands in front of UCX's function of this name. UCC keeps the sender in bits 16 to 39 of the tag. */
void *ucp_tag_recv_nbx(void *worker, void *buffer, size_t count, uint64_t tag, uint64_t mask, const void *param) {
    /* ucp_request_param_t starts with a mask. If its bit 3 is set, the size of an element, times 8, is 24 bytes in. */
    const size_t element = *(const uint32_t *)param & 8 ? ((const uint64_t *)param)[3] / 8 : 1;
    void *(*real)(void *, void *, size_t, uint64_t, uint64_t, const void *) =
        dlsym(dlopen("libucp.so.0", RTLD_LAZY), "ucp_tag_recv_nbx");
    if (recording) {
        printf("recv %d %d %zu\n", (int)(tag >> 16 & 0xffffff), rank, count * element);
        fflush(stdout);
    }
    return real(worker, buffer, count, tag, mask, param);
}

static void call(const char *name, int size, int ranks) {
    const MPI_Comm world = MPI_COMM_WORLD;
    void *in = calloc(ranks, size + 1), *out = calloc(ranks, size + 1);
    int *counts = malloc(ranks * sizeof(int));
    for (int i = 0; i < ranks; i++) counts[i] = size / 8;

    if (!strcmp(name, "barrier")) MPI_Barrier(world);
    if (!strcmp(name, "bcast")) MPI_Bcast(in, size, MPI_CHAR, 0, world);
    if (!strcmp(name, "reduce")) MPI_Reduce(in, out, size / 8, MPI_DOUBLE, MPI_SUM, 0, world);
    if (!strcmp(name, "allreduce")) MPI_Allreduce(in, out, size / 8, MPI_DOUBLE, MPI_SUM, world);
    if (!strcmp(name, "allgather")) MPI_Allgather(in, size, MPI_CHAR, out, size, MPI_CHAR, world);
    if (!strcmp(name, "alltoall")) MPI_Alltoall(in, size, MPI_CHAR, out, size, MPI_CHAR, world);
    if (!strcmp(name, "gather")) MPI_Gather(in, size, MPI_CHAR, out, size, MPI_CHAR, 0, world);
    if (!strcmp(name, "scatter")) MPI_Scatter(in, size, MPI_CHAR, out, size, MPI_CHAR, 0, world);
    if (!strcmp(name, "reduce_scatter")) MPI_Reduce_scatter(in, out, counts, MPI_DOUBLE, MPI_SUM, world);
    if (!strcmp(name, "reduce_scatter_block")) MPI_Reduce_scatter_block(in, out, size / 8, MPI_DOUBLE, MPI_SUM, world);
    free(in), free(out), free(counts);
}

int main(int argc, char **argv) {
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (getenv("UCC_TLS")) MPI_Barrier(MPI_COMM_WORLD); /* UCC sets its team up in the first call */
    recording = 1;
    for (int i = 1; i + 1 < argc; i += 2) call(argv[i], atoi(argv[i + 1]), ranks);
    recording = 0;
    MPI_Finalize();
    return 0;
}
