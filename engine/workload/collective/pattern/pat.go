package pattern

import (
	"github.com/toruscope/toruscope/engine/support/whole"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// PAT is NCCL's Parallel Aggregated Trees. The block that is o places ahead of a member reaches it
// from d places ahead, where d is the lowest set bit of o. A message holds a bounded number of blocks.
type PAT struct {
	c     Call
	steps []patStep // of an allgather
}

// patStep moves the blocks at offsets first, first + stride, ...
type patStep struct{ first, stride int32 }

// NewPAT returns the trees for messages of at most so many blocks, rounded down to a power of two.
func NewPAT(c Call, blocks int) PAT {
	p := PAT{c: c}
	top := FloorPower(c.N-1, 2)
	gap := 2 * top / FloorPower(min(blocks, top), 2)
	for d := top; d >= gap; d /= 2 {
		p.steps = append(p.steps, patStep{int32(d), int32(2 * d)})
	}
	var descend func(offset, below int) // depth first, the farthest child first
	descend = func(offset, below int) {
		for d := below / 2; d > 0; d /= 2 {
			if offset+d < c.N {
				p.steps = append(p.steps, patStep{int32(offset + d), int32(gap)})
				descend(offset+d, d)
			}
		}
	}
	descend(0, gap)
	return p
}

// size returns the bytes of the blocks that a step brings to member r in an allgather.
func (p *PAT) size(step patStep, r int) (size units.Bytes) {
	first, stride := int(step.first), int(step.stride)
	if p.c.Uniform() {
		return units.Bytes(whole.CeilDiv(p.c.N-first, stride)) * p.c.Block(0).Len
	}
	for o := first; o < p.c.N; o += stride {
		size += p.c.Block(r + o).Len
	}
	return size
}

// send sends the blocks that a step brings to member r in an allgather.
func (p *PAT) send(s *Step, to int, step patStep, r int) {
	if s.SendPacked(to, p.size(step, r)) {
		for o := int(step.first); o < p.c.N; o += int(step.stride) {
			s.Carry(p.c.Block(r + o))
		}
	}
}

// Allgather sends the blocks down the trees.
func (p PAT) Allgather() {
	n := p.c.N
	p.c.Phase("allgather", len(p.steps), func(s *Step, r, i int) {
		step := p.steps[i]
		d := int(step.first & -step.first)
		p.send(s, wrap(r-d, n), step, wrap(r-d, n))
		s.Recv(wrap(r+d, n), schedule.Sized(p.size(step, r)))
	})
}

// ReduceScatter is the mirror image.
func (p PAT) ReduceScatter() {
	n := p.c.N
	p.c.Phase("reduce-scatter", len(p.steps), func(s *Step, r, i int) {
		step := p.steps[len(p.steps)-1-i]
		d := int(step.first & -step.first)
		p.send(s, wrap(r+d, n), step, r)
		s.Combine(wrap(r-d, n), schedule.Sized(p.size(step, wrap(r-d, n))))
	})
}
