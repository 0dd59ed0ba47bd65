package mpich

// A selection file replaces MPICH's own as a whole, and a call that it does not cover crashes the job.
// So every file also states what MPICH 5.0 chooses by itself, for all 44 collectives.

// builtIn is MPICH's own choice for one collective.
type builtIn struct {
	name         string
	intra, inter choice // for the two kinds of communicator; intra serves both if inter is nil
}

// builtIns lists the collectives, the blocking ones first.
func builtIns() []builtIn {
	blocking, scheduled := family{}, family{"i", "sched_"}
	all := append(blocking.shared(), []builtIn{
		{"allreduce", blocking.halving("8", "recursive_doubling", "reduce_scatter_allgather"), run("inter_reduce_exchange_bcast")},
		{"bcast", blocking.bcast("<="), run("inter_remote_send_local_bcast")},
		{"reduce", blocking.halving("2048", "binomial", "reduce_scatter_gather"), run("inter_local_reduce_remote_send")},
		{"barrier", when(twoLevels, run("intra_smp"), run("intra_k_dissemination", "k=2")), run("inter_bcast")},
		{"alltoall", blocking.alltoall("pairwise_sendrecv_replace", "256", "scattered"), run("inter_pairwise_exchange")},
		{"gather", run("intra_binomial"), when(shortGather, run("inter_local_gather_remote_send"), run("inter_linear"))},
		{"scan", when("is_node_consecutive=yes", run("intra_smp"), run("intra_recursive_doubling")), nil},
	}...)
	all = append(append(all, scheduled.shared()...), []builtIn{
		{"iallreduce", scheduled.halving("2048", "recursive_doubling", "reduce_scatter_allgather"), scheduled.inter("remote_reduce_local_bcast")},
		{"ibcast", when(twoLevels, scheduled.intra("smp"), scheduled.bcast("<")), scheduled.inter("flat")},
		{"ireduce", when(twoLevels, when(commutes, scheduled.intra("smp"), scheduled.intra("binomial")),
			scheduled.halving("2048", "binomial", "reduce_scatter_gather")), scheduled.inter("local_reduce_remote_send")},
		{"ibarrier", scheduled.intra("recursive_doubling"), scheduled.inter("bcast")},
		{"ialltoall", scheduled.alltoall("inplace", "2048", "permuted_sendrecv"), scheduled.inter("pairwise_exchange")},
		{"igather", scheduled.intra("binomial"), when(shortGather, scheduled.inter("short"), scheduled.inter("long"))},
		{"iscan", when(twoLevels, scheduled.intra("smp"), scheduled.intra("recursive_doubling")), nil},
	}...)
	for _, name := range []string{"alltoallv", "alltoallw"} {
		all = append(all,
			builtIn{name, when(inPlace, run("intra_pairwise_sendrecv_replace"), run("intra_scattered")), run("inter_pairwise_exchange")},
			builtIn{"i" + name, when(inPlace, scheduled.intra("inplace"), scheduled.intra("blocked")), scheduled.inter("pairwise_exchange")})
	}
	for _, name := range []string{"allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw"} {
		all = append(all, builtIn{"neighbor_" + name, run("allcomm_nb"), nil}, builtIn{"ineighbor_" + name, run("allcomm_sched_linear"), nil})
	}
	return all
}

// The conditions that are tested in several places.
const (
	twoLevels   = "comm_hierarchy=parent"
	commutes    = "is_commutative=yes"
	builtInOp   = "is_op_built_in=yes"
	inPlace     = "is_sendbuf_inplace=yes"
	evenBlocks  = "is_block_regular=yes"
	fewElements = "count<pow2" // fewer than the largest power of two of ranks
	powerOfTwo  = "comm_size=pow2"
	fewRanks    = "comm_size<=7" // MPICH takes "<8" for "<=8" once a test of the call has come before it
	shortGather = "total_msg_size<2048"
)

// family is the blocking collectives or the non-blocking ones, by what their names and their algorithms' names start with.
type family struct{ collective, algorithm string }

func (f family) intra(name string) choice { return run("intra_" + f.algorithm + name) }
func (f family) inter(name string) choice { return run("inter_" + f.algorithm + name) }

// shared returns the collectives for which both families choose alike.
func (f family) shared() []builtIn {
	allgather := when(powerOfTwo,
		when("total_msg_size<524288", f.intra("recursive_doubling"), f.intra("ring")),
		when("total_msg_size<81920", f.intra("brucks"), f.intra("ring")))
	commuting := when("total_msg_size<524288", f.intra("recursive_halving"), f.intra("pairwise"))
	inOrder := when(powerOfTwo, f.intra("noncommutative"), f.intra("recursive_doubling"))
	remote := f.inter("remote_reduce_local_scatter")
	if f.collective != "" {
		remote = f.inter("remote_reduce_local_scatterv")
	}
	linear := run("allcomm_" + f.algorithm + "linear")
	return []builtIn{
		{f.collective + "allgather", allgather, f.inter("local_gather_remote_bcast")},
		{f.collective + "allgatherv", allgather, f.inter("remote_gather_local_bcast")},
		{f.collective + "reduce_scatter", when(commutes, commuting, when(evenBlocks, inOrder, f.intra("recursive_doubling"))), remote},
		{f.collective + "reduce_scatter_block", when(commutes, commuting, inOrder), remote},
		{f.collective + "scatter", f.intra("binomial"), when(shortGather, f.inter("remote_send_local_scatter"), f.inter("linear"))},
		{f.collective + "gatherv", linear, nil},
		{f.collective + "scatterv", linear, nil},
		{f.collective + "exscan", f.intra("recursive_doubling"), nil},
	}
}

// halving is the rule of a reduction: the long algorithm splits the vector, which needs enough elements and one of MPI's own operations.
func (f family) halving(shortSize, short, long string) choice {
	whole := f.intra(short)
	return when("avg_msg_size<="+shortSize, whole, when(builtInOp, when(fewElements, whole, f.intra(long)), whole))
}

func (f family) bcast(below string) choice {
	binomial, ring, short := f.intra("binomial"), f.intra("scatter_ring_allgather"), "avg_msg_size"+below+"12288"
	doubling := when("avg_msg_size"+below+"524288", f.intra("scatter_recursive_doubling_allgather"), ring)
	return when(fewRanks, binomial, when(powerOfTwo, when(short, binomial, doubling), when(short, binomial, ring)))
}

func (f family) alltoall(withoutBuffer, shortSize, middling string) choice {
	longer := when("avg_msg_size<=32768", f.intra(middling), f.intra("pairwise"))
	return when(inPlace, f.intra(withoutBuffer), when("comm_size<=8", longer, when("avg_msg_size<="+shortSize, f.intra("brucks"), longer)))
}
