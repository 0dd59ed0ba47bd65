package workload

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/matrix"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// maxUnevenBlocks is the limit on the sizes that one call keeps: those of an alltoallv on 4,096 ranks.
const maxUnevenBlocks = 1 << 24

const useUneven = "use allgatherv, alltoallv, gatherv, scatterv or reduce_scatter"

// blockSizes is the rule that gives each block of a call its size.
type blockSizes struct {
	pairs   bool // there is a block for each sender and receiver
	byGroup bool // the rule counts ranks within a group, and so serves all groups alike
	size    func(from, to int) units.Bytes
}

// of lists the blocks of some ranks of the job, or else of all its n ranks. A nil rule, of even blocks, lists none.
func (s *blockSizes) of(members []program.Rank, n int) (sizes []units.Bytes) {
	if s == nil {
		return nil
	}
	rank := func(member int) int {
		if members == nil || s.byGroup {
			return member
		}
		return int(members[member])
	}
	senders := 1
	if s.pairs {
		senders = n
	}
	sizes = make([]units.Bytes, 0, senders*n)
	for from := range senders {
		for to := range n {
			sizes = append(sizes, s.size(rank(from), rank(to)))
		}
	}
	return sizes
}

// sizesKey returns the key that sizes a call's blocks, or "" if all have workload.size. A call's own keys come before the common ones.
func (b *builder) sizesKey(s config.Workload) (string, error) {
	var keys []string
	for i, isSet := range []bool{s.Sizes != nil, s.SizesFile != "", s.Skew > 1} {
		if isSet {
			keys = append(keys, []string{"sizes", "sizes_file", "skew"}[i])
		}
	}
	own := func(name string) bool { return slices.Contains(b.own, name) }
	switch {
	case own("sizes") || own("skew"):
		keys = slices.DeleteFunc(keys, func(name string) bool { return !own(name) })
	case own("size"):
		keys = slices.DeleteFunc(keys, func(name string) bool { return name != "skew" })
	}
	switch takes := collective.TakesSizes(s.Collective); {
	case len(keys) == 0:
		b.read["skew"] = b.read["skew"] || takes && !own("skew") && b.settings.Skew <= 1
		return "", nil
	case !takes && own(keys[0]):
		return "", diag.KeyErrorf("workload."+keys[0], "all blocks of %s have one size", s.Collective).Advise(useUneven)
	case !takes:
		if name, _ := collective.ParseCollective(s.Collective); s.Sequence == "" && collective.TakesSizes(name+"v") {
			b.use(keys[0])
			b.warn(diag.Unreadf("workload."+keys[0], "%s.%s has no part in this %s, whose blocks have one size", b.scope, keys[0], name).Advise(useUneven))
		}
		return "", nil
	case len(keys) > 1:
		return "", diag.KeyErrorf("workload."+keys[1], "%s and %s both give the sizes of the blocks", keys[0], keys[1]).Advise("keep one")
	}
	return keys[0], nil
}

// blockSizes returns the rule for a call that is made in groups of so many ranks, or nil if its blocks are all alike.
func (b *builder) blockSizes(s config.Workload, group int) (*blockSizes, error) {
	key, err := b.sizesKey(s)
	if key == "" {
		return nil, err
	}
	b.useUnlessOwn(key)
	name, _ := collective.ParseCollective(s.Collective)
	rule := &blockSizes{pairs: name == "alltoallv"}
	if rule.pairs && group*b.ranks > maxUnevenBlocks {
		return nil, diag.KeyErrorf("workload."+key, "this alltoallv has %d blocks, above the limit of %d for blocks that differ in size", group*b.ranks, maxUnevenBlocks).
			Advise("use fewer ranks, or smaller groups")
	}
	if key == "skew" {
		b.useUnlessOwn("seed", "size")
		element := units.Bytes(1)
		if name == "reduce_scatter" && s.Size%8 == 0 {
			element = 8
		}
		rule.size = skewed(s, cmp.Or(s.ElementSize, element), rule.pairs)
		return rule, nil
	}
	table := &matrix.Table{Ranks: len(s.Sizes), Sizes: s.Sizes}
	if key == "sizes_file" {
		if table, err = readSizes(b.cfg, b.scope); err != nil {
			return nil, err
		}
	} else if n := len(s.Sizes); rule.pairs && n == b.ranks*b.ranks {
		table.Ranks = b.ranks
	} else if rule.pairs && n == group*group && n != b.ranks {
		table.Ranks = group
	}
	return rule, b.fitTable(rule, table, "workload."+key, group)
}

// fitTable makes a rule of a table, which may be for the job's ranks or for a group's. A short list repeats.
func (b *builder) fitTable(rule *blockSizes, t *matrix.Table, key string, group int) error {
	n := t.Ranks
	switch repeats := key == "workload.sizes" && !t.Square() && group%n == 0; {
	case t.Square() && !rule.pairs:
		return diag.KeyErrorf(key, "a matrix of sizes suits only an alltoallv").Advise("give one row or one column, with a size for each rank")
	case n != b.ranks && n != group && !repeats:
		return diag.KeyErrorf(key, "the sizes are for %s, and the call has %d", words.Count(n, "rank"), group).
			Advise("give a size for each rank, or set workload.ranks = %d", n)
	case n < group:
		b.notef("The list of %s repeats over %d ranks.", words.Count(n, "size"), group)
	}
	rule.byGroup = n != b.ranks
	rule.size = func(_, to int) units.Bytes { return t.Sizes[to%n] }
	if t.Square() {
		rule.size = func(from, to int) units.Bytes { return t.Sizes[from*n+to] }
	}
	return nil
}

// skewed draws each block as size·s·u^(s-1), for a skew s and u uniform from 0 to 1. That has the mean size and the
// maximum s·size. A block depends only on the seed and its ranks, so it is the same whatever else is drawn.
func skewed(s config.Workload, element units.Bytes, pairs bool) func(from, to int) units.Bytes {
	return func(from, to int) units.Bytes {
		if !pairs {
			from = 0
		}
		var source rand.PCG
		source.Seed(uint64(s.Seed), uint64(from)<<32|uint64(to))
		source.Uint64() // the first number of neighbouring seeds is less well mixed
		u := float64(source.Uint64()>>11) / (1 << 53)
		elements := float64(s.Size) / float64(element) * s.Skew * math.Pow(u, s.Skew-1)
		return units.Bytes(min(math.Round(elements), float64(math.MaxInt64/2/element))) * element
	}
}

func readSizes(cfg *config.Config, scope string) (*matrix.Table, error) {
	name, text, err := cfg.ReadFile(scope + ".sizes_file")
	if err != nil {
		return nil, err
	}
	return matrix.Parse(name, text)
}

// ranksOfSizes returns the ranks that a job's file of sizes is for, or 0 if that does not settle them.
func ranksOfSizes(cfg *config.Config, job int) int {
	s, scope := cfg.WorkloadOf(job)
	if s.SizesFile == "" || s.File != "" || s.Grid != nil || s.Over != nil || s.Sequence == "" && !collective.TakesSizes(s.Collective) {
		return 0
	}
	table, err := readSizes(cfg, scope)
	if err != nil {
		return 0 // the call that reads it says what is wrong
	}
	return table.Ranks
}
