package proof

import (
	"fmt"
	"sort"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// goal states a collective in terms of data alone: who holds what before, and who must after.
// It is written from the definitions of the collectives, and shares nothing with the algorithms.
type goal struct{ schedule.Problem }

func (g goal) total() units.Bytes { return g.Start(g.Collective.Blocks(g.Ranks)) }

func (g goal) blocks(first, count int) schedule.Span {
	return schedule.Span{At: g.Start(first), Len: g.Start(first+count) - g.Start(first)}
}

// signals reports whether the collective is about who has heard from whom, and not about data.
func (g goal) signals() bool {
	return g.Collective == schedule.Barrier || g.Collective == schedule.PingPong
}

// start returns what a rank holds at first. Data that is only moved needs no origin, since its
// place names it, so it all has one value.
func (g goal) start(rank int, moved set) memory {
	span, value := schedule.Span{Len: g.total()}, moved
	switch g.Collective.Even() {
	case schedule.Allreduce, schedule.Reduce, schedule.ReduceScatter:
		value = only(rank)
	case schedule.Allgather, schedule.Gather:
		span = g.blocks(rank, 1)
	case schedule.Alltoall:
		span = g.blocks(rank*g.Ranks, g.Ranks)
	default:
		if rank != g.Root {
			return nil
		}
	}
	return memory{}.with(piece{span.At, span.End(), value})
}

// wanted returns what a rank must hold at the end.
func (g goal) wanted(rank int) []schedule.Span {
	switch g.Collective.Even() {
	case schedule.Reduce, schedule.Gather:
		if rank != g.Root {
			return nil
		}
	case schedule.Scatter, schedule.ReduceScatter:
		return []schedule.Span{g.blocks(rank, 1)}
	case schedule.Alltoall:
		spans := make([]schedule.Span, g.Ranks)
		for from := range spans {
			spans[from] = g.blocks(from*g.Ranks+rank, 1)
		}
		return spans
	}
	return []schedule.Span{{Len: g.total()}}
}

func (g goal) checkData(rank int, m memory) error {
	result, missing := m.read(g.wanted(rank))
	if missing >= 0 {
		return fmt.Errorf("rank %d ends without %s", rank, g.describe(missing))
	}
	for _, p := range result {
		if lost := p.value.lacks(run{0, int32(g.Ranks)}); g.Collective.Reduces() && lost >= 0 {
			return fmt.Errorf("rank %d ends without the contribution of rank %d to %s", rank, lost, g.describe(p.from))
		}
	}
	return nil
}

func (g goal) checkSignals(rank int, heard set) error {
	want := run{0, int32(g.Ranks)}
	if g.Collective == schedule.PingPong {
		switch partner := pattern.Partner(g.Ranks, g.Root); rank {
		case 0:
			want = only(partner)[0]
		case partner:
			want = only(0)[0]
		default:
			return nil
		}
	}
	if silent := heard.lacks(want); silent >= 0 {
		return fmt.Errorf("rank %d finishes without word from rank %d", rank, silent)
	}
	return nil
}

// describe names the data at an offset.
func (g goal) describe(at units.Bytes) string {
	if g.Size == 0 || at >= g.total() || g.total() == g.Size {
		return fmt.Sprintf("byte %d", at)
	}
	block := sort.Search(g.Collective.Blocks(g.Ranks), func(i int) bool { return g.Start(i+1) > at })
	if g.Collective.Even() == schedule.Alltoall {
		return fmt.Sprintf("the block from rank %d to rank %d", block/g.Ranks, block%g.Ranks)
	}
	return fmt.Sprintf("the block of rank %d", block)
}
