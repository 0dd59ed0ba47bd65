// Package mpich writes the JSON file by which MPICH selects its collective algorithms, and states what that file can name.
package mpich

import (
	"slices"

	"github.com/toruscope/toruscope/engine/units"
)

// Algorithm is one that a rule can name.
type Algorithm struct {
	Name               string // in the catalogue
	HasRadix, Segments bool   // it takes a radix, and a segment size

	function   string   // MPICH's name, if that differs
	parameters []string // all its others, since MPICH leaves those that a file omits undefined
	needs      []string // conditions without which it would crash, or give a wrong result
	since      string   // the first release that reads it as written, if later than firstRelease
}

// firstRelease is the first whose built-in choices a file can state: 4.0 has no k_dissemination.
const firstRelease = "4.1"

// Algorithms returns those of a collective. Gather and scatter have only one, and so nothing to tune.
func Algorithms(collective string) []Algorithm {
	const (
		together     = "is_non_blocking=1"
		postedFirst  = "recv_pre_posted=1"
		roundByRound = "single_phase_recv=1"
		kary         = "tree_type=kary"
	)
	type list = []string
	smp, halves := Algorithm{Name: "smp", needs: list{twoLevels}}, list{builtInOp, fewElements}
	reducingSMP := Algorithm{Name: "smp", needs: list{twoLevels, commutes}}
	recexch := Algorithm{Name: "recexch", HasRadix: true, parameters: list{roundByRound}}
	brucks, kBrucks := Algorithm{Name: "brucks"}, Algorithm{Name: "k_brucks", HasRadix: true}
	return map[string][]Algorithm{
		"allreduce": {
			{Name: "recursive_doubling"}, recexch, {Name: "recursive_multiplying", HasRadix: true, needs: list{commutes}, since: "4.3"},
			{Name: "reduce_scatter_allgather", needs: halves}, {Name: "ring", needs: list{commutes}}, reducingSMP,
		},
		"bcast": {
			{Name: "binomial"},
			{Name: "tree", HasRadix: true, parameters: list{kary, together}, since: "4.2"},
			{Name: "tree_knomial_2", HasRadix: true, function: "tree", parameters: list{"tree_type=knomial_2", together}, since: "4.3"},
			{Name: "pipelined_tree", HasRadix: true, Segments: true, parameters: list{kary, together, postedFirst}, since: "4.2"},
			{Name: "pipelined_chain", Segments: true, function: "pipelined_tree", parameters: list{"k=1", kary, together, postedFirst}, since: "4.2"},
			{Name: "scatter_recursive_doubling_allgather"}, {Name: "scatter_ring_allgather"}, smp,
		},
		"reduce":    {{Name: "binomial"}, {Name: "reduce_scatter_gather", needs: halves}, reducingSMP},
		"allgather": {brucks, kBrucks, {Name: "recursive_doubling"}, {Name: "ring"}},
		"alltoall":  {brucks, kBrucks, {Name: "pairwise"}, {Name: "scattered"}},
		"reduce_scatter": {
			{Name: "recursive_halving", needs: list{commutes}}, {Name: "pairwise", needs: list{commutes}},
			{Name: "recursive_doubling"}, {Name: "noncommutative", needs: list{evenBlocks}},
		},
		"barrier": {{Name: "k_dissemination", HasRadix: true}, recexch, smp},
	}[collective]
}

// Rule is the choice for one collective from a size up to that of its next rule.
type Rule struct {
	Collective string
	From       units.Bytes // the vector for bcast, reduce and allreduce; otherwise one rank's block
	Algorithm  string
	Radix      int
	Segment    units.Bytes
}

func (r Rule) algorithm() (Algorithm, bool) {
	all := Algorithms(r.Collective)
	if i := slices.IndexFunc(all, func(a Algorithm) bool { return a.Name == r.Algorithm }); i >= 0 {
		return all[i], true
	}
	return Algorithm{}, false
}

// Tuning is the rules for communicators of one size.
type Tuning struct {
	Ranks int
	Rules []Rule // each collective's together, ascending from size 0
}

// Needs returns the first release that reads all the rules, and the algorithm that needs it, if one does.
func (t Tuning) Needs() (release, algorithm string) {
	release = firstRelease
	for _, rule := range t.Rules {
		if a, _ := rule.algorithm(); a.since > release {
			release, algorithm = a.since, rule.Collective+" "+a.Name
		}
	}
	return release, algorithm
}
