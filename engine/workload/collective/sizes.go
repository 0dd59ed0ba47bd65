package collective

import (
	"slices"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// meanSize returns the size by which algorithms are chosen.
func (r Request) meanSize() units.Bytes {
	if len(r.Sizes) == 0 {
		return r.Size
	}
	sum := 0.0
	for _, size := range r.Sizes {
		sum += float64(size)
	}
	return units.Bytes(min(sum/float64(len(r.Sizes)), maxData))
}

// cut gives a problem the request's sizes. If they are all equal, it is an even problem.
func (r Request) cut(p *schedule.Problem) error {
	if blocks := p.Collective.Blocks(p.Ranks); !p.Collective.TakesSizes() || len(r.Sizes) != blocks || blocks == 0 {
		return diag.KeyErrorf(keySizes, "%s on %d ranks cannot take %d sizes", p.Collective, p.Ranks, len(r.Sizes))
	}
	if slices.Min(r.Sizes) == slices.Max(r.Sizes) {
		p.Size = r.Sizes[0]
		return nil
	}
	if p.Element == 0 {
		p.Element = 1
		if p.Collective.Reduces() && !slices.ContainsFunc(r.Sizes, func(size units.Bytes) bool { return size%8 != 0 }) {
			p.Element = 8
		}
	}
	p.Offsets = make([]units.Bytes, len(r.Sizes)+1)
	for i, size := range r.Sizes {
		switch {
		case size < 0:
			return diag.KeyErrorf(keySizes, "a size cannot be negative")
		case size > maxData/units.Bytes(p.Ranks)-p.Offsets[i]:
			return diag.KeyErrorf(keySizes, "the sizes are past the limit of %d bytes of data in one call", maxData)
		case size%p.Element != 0:
			return diag.KeyErrorf(keyElement, "a block of %d bytes is not a whole number of elements of %d bytes", size, p.Element).
				Advise("change the sizes or %s", keyElement)
		}
		p.Offsets[i+1] = p.Offsets[i] + size
	}
	p.Size = max(r.meanSize()/p.Element, 1) * p.Element
	return nil
}

// Uneven reports whether the plan's blocks differ in size.
func (p *Plan) Uneven() bool { return p.schedule.Offsets != nil }

// Size returns the vector, or one rank's block: the mean, if they differ.
func (p *Plan) Size() units.Bytes { return p.schedule.Size }
