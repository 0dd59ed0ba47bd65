// Package arbiter decides when packets get through a link, a crossbar or a memory, by SST/macro's three rules.
//
// A packet is a size and a spacing: its head is here now, and each later byte follows one spacing behind.
//
// The usual cases have short cuts that inline. Each has a hindrance, which is negative where it does not
// apply. That is a number so that a caller can make one test of several, which is a jump fewer in wasm.
package arbiter

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/units"
)

// Pace is what every rule knows of a resource.
type Pace struct {
	PerByte units.Time
	free    units.Time // all later time is unclaimed
	// gaps counts, under cut-through, the earlier stretches that have unclaimed slots. The other rules have a negative count.
	gaps int32
	// first is where those start in Resource.store. It is minus the size of a packet that has slipped through, while that is the last.
	first int32
}

const (
	storeAndForward = -1
	noContention    = -2
)

// NewPace returns that of an idle resource that takes perByte for each byte.
func NewPace(rule config.Arbitrator, perByte units.Time) Pace {
	p := Pace{PerByte: perByte}
	switch rule {
	case config.StoreAndForward:
		p.gaps = storeAndForward
	case config.NoContention:
		p.gaps = noContention
	}
	return p
}

// Contended says whether packets have to share the resource.
func (p *Pace) Contended() bool { return p.gaps != noContention }

// Holds returns how long the resource holds back bytes that have it to themselves.
func (p *Pace) Holds(size units.Bytes) units.Time {
	if p.gaps == storeAndForward {
		return units.Time(size) * p.PerByte
	}
	return 0
}

// Stream lets through bytes that are there when wanted. They leave at the resource's own spacing.
func (p *Pace) Stream(now units.Time, size int64) (head units.Time) {
	head = max(now, p.free)
	p.free = head + units.Time(size)*p.PerByte
	return head
}

// StreamHindrance is that of Stream, for a packet of the given spacing.
func (p *Pace) StreamHindrance(spacing units.Time) int64 {
	return int64(p.gaps|-p.gaps) | int64(p.PerByte-spacing)
}

// passPlainly is Pass under the rules that have no gaps.
func (p *Pace) passPlainly(now units.Time, size int64, spacing units.Time) (head, tail units.Time) {
	if p.gaps == noContention {
		return now, now + units.Time(size)*max(spacing, p.PerByte)
	}
	p.Stream(now, size)
	return p.free, p.free
}

// Link is a Resource that is no faster than most of its packets, and so is small until it has gaps.
type Link struct {
	Pace
	whole *Resource
}

// KeepsOrder says whether the packets so far have been whole in the order in which they came.
func (l *Link) KeepsOrder() bool { return l.whole == nil && l.gaps != noContention }

// Pass is Resource.Pass, but returns the packet's new spacing in place of its tail.
func (l *Link) Pass(now units.Time, size int64, spacing units.Time) (head, newSpacing units.Time) {
	if l.StreamHindrance(spacing) >= 0 {
		return l.Stream(now, size), l.PerByte
	}
	if l.gaps < 0 {
		head, tail := l.passPlainly(now, size, spacing)
		return head, Spacing(head, tail, size)
	}
	if l.whole == nil {
		l.whole = new(Resource)
	}
	l.whole.Pace = l.Pace
	head, tail := l.whole.Pass(now, size, spacing)
	l.Pace = l.whole.Pace
	return head, Spacing(head, tail, size)
}

// Spacing returns that of a packet which has passed a resource.
func Spacing(head, tail units.Time, size int64) units.Time {
	return units.Time(quotient(tail-head, units.Time(size)))
}

// quotient divides two times that are not negative. Unsigned division spares wasm a call.
func quotient(a, b units.Time) int64 { return int64(uint64(a) / uint64(b)) }
