// Package ucc writes the settings that make UCC's TL/UCP use chosen algorithms and radices.
// UCC accepts bad settings without a word, so this package also states what it can be told.
package ucc

import (
	"slices"
	"strconv"

	"github.com/toruscope/toruscope/engine/units"
)

// Algorithm is one that the settings can ask for.
type Algorithm struct {
	Collective, Name string
	RadixVariable    string // less its prefix; empty if there is no radix
	// Ranged says that the radix may vary with size. A range given to any other variable hangs the job.
	Ranged   bool
	MaxRadix int // 0: no limit
	since    int // the first release 1.x in which the settings can name it and its radix
}

// Algorithms returns the algorithms of a collective.
func Algorithms(collective string) []Algorithm {
	all := []Algorithm{
		{"allgather", "knomial", "ALLGATHER_KN_RADIX", true, 0, 4},
		{"allgather", "bruck", "", false, 0, 4},
		{"allgather", "sparbit", "", false, 0, 4},
		{"allgather", "neighbor", "", false, 0, 3},
		{"allgather", "ring", "", false, 0, 2},
		{"allgather", "linear", "", false, 0, 5},
		{"allreduce", "knomial", "ALLREDUCE_KN_RADIX", true, 9, 2},
		{"allreduce", "sra_knomial", "ALLREDUCE_SRA_KN_RADIX", true, 0, 2},
		{"allreduce", "dbt", "", false, 0, 4},
		{"allreduce", "ring", "", false, 0, 8},
		{"alltoall", "bruck", "", false, 0, 2},
		{"alltoall", "pairwise", "", false, 0, 2},
		{"barrier", "knomial", "BARRIER_KN_RADIX", false, 0, 2},
		{"bcast", "knomial", "BCAST_KN_RADIX", false, 0, 2},
		{"bcast", "sag_knomial", "BCAST_SAG_KN_RADIX", true, 0, 3},
		{"bcast", "dbt", "", false, 0, 3},
		{"gather", "knomial", "GATHER_KN_RADIX", false, 0, 2},
		{"reduce", "knomial", "REDUCE_KN_RADIX", false, 0, 4},
		{"reduce", "srg", "REDUCE_SRG_KN_RADIX", true, 0, 4},
		{"reduce", "dbt", "", false, 0, 4},
		{"reduce_scatter", "knomial", "REDUCE_SCATTER_KN_RADIX", false, 0, 4},
		{"reduce_scatter", "ring", "", false, 0, 2},
	}
	return slices.DeleteFunc(all, func(a Algorithm) bool { return a.Collective != collective })
}

// Rule is the choice for one collective from a size up to that of its next rule.
type Rule struct {
	Collective string
	From       units.Bytes // the vector for bcast, reduce and allreduce; otherwise one rank's block
	Algorithm  string
	Radix      int
}

// Tuning is the rules for teams of one size and one type of memory.
type Tuning struct {
	Ranks  int
	Memory string // "host" or "cuda"
	Rules  []Rule // each collective's together, ascending from size 0
}

// Needs returns the first release that reads all the settings, and the algorithm that needs it.
// Before 1.2 there were no sections by team size, and no radices by message size.
func (t Tuning) Needs() (release, algorithm string) {
	minor := 2
	for _, rule := range t.Rules {
		for _, a := range Algorithms(rule.Collective) {
			if a.Name == rule.Algorithm && a.since > minor {
				minor, algorithm = a.since, a.Collective+" "+a.Name
			}
		}
	}
	return "1." + strconv.Itoa(minor), algorithm
}
