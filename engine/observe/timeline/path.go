package timeline

import (
	"slices"

	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Hop is a transfer on the critical path. Between hops, the path stays with a rank.
type Hop struct {
	Transfer
	// From is the rank that set it off, and To the rank that it woke. They need not be its own ends:
	// a late receive starts a transfer, and its end may be what the sender waits for.
	From, To program.Rank
}

// chain is the hops that led up to something, latest first. Chains share their tails,
// and the garbage collector frees those that no rank or transfer depends on any more.
type chain struct {
	last    *chainLink
	rank    program.Rank // that the chain has reached
	thinned bool
}

type chainLink struct {
	Hop
	before *chainLink
}

// path follows, for every rank and transfer, the chain that made it as late as it is.
type path struct {
	ranks, slots []chain
	budget       int        // hops that may yet be kept without thinning
	pitch        units.Time // after that, the least time between those of one chain
}

func newPath(ranks int, duration units.Time, hops int) path {
	return path{ranks: make([]chain, ranks), budget: hops / 2, pitch: duration / units.Time(max(1, hops/2/ranks))}
}

func (p *path) departed(t, after *sim.Transfer) {
	cause := p.ranks[t.Sender]
	cause.rank = t.Sender
	if after != nil {
		cause = p.slots[after.Slot]
	}
	*at(&p.slots, t.Slot) = cause
}

func (p *path) arrived(t *sim.Transfer) {
	c, transfer := &p.slots[t.Slot], transferOf(t)
	p.budget--
	if p.budget < 0 && c.last != nil && t.End-c.last.End < p.pitch {
		c.thinned = true
	} else {
		c.last = &chainLink{Hop{transfer, c.rank, transfer.Dst}, c.last}
	}
	c.rank = transfer.Dst
}

func (p *path) woke(r program.Rank, by *sim.Transfer) {
	c := p.slots[by.Slot]
	if c.rank != r && c.last.End == by.End {
		c.last = new(*c.last)
		c.last.To = r
	}
	p.ranks[r] = c
}

// to returns the hops that led up to a rank's finish, and whether any are missing.
func (p *path) to(r program.Rank) (hops []Hop, thinned bool) {
	for link := p.ranks[r].last; link != nil; link = link.before {
		hops = append(hops, link.Hop)
	}
	slices.Reverse(hops)
	return hops, p.ranks[r].thinned
}

// at returns the record of a slot, making room for it.
func at[T any](records *[]T, slot int32) *T {
	if missing := int(slot) + 1 - len(*records); missing > 0 {
		*records = append(*records, make([]T, missing)...)
	}
	return &(*records)[slot]
}
