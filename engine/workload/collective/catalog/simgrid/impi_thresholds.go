package simgrid

// impiThresholds are those that SimGrid measured for Intel MPI 4.1.3 on the Stampede cluster.
const impiThresholds thresholds = `
allreduce 1 2 ompi_ring_segmented 6 rdb 85 ompi_ring_segmented 192 rdb 853 ompi_ring_segmented 1279 rdb 16684 ompi_ring_segmented 34279 redbcast 1681224 ompi_ring_segmented
allreduce 1 4 ompi_ring_segmented 16 rdb 47 ompi_ring_segmented 2062 rdb 16699 ompi_ring_segmented 70732 redbcast 1300705 ompi_ring_segmented
allreduce 1 8 rdb 118 mvapich2_two_level 146 rdb 16760 mvapich2_two_level 36364 ompi_ring_segmented 315710 redbcast 3220366 ompi_ring_segmented
allreduce 1 16 rdb 934 mvapich2_two_level 1160 rdb 15505 rab1 52730 ompi_ring_segmented 563680 redbcast
allreduce 1 any mvapich2_two_level 11 rdb 182 mvapich2_two_level 1450 rdb 11146 mvapich2_two_level 93784 rab1 817658 redbcast
allreduce 2 4 ompi_ring_segmented 2084 rdb 15216 ompi_ring_segmented 99715 redbcast 168666 rab1 363889 ompi_ring_segmented
allreduce 2 8 rdb 14978 rab1 66879 ompi_ring_segmented 179296 redbcast 304801 ompi_ring_segmented 704509 rab1
allreduce 2 16 rdb 16405 rab1 81784 ompi_ring_segmented 807546 rab1 1259854 redbcast
allreduce 2 32 rdb 8913 rab1 103578 ompi_ring_segmented 615876 rab1
allreduce 2 64 rdb 1000 rab1 2249 rdb 6029 rab1 325357 ompi_ring_segmented 2556670 redbcast
allreduce 2 128 rdb 664 rab1 754706 mvapich2_two_level 1663862 rab1 3269097 ompi_ring_segmented
allreduce 2 any rdb 789 rab1 2247589 ompi_ring_segmented
allreduce 4 4 rdb 5738 rab1 197433 ompi_ring_segmented 593742 rab1
allreduce 4 8 rdb 5655 rab1 75166 ompi_ring_segmented 177639 redbcast 988014 rab1 1643869 ompi_ring_segmented 2494859 rab1
allreduce 4 16 rdb 587 rab1 3941 rdb 9003 rab1 101469 ompi_ring_segmented 355768 redbcast 3341814 ompi_ring_segmented
allreduce 4 32 rdb 795 rab1 146567 ompi_ring_segmented 732118 redbcast
allreduce 4 64 rdb 528 rab1 221277 ompi_ring_segmented 1440737 redbcast
allreduce 4 128 rdb 481 rab1 593833 ompi_ring_segmented
allreduce 4 256 rdb 584 rab1
allreduce 4 any rdb 604 rab1 2997006 ompi_ring_segmented
allreduce 8 8 rdb 2560 mvapich2_two_level 114230 ompi_ring_segmented 288510 rab1 664038 mvapich2_two_level
allreduce 8 16 rdb 497 rab1 54201 ompi_ring_segmented 356217 redbcast 3413609 ompi_ring_segmented
allreduce 8 32 rdb 377 rab1 109745 ompi_ring_segmented 716514 redbcast 3976768 ompi_ring_segmented
allreduce 8 64 rdb 109 smp_binomial 649 rab1 266080 ompi_ring_segmented 2541403 redbcast
allreduce 8 128 rdb 7 smp_binomial 751 rab1 408808 ompi_ring_segmented
allreduce 8 256 smp_binomial 828 rab1 909676 ompi_ring_segmented
allreduce 8 512 smp_binomial 847 rab1 1007066 mvapich2_two_level 1068775 rab1 2803389 ompi_ring_segmented
allreduce 8 any smp_binomial 1974 rab1 4007876 ompi_ring_segmented
allreduce 16 16 rdb 409 mvapich2_two_level 3071 rab1 11299 mvapich2_two_level 21746 rab1 55629 mvapich2_two_level 86065 rab1 153867 mvapich2_two_level 590560 rab1 1448760 ompi_ring_segmented
allreduce 16 32 rdb 6 smp_binomial 24 rdb 86 smp_binomial 875 rab1 74528 ompi_ring_segmented
allreduce 16 64 smp_binomial 1018 mvapich2_two_level 1217 smp_binomial 2370 rab1 160654 ompi_ring_segmented 1885487 redbcast
allreduce 16 128 smp_binomial 2291 rab1 434465 ompi_ring_segmented
allreduce 16 256 smp_binomial 2189 rab1 713154 ompi_ring_segmented
allreduce 16 512 smp_binomial 2140 rab1 1235056 ompi_ring_segmented
allreduce 16 any smp_binomial 2153 rab1 2629855 ompi_ring_segmented
bcast 1 2 NTSL 1 mvapich2 402 NTSL 682 SMP_binomial 1433 mvapich2 5734 binomial_tree 21845 SMP_linear 95963 NTSL 409897 binomial_tree
bcast 1 4 mvapich2
bcast 1 8 SMP_linear 3 mvapich2 4 SMP_linear 25 binomial_tree 256 SMP_linear 682 binomial_tree 1264 SMP_linear 2234 NTSL 6655 binomial_tree 16336 mvapich2 3998434 SMP_linear
bcast 1 any mvapich2
bcast 2 4 SMP_binomial 806 mvapich2 18093 SMP_linear 51366 SMP_binomial 182526 binomial_tree 618390 mvapich2
bcast 2 8 binomial_tree 24 SMP_binomial 74 binomial_tree 18137 mvapich2 614661 binomial_tree 1284626 NTSL
bcast 2 16 binomial_tree 1 mvapich2 158 binomial_tree 16955 mvapich2
bcast 2 32 mvapich2 242 binomial_tree 10345 mvapich2
bcast 2 any binomial_tree 1 mvapich2 737 binomial_tree 5340 mvapich2
bcast 4 8 SMP_binomial 256 binomial_tree 17181 mvapich2
bcast 4 any mvapich2
bcast 8 16 binomial_tree 3 mvapich2 318 binomial_tree 1505 mvapich2
bcast 8 32 mvapich2 422 binomial_tree 851 mvapich2
bcast 8 64 mvapich2 468 binomial_tree 699 mvapich2
bcast 8 any mvapich2
bcast 16 8 SMP_binomial 256 binomial_tree 17181 mvapich2
bcast 16 any mvapich2
reduce 1 any mvapich2
reduce 2 any mvapich2
reduce 4 any mvapich2
reduce 8 any mvapich2
reduce 16 any mvapich2
allgather 1 4 GB 1 rdb 384 GB 1533 rdb 3296 GB 10763 ring 31816 GB 193343 ring 405857 GB 597626 ring 1844323 GB
allgather 1 8 GB 12 rdb 46 GB 205 bruck 3422 GB 4200 rdb 8748 ring 24080 GB 33244 rdb 371159 ring
allgather 1 16 GB 3 rdb 53 GB 100 rdb 170 GB 6077 rdb 127644 GB 143741 ring
allgather 1 any rdb 184 GB 320 rdb 759 GB 1219 rdb 2633 GB 8259 rdb 123678 GB 160801 rdb 284341 GB
allgather 2 8 rdb 490 bruck 558 rdb 2319 ring 46227 rdb 2215101 ring
allgather 2 16 rdb 1005 bruck 1042 rdb 2059 ring
allgather 2 any rdb 2454 ring
allgather 4 8 rdb 2861 ring
allgather 4 any rdb 605 ring
allgather 8 16 rdb 66 GB 213 rdb 514 ring
allgather 8 32 rdb 91 GB 213 rdb 514 ring
allgather 8 64 rdb 71 GB 213 rdb 514 ring
allgather 8 128 rdb 305 ring
allgather 8 any rdb 213 ring
allgather 16 8 rdb 2861 ring
allgather 16 any rdb 605 ring
allgatherv 1 2 ring 259668 GB 635750 ring
allgatherv 1 4 mpich_rdb 1 GB 5 mpich_rdb 46 ompi_bruck 2590 ring 1177259 GB 2767234 ring
allgatherv 1 8 ompi_bruck 99 mpich_rdb 143 ompi_bruck 4646 ring 63522 GB 2187806 ring
allgatherv 1 any mpich_rdb 1 GB 5 mpich_rdb 46 ompi_bruck 2590 ring 1177259 GB 2767234 ring
allgatherv 2 4 mpich_rdb 3147 ompi_bruck 5622 ring
allgatherv 2 8 mpich_rdb 975 ompi_bruck 4158 ring
allgatherv 2 16 mpich_rdb 2146 ring
allgatherv 2 32 mpich_rdb 81 ompi_bruck 414 mpich_rdb 1190 ring
allgatherv 2 any ompi_bruck 1 mpich_rdb 3 ompi_bruck 783 GB 1782 ring
allgatherv 4 8 mpich_rdb 2554 ring
allgatherv 4 16 mpich_rdb 272 ompi_bruck 657 mpich_rdb 2078 ring
allgatherv 4 32 mpich_rdb 1081 ring
allgatherv 4 64 mpich_rdb 547 ring
allgatherv 4 any mpich_rdb 19 ompi_bruck 239 mpich_rdb 327 GB 821 ring
allgatherv 8 16 mpich_rdb 55 ompi_bruck 514 ring
allgatherv 8 32 mpich_rdb 53 GB 167 ompi_bruck 514 ring
allgatherv 8 64 mpich_rdb 13 GB 319 ring
allgatherv 8 128 mpich_rdb 2 ompi_bruck 11 mpich_rdb 48 ompi_bruck 201 mpich_rdb 304 GB 1048 ring
allgatherv 8 any mpich_rdb 5 GB 115 mpich_rdb 129 GB 451 ring
allgatherv 16 8 mpich_rdb 2554 ring
allgatherv 16 16 mpich_rdb 272 ompi_bruck 657 mpich_rdb 2078 ring
allgatherv 16 32 mpich_rdb 1081 ring
allgatherv 16 64 mpich_rdb 547 ring
allgatherv 16 any mpich_rdb 19 ompi_bruck 239 mpich_rdb 327 GB 821 ring
alltoall 1 2 pair
alltoall 1 8 mvapich2_scatter_dest
alltoall 1 16 mvapich2_scatter_dest 84645 pair 167570 mvapich2 413152 mvapich2_scatter_dest
alltoall 1 32 bruck 61 mvapich2_scatter_dest 164 bruck 696 mvapich2_scatter_dest 143254 pair 387024 mvapich2_scatter_dest
alltoall 1 64 bruck 523 mvapich2_scatter_dest 146088 mvapich2 488989 mvapich2_scatter_dest
alltoall 1 any bruck 270 mvapich2 628 mvapich2_scatter_dest
alltoall 2 4 mvapich2_scatter_dest 1 pair 75 mvapich2_scatter_dest
alltoall 2 8 bruck 709 mvapich2_scatter_dest
alltoall 2 16 mvapich2_scatter_dest 40048 pair 155927 mvapich2
alltoall 2 32 bruck 105 mvapich2_scatter_dest 130 bruck 1030 mvapich2_scatter_dest 131072 pair 271838 mvapich2_scatter_dest
alltoall 2 any bruck 521 mvapich2 2032 mvapich2_scatter_dest 2412 mvapich2 4112 mvapich2_scatter_dest 61620 pair 427408 mvapich2
alltoall 4 8 bruck 512 mvapich2_scatter_dest
alltoall 4 64 bruck 7 mvapich2 199 bruck 764 mvapich2 6409 mvapich2_scatter_dest 20026 pair 32768 mvapich2 221643 pair
alltoall 4 any bruck 262 mvapich2 7592 mvapich2_scatter_dest 22871 pair 47538 mvapich2 101559 pair
alltoall 8 16 bruck 973 mvapich2 5126 mvapich2_scatter_dest 16898 mvapich2 65456 mvapich2_scatter_dest
alltoall 8 32 bruck 874 mvapich2 6727 mvapich2_scatter_dest 17912 pair 41513 mvapich2 199604 pair
alltoall 8 64 bruck 5 mvapich2 114 bruck 552 mvapich2 8130 pair 34486 mvapich2 160113 pair
alltoall 8 128 bruck 270 mvapich2 3679 pair 64367 mvapich2 146595 pair
alltoall 8 any bruck 133 mvapich2 4017 pair 32768 mvapich2 76351 pair
alltoall 16 32 bruck 963 mvapich2 1818 mvapich2_scatter_dest 20007 mvapich2 54296 pair 169735 mvapich2_scatter_dest
alltoall 16 64 bruck 17 mvapich2 42 bruck 592 mvapich2 2015 mvapich2_scatter_dest 2753 pair 6496 mvapich2 20402 pair 36246 mvapich2 93229 pair
alltoall 16 128 bruck 18 mvapich2 40 bruck 287 mvapich2 1308 bruck 6842 pair 36986 mvapich2 129081 pair
alltoall 16 256 bruck 135 mvapich2 1538 bruck 3267 pair 4132 mvapich2 31469 pair
alltoall 16 any bruck 66 mvapich2 1637 bruck 2626 mvapich2 4842 pair 33963 mvapich2 72978 pair
alltoallv 1 any ompi_basic_linear
alltoallv 2 any ompi_basic_linear
alltoallv 4 any ompi_basic_linear
alltoallv 8 16 ompi_basic_linear
alltoallv 8 any bruck
alltoallv 16 any ompi_basic_linear
reduce_scatter 1 2 default 5 mpich_pair 522429 default 1375877 mpich_pair 2932736 default
reduce_scatter 1 4 default 4 ompi_basic_recursivehalving 15 mpich_rdb 120 ompi_basic_recursivehalving 651 mpich_rdb 12188 ompi_basic_recursivehalving 33890 mpich_pair 572117 default 1410202 mpich_pair
reduce_scatter 1 8 default 4 ompi_basic_recursivehalving 2263 mpich_rdb 25007 ompi_basic_recursivehalving 34861 mpich_pair 169625 default 2734000 mpich_pair
reduce_scatter 1 16 default 4 ompi_basic_recursivehalving 14228 mpich_rdb 46084 mpich_pair 522139 default
reduce_scatter 1 32 default 4 ompi_basic_recursivehalving 27516 mpich_rdb 61693 mpich_pair 2483469 default
reduce_scatter 1 64 default 4 ompi_basic_recursivehalving 100396 mpich_pair
reduce_scatter 1 any default 4 ompi_basic_recursivehalving 186926 mpich_rdb 278259 mpich_pair 1500100 default
reduce_scatter 2 2 ompi_basic_recursivehalving 6 mpich_pair
reduce_scatter 2 4 default 13 mpich_rdb 59 ompi_basic_recursivehalving 76 mpich_rdb 91488 default 680063 mpich_pair
reduce_scatter 2 8 default 11 ompi_basic_recursivehalving 31 mpich_rdb 69615 mpich_pair 202632 default 1495696 mpich_pair
reduce_scatter 2 16 default 4 ompi_basic_recursivehalving
reduce_scatter 2 32 default 4 ompi_basic_recursivehalving 992 mpich_rdb 71417 mpich_pair
reduce_scatter 2 64 default 4 ompi_basic_recursivehalving 1472 mpich_rdb 196592 mpich_pair
reduce_scatter 2 128 default 4 ompi_basic_recursivehalving 32892 mpich_rdb 381072 mpich_pair
reduce_scatter 2 any default 4 ompi_basic_recursivehalving 33262 mpich_rdb 1571397 default
reduce_scatter 4 4 default 27 mpich_rdb 49 ompi_basic_recursivehalving 187 mpich_rdb 405673 default 594687 mpich_pair
reduce_scatter 4 8 default 24 ompi_basic_recursivehalving 155 mpich_rdb 204501 default
reduce_scatter 4 16 ompi_basic_recursivehalving 63 mpich_rdb 72 ompi_basic_recursivehalving 264 mpich_rdb 168421 mpich_pair
reduce_scatter 4 32 default 4 ompi_basic_recursivehalving 12 default 18 ompi_basic_recursivehalving 419 mpich_rdb 188739 default 1365841 mpich_pair 2430194 default
reduce_scatter 4 64 default 17 ompi_basic_recursivehalving 635 mpich_rdb 202937 default 1389874 mpich_pair
reduce_scatter 4 128 default 16 ompi_basic_recursivehalving 1238 mpich_rdb 280097 default 2605072 mpich_pair
reduce_scatter 4 256 default 16 ompi_basic_recursivehalving 2418 mpich_rdb
reduce_scatter 4 any default 16 ompi_basic_recursivehalving 33182 mpich_rdb 3763779 default
reduce_scatter 8 8 default 5 ompi_basic_recursivehalving 494 mpich_rdb 97739 mpich_pair 522836 default 554174 mpich_pair
reduce_scatter 8 16 default 5 ompi_basic_recursivehalving 62 mpich_rdb 94 ompi_basic_recursivehalving 215 mpich_rdb 185095 default
reduce_scatter 8 32 default 4 ompi_basic_recursivehalving 302 mpich_rdb 250841 default
reduce_scatter 8 64 default 41 ompi_basic_recursivehalving 306 mpich_rdb 332405 default
reduce_scatter 8 128 default 39 ompi_basic_recursivehalving 526 mpich_rdb 487878 default
reduce_scatter 8 256 default 36 ompi_basic_recursivehalving 1382 mpich_rdb 424162 default 632881 mpich_rdb 1127566 default
reduce_scatter 8 512 default 34 ompi_basic_recursivehalving 5884 mpich_rdb
reduce_scatter 8 any default 32 ompi_basic_recursivehalving 25105 mpich_rdb
reduce_scatter 16 4 default 27 mpich_rdb 49 ompi_basic_recursivehalving 187 mpich_rdb 405673 default 594687 mpich_pair
reduce_scatter 16 8 default 24 ompi_basic_recursivehalving 155 mpich_rdb 204501 default
reduce_scatter 16 16 ompi_basic_recursivehalving 63 mpich_rdb 72 ompi_basic_recursivehalving 264 mpich_rdb 168421 mpich_pair
reduce_scatter 16 32 default 4 ompi_basic_recursivehalving 12 default 18 ompi_basic_recursivehalving 419 mpich_rdb 188739 default 1365841 mpich_pair 2430194 default
reduce_scatter 16 64 default 17 ompi_basic_recursivehalving 635 mpich_rdb 202937 default 1389874 mpich_pair
reduce_scatter 16 128 default 16 ompi_basic_recursivehalving 1238 mpich_rdb 280097 default 2605072 mpich_pair
reduce_scatter 16 256 default 16 ompi_basic_recursivehalving 2418 mpich_rdb
reduce_scatter 16 any default 16 ompi_basic_recursivehalving 33182 mpich_rdb 3763779 default
gather 1 8 mvapich2 17561 ompi_binomial 44791 mvapich2
gather 1 16 mvapich2 16932 ompi_binomial 84425 mvapich2 158363 ompi_binomial 702801 mvapich2 1341444 ompi_binomial 2413569 mvapich2
gather 1 any mvapich2 47187 ompi_binomial 349696 mvapich2
gather 2 any mvapich2
gather 4 any mvapich2
gather 8 16 mvapich2
gather 8 32 ompi_binomial 9 mvapich2
gather 8 64 ompi_binomial 784 mvapich2
gather 8 128 mvapich2 160 ompi_binomial 655 mvapich2
gather 8 any mvapich2
gather 16 any mvapich2
scatter 1 2 ompi_binomial 16391 mvapich2
scatter 1 4 mvapich2 16723 ompi_binomial 153541 mvapich2 425631 ompi_binomial 794142 mvapich2 1257027 ompi_binomial
scatter 1 8 mvapich2 2633 ompi_binomial 6144 mvapich2 14043 ompi_binomial 24576 mvapich2 107995 ompi_binomial 1752729 mvapich2
scatter 1 16 mvapich2 2043 ompi_binomial 2252 mvapich2 17749 ompi_binomial 106020 mvapich2 628654 ompi_binomial 3751354 mvapich2
scatter 1 any mvapich2 65907 ompi_binomial 245132 mvapich2 1042439 ompi_binomial
scatter 2 any mvapich2
scatter 4 8 mvapich2
scatter 4 16 mvapich2 140 ompi_binomial 1302 mvapich2
scatter 4 32 mvapich2 159 ompi_binomial 486 mvapich2
scatter 4 64 ompi_binomial 149 mvapich2
scatter 4 any ompi_binomial 139 mvapich2
scatter 8 16 ompi_binomial 2102 mvapich2
scatter 8 32 ompi_binomial 2065 mvapich2
scatter 8 64 ompi_binomial 2069 mvapich2
scatter 8 128 ompi_binomial 796 mvapich2
scatter 8 any ompi_binomial 139 mvapich2
scatter 16 8 mvapich2
scatter 16 16 mvapich2 140 ompi_binomial 1302 mvapich2
scatter 16 32 mvapich2 159 ompi_binomial 486 mvapich2
scatter 16 64 ompi_binomial 149 mvapich2
scatter 16 any ompi_binomial 139 mvapich2
barrier 1 2 ompi_recursivedoubling
barrier 1 4 default
barrier 1 8 ompi_basic_linear
barrier 1 64 ompi_recursivedoubling
barrier 1 any default
barrier 2 4 ompi_basic_linear
barrier 2 8 default
barrier 2 32 ompi_recursivedoubling
barrier 2 128 ompi_basic_linear
barrier 2 any ompi_recursivedoubling
barrier 4 4 ompi_recursivedoubling
barrier 4 8 default
barrier 4 any ompi_recursivedoubling
barrier 8 8 ompi_basic_linear
barrier 8 any ompi_recursivedoubling
barrier 16 4 ompi_recursivedoubling
barrier 16 8 default
barrier 16 any ompi_recursivedoubling
`
