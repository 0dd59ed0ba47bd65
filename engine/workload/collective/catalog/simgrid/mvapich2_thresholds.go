package simgrid

// mvapich2Thresholds are those of MVAPICH2 1.9 for the Stampede cluster, as SimGrid applies them.
const mvapich2Thresholds thresholds = `
allreduce 1 16 rdb/default 1025 mvapich2_rs
allreduce 1 512 rdb/default 16385 mvapich2_rs
allreduce 1 1024 rdb/default 8193 mvapich2_rs/default 65537 mvapich2_rs
allreduce 1 any rdb/default 65 mvapich2_rs/default 513 rdb/default 4097 mvapich2_rs
bcast 1 16 mpich/mpich 8193 binomial_tree/mpich 16385 mpich/mpich 65537 scatter_LR_allgather/mpich 262145 scatter_rdb_allgather/mpich 524289 scatter_LR_allgather/mpich
bcast 1 64 mpich/mpich
bcast 1 128 mpich/mpich 524289 scatter_LR_allgather
bcast 1 256 mpich/mpich 131073 scatter_LR_allgather/mpich 262145 mpich/mpich 524289 scatter_LR_allgather/mpich
bcast 1 512 mpich/mpich 262145 scatter_LR_allgather/mpich
bcast 1 any mpich/mpich 524289 scatter_LR_allgather/mpich
reduce 1 16 mvapich2_knomial/ompi_basic_linear 65537 mvapich2_knomial/binomial 262145 binomial 1048577 scatter_gather
reduce 1 32 mvapich2_knomial/ompi_basic_linear 8193 mvapich2_knomial/mvapich2_knomial 16385 mvapich2_knomial/ompi_basic_linear 32769 binomial/ompi_basic_linear 65537 mvapich2_knomial 262145 binomial 1048577 scatter_gather
reduce 1 64 mvapich2_knomial/ompi_basic_linear 8193 mvapich2_knomial/mvapich2_knomial 16385 binomial/ompi_basic_linear 65537 mvapich2_knomial/mvapich2_knomial 262145 scatter_gather
reduce 1 128 mvapich2_knomial/ompi_basic_linear 8193 mvapich2_knomial 16385 binomial/ompi_basic_linear 65537 mvapich2_knomial 262145 binomial/binomial 1048577 scatter_gather
reduce 1 256 mvapich2_knomial/ompi_basic_linear 8193 mvapich2_knomial/mvapich2_knomial 16385 binomial/ompi_basic_linear 32769 binomial 65537 binomial/mvapich2_knomial 262145 binomial/binomial 1048577 scatter_gather
reduce 1 512 mvapich2_knomial/ompi_basic_linear 8193 mvapich2_knomial 16385 binomial/ompi_basic_linear 65537 binomial/mvapich2_knomial 262145 binomial/binomial 1048577 scatter_gather
reduce 1 1024 mvapich2_knomial/ompi_basic_linear 8193 mvapich2_knomial 16385 binomial/ompi_basic_linear 65537 binomial/mvapich2_knomial 262145 binomial/binomial
reduce 1 any mvapich2_knomial/ompi_basic_linear 2049 mvapich2_knomial 4097 binomial/ompi_basic_linear 16385 binomial/mvapich2_knomial 65537 binomial/binomial 131073 binomial/ompi_basic_linear
allgather 1 2 ring
allgather 1 4 rdb 262145 ring
allgather 1 16 rdb 131073 ring
allgather 1 32 rdb 65537 ring
allgather 1 any rdb 32769 ring
allgather 2 4 rdb 524289 ring
allgather 2 8 rdb 32769 mvapich2_smp
allgather 2 16 rdb 16385 mvapich2_smp
allgather 2 any mvapich2_smp
allgather 16 any rdb 1025 ring
allgatherv 1 32 mpich_rdb 513 mpich_ring
allgatherv 1 any mpich_rdb 257 mpich_ring
alltoall 1 2 pair
alltoall 1 4 mvapich2_scatter_dest 262145 pair
alltoall 1 8 rdb 9 mvapich2_scatter_dest
alltoall 1 16 rdb 65 bruck 513 mvapich2_scatter_dest
alltoall 1 32 rdb 33 bruck 2049 mvapich2_scatter_dest
alltoall 1 any rdb 9 bruck 1025 mvapich2_scatter_dest
alltoallv 1 any ring
reduce_scatter 1 16 default 65 ompi_basic_recursivehalving 65537 mpich_pair
reduce_scatter 1 32 default 65 ompi_basic_recursivehalving 131073 mpich_pair
reduce_scatter 1 64 default 1025 ompi_basic_recursivehalving 262145 mpich_pair
reduce_scatter 1 256 default 129 ompi_basic_recursivehalving
reduce_scatter 1 any default 257 ompi_basic_recursivehalving
gather 1 16 ompi_basic_linear 524289 mpich
gather 1 32 ompi_basic_linear 16385 mpich 131073 mvapich2_two_level
gather 1 64 mvapich2_two_level 257 ompi_basic_linear 16385 mvapich2_two_level
gather 1 any mvapich2_two_level 513 ompi_basic_linear 16385 mvapich2_two_level
scatter 1 2 ompi_binomial
scatter 1 32 ompi_basic_linear
scatter 1 any ompi_binomial 33 ompi_basic_linear
scatter 2 4 ompi_binomial 4097 ompi_basic_linear
scatter 2 8 ompi_basic_linear/ompi_binomial 513 ompi_basic_linear
scatter 2 32 ompi_basic_linear/ompi_binomial 2049 ompi_basic_linear
scatter 2 64 ompi_basic_linear/ompi_binomial 8193 ompi_basic_linear
scatter 2 any ompi_binomial 17 ompi_binomial/ompi_basic_linear 129 ompi_basic_linear/ompi_basic_linear 16385 ompi_basic_linear
scatter 16 16 ompi_binomial 257 ompi_basic_linear
scatter 16 32 ompi_binomial 513 ompi_basic_linear
scatter 16 64 ompi_basic_linear/ompi_basic_linear 1025 ompi_basic_linear
scatter 16 256 ompi_basic_linear/ompi_basic_linear 2049 ompi_basic_linear
scatter 16 512 ompi_basic_linear/ompi_binomial 4097 ompi_basic_linear
scatter 16 1024 ompi_binomial 33 ompi_basic_linear/ompi_binomial 4097 ompi_basic_linear
scatter 16 any ompi_binomial/ompi_binomial 129 ompi_basic_linear/ompi_binomial 1025 ompi_basic_linear/ompi_basic_linear 16385 ompi_basic_linear 65537 ompi_basic_linear/ompi_basic_linear
barrier 1 any mvapich2_pair
`
