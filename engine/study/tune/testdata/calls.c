/* Makes the collective calls named by its arguments (a name and a size each), and prints "call" before each.
 * When UCC runs them, it prints each receive that they post as "recv SENDER RECEIVER BYTES".
 * Under MPICH, it prints each message that they hand to UCX in the same way. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, recording;

#ifndef MPICH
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
#else
static void *endpoints[64];
static int greeted = -1;

/* The start of ucp_generic_dt_ops_t, by which UCX packs data that is not contiguous. */
struct packer {
    void *(*start)(void *context, const void *buffer, size_t count), *start_unpack;
    size_t (*size)(void *state);
};
static struct { uint64_t id; struct packer packer; void *context; } types[4096];
static int created;

int ucp_dt_create_generic(const struct packer *packer, void *context, uint64_t *id) {
    int (*real)(const void *, void *, uint64_t *) = dlsym(dlopen("libucp.so.0", RTLD_LAZY), "ucp_dt_create_generic");
    const int status = real(packer, context, id), i = created++ % 4096;
    types[i].id = *id, types[i].packer = *packer, types[i].context = context;
    return status;
}

/* Returns the size of a send. If bit 3 of its parameters' mask is set, its type is 24 bytes in. */
static size_t bytes_of(const void *buffer, size_t count, const void *param) {
    for (int n = created - 1; n >= 0 && *(const uint32_t *)param & 8; n--) {
        const int i = n % 4096;
        if (types[i].id == ((const uint64_t *)param)[3]) return types[i].packer.size(types[i].packer.start(types[i].context, buffer, count));
    }
    return count;
}

/* Stands in front of the function by which MPICH sends through UCX. */
void *ucp_tag_send_nbx(void *endpoint, const void *buffer, size_t count, uint64_t tag, const void *param) {
    void *(*real)(void *, const void *, size_t, uint64_t, const void *) = dlsym(dlopen("libucp.so.0", RTLD_LAZY), "ucp_tag_send_nbx");
    if (greeted >= 0) endpoints[greeted] = endpoint;
    for (int peer = 0; recording && peer < 64; peer++) {
        if (endpoints[peer] != endpoint) continue;
        printf("recv %d %d %zu\n", rank, peer, bytes_of(buffer, count, param));
        fflush(stdout);
    }
    return real(endpoint, buffer, count, tag, param);
}

/* A send names only an endpoint, so each rank first learns which one leads to each peer. */
static void greet(int ranks) {
    for (int i = 1; i < ranks; i++) {
        greeted = (rank + i) % ranks;
        MPI_Sendrecv(NULL, 0, MPI_CHAR, greeted, 0, NULL, 0, MPI_CHAR, (rank - i + ranks) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    greeted = -1;
}
#endif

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
#ifdef MPICH
    greet(ranks);
#endif
    recording = 1;
    for (int i = 1; i + 1 < argc; i += 2) {
        printf("call\n");
        fflush(stdout);
        call(argv[i], atoi(argv[i + 1]), ranks);
    }
    recording = 0;
    MPI_Finalize();
    return 0;
}
