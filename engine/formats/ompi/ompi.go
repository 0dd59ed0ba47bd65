// Package ompi writes rules for Open MPI's coll_tuned component, in its classic format and as JSON.
// Open MPI ignores a malformed file without a word, so this package also states what it can be told.
package ompi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/units"
)

// Collective is one that a rule can name, as Open MPI 5.0 numbers it.
type Collective struct {
	Name       string
	ID         int
	Algorithms []string // from id 1
	perRank    bool     // Open MPI compares the block times the number of ranks
}

// Lookup finds a collective by name.
func Lookup(name string) (Collective, bool) {
	all := []Collective{
		{"allgather", 0, strings.Fields("linear bruck recursive_doubling ring neighbor two_proc sparbit"), true},
		{"allreduce", 2, strings.Fields("basic_linear nonoverlapping recursive_doubling ring segmented_ring rabenseifner"), false},
		{"alltoall", 3, strings.Fields("linear pairwise modified_bruck linear_sync two_proc"), true},
		{"barrier", 6, strings.Fields("linear double_ring recursive_doubling bruck two_proc tree"), false},
		{"bcast", 7, strings.Fields("basic_linear chain pipeline split_binary_tree binary_tree binomial knomial scatter_allgather scatter_allgather_ring"), false},
		{"gather", 9, strings.Fields("basic_linear binomial linear_sync"), true},
		{"reduce", 11, strings.Fields("linear chain pipeline binary binomial in-order_binary rabenseifner"), false},
		{"reduce_scatter", 12, strings.Fields("non-overlapping recursive_halving ring butterfly"), true},
		{"scatter", 15, strings.Fields("basic_linear binomial linear_nb"), true},
	}
	at := slices.IndexFunc(all, func(c Collective) bool { return c.Name == name })
	if at < 0 {
		return Collective{}, false
	}
	return all[at], true
}

// MaxFanOut is the most chains that a rule can ask for.
const MaxFanOut = 32

// SharedRadix is the algorithm whose radix is not a column of the file, but one parameter for the whole job.
const SharedRadix = "knomial"

// Rule is the choice for one collective from a size up to that of its next rule.
type Rule struct {
	Collective string
	From       units.Bytes // the vector for bcast, reduce and allreduce; otherwise one rank's block
	Algorithm  string
	Radix      int // of a k-nomial tree, or the number of chains
	Segment    units.Bytes
}

// Tuning is the rules for communicators of one size.
type Tuning struct {
	Ranks int
	Rules []Rule // each collective's together, ascending from size 0
}

// group is the rules of one collective, as both formats state them.
type group struct {
	Collective
	rows []row
}

type row struct {
	from, segment     units.Bytes
	algorithm, fanOut int
	name              string
}

func (t Tuning) groups() (groups []group, err error) {
	for i, rule := range t.Rules {
		if i == 0 || rule.Collective != t.Rules[i-1].Collective {
			c, known := Lookup(rule.Collective)
			if !known || t.Ranks < 2 || rule.From != 0 {
				return nil, fmt.Errorf("no rules for Open MPI can be written for %s on %d ranks from %v", rule.Collective, t.Ranks, rule.From)
			}
			groups = append(groups, group{Collective: c})
		}
		g := &groups[len(groups)-1]
		r := row{from: rule.From, segment: rule.Segment, algorithm: slices.Index(g.Algorithms, rule.Algorithm) + 1, fanOut: rule.Radix, name: rule.Algorithm}
		switch {
		case r.algorithm == 0:
			return nil, fmt.Errorf("there is no %s algorithm %q in Open MPI", g.Name, rule.Algorithm)
		case rule.Algorithm == SharedRadix:
			r.fanOut = 0
		case g.Name == "allgather" && rule.Algorithm == "bruck":
			r.fanOut = 2 // 6.0 takes it as the radix, and earlier releases ignore it
		}
		if g.perRank {
			r.from *= units.Bytes(t.Ranks)
		}
		g.rows = append(g.rows, r)
	}
	return groups, nil
}

// Needs returns the first release that has all the algorithms of the rules, and the newest of them. No release before 2.0 was looked at.
func (t Tuning) Needs() (release, algorithm string) {
	since := map[string]string{
		"allreduce rabenseifner": "4.0", "reduce rabenseifner": "4.0", "reduce_scatter butterfly": "4.0",
		"bcast knomial": "4.0", "bcast scatter_allgather": "4.0", "bcast scatter_allgather_ring": "4.0",
		"scatter linear_nb": "4.1", "allgather sparbit": "5.0",
	}
	release = "2.0"
	for _, rule := range t.Rules {
		if name := rule.Collective + " " + rule.Algorithm; since[name] > release {
			release, algorithm = since[name], name
		}
	}
	return release, algorithm
}

// Parameter is one of Open MPI's MCA parameters.
type Parameter struct{ Name, Value string }

// Parameters returns what a job must be given for the rules in a file to take effect.
func (t Tuning) Parameters(file string) ([]Parameter, error) {
	parameters := []Parameter{
		{"coll_tuned_use_dynamic_rules", "1"},
		{"coll_tuned_dynamic_rules_filename", file},
		// Above han, which would take jobs of several nodes, and below the component that stages GPU buffers.
		{"coll_tuned_priority", "45"},
	}
	radix := 0
	for _, rule := range t.Rules {
		if rule.Algorithm != SharedRadix || rule.Radix == radix {
			continue
		}
		if radix != 0 {
			return nil, fmt.Errorf("the k-nomial bcast of Open MPI has one radix for all sizes, not %d and %d", radix, rule.Radix)
		}
		radix = rule.Radix
		parameters = append(parameters, Parameter{"coll_tuned_bcast_algorithm_knomial_radix", fmt.Sprint(radix)})
	}
	return parameters, nil
}
