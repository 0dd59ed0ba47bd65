package collective

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// sizeRule is how a collective's algorithm follows its size: one with few steps up to a limit, and one that moves little data above it.
type sizeRule struct {
	short string
	limit units.Bytes
	long  string
}

// longestRing is the most ranks that are given a ring unasked. Its messages grow with their square.
const longestRing = 1024

// ruleFor returns the rule of a collective, if it has one. The limits lie a little below the sizes
// at which the two algorithms take equally long on the realistic machine, so that time keeps growing with size.
func ruleFor(collective schedule.Collective, ranks int) (rule sizeRule, exists bool) {
	switch collective {
	case schedule.Allreduce:
		return sizeRule{"knomial", 2 * units.KiB, "sra_knomial"}, true
	case schedule.Bcast:
		return sizeRule{"knomial", 8 * units.KiB, "sag_knomial"}, true
	case schedule.Reduce:
		return sizeRule{"knomial", 4 * units.KiB, "srg_knomial"}, true
	case schedule.Alltoall:
		return sizeRule{"bruck", 256, "shift"}, true
	case schedule.Allgather, schedule.ReduceScatter:
		return sizeRule{"knomial", 8 * units.KiB, "ring"}, ranks <= longestRing
	case schedule.Gather, schedule.Scatter:
		return sizeRule{"knomial", 1 * units.KiB, "flat"}, true
	}
	return rule, false
}

// algorithm returns the algorithm to run and, if the size chose it, a note that says so.
func (r Request) algorithm(collective schedule.Collective) (n named, note string, err error) {
	rule, exists := ruleFor(collective, r.Layout.Ranks)
	if !r.BySize || !exists || !namesNone(r.Algorithm) {
		n, err = find(keyAlgorithm, collective, r.Algorithm)
		return n, "", err
	}
	usual, other, side := rule.short, rule.long, "up to"
	if r.Size > rule.limit {
		usual, other, side = rule.long, rule.short, "above"
	}
	n, _ = find(keyAlgorithm, collective, usual) // the rules name patterns, as a test checks
	// Someone who sets a radix wants to see what it does.
	if !isAuto(r.Radix) && n.Knobs&catalog.Radix == 0 {
		n, _ = find(keyAlgorithm, collective, other)
		return n, fmt.Sprintf("No algorithm is named, so the %s runs %s, which has a radix.", collective, other), nil
	}
	return n, fmt.Sprintf("No algorithm is named, so the %s runs %s, the choice for sizes %s %v.", collective, usual, side, rule.limit), nil
}
