package timeline

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
)

// Reading is what passed a link, or passed in and out of some nodes.
type Reading struct {
	Duration units.Time
	// Out and In are the bytes in equal intervals of the run. A link has only Out.
	Out, In  []units.Bytes
	Passages List[Passage]
	Routes   []topology.Link // that the nodes' payloads took, ascending
}

// Passage is a transfer that passed a probe.
type Passage struct {
	Transfer
	Here units.Bytes // fewer than all its bytes, if its packets took several ways
}

func byStart(a, b Passage) int { return cmp.Compare(a.Start, b.Start) }

const readingIntervals = 200

// Probe is the observer that makes a Reading.
type Probe struct {
	sim.NopObserver
	machine *topology.Machine
	time    intervals
	out, in []topology.Arc // ascending
	reading Reading
	routes  map[topology.Link]bool
	slots   []probed
	limited bool // the model holds traffic to the rates of the links
}

// probed is what a probe knows of a transfer that is under way.
type probed struct {
	out, in units.Bytes
	traced  bool // it is a payload from the probe's nodes
}

// ProbeLink returns a probe of one direction of a link.
func ProbeLink(run Run, l topology.Link) *Probe {
	return &Probe{
		machine: run.Machine, time: intervals{run.Duration, readingIntervals}, out: []topology.Arc{topology.Arc(l)},
		reading: Reading{Duration: run.Duration, Out: make([]units.Bytes, readingIntervals)}, routes: map[topology.Link]bool{},
	}
}

// ProbeNodes returns a probe of the nodes from first to end-1.
func ProbeNodes(run Run, first, end topology.Node) *Probe {
	p, m := ProbeLink(run, 0), run.Machine
	p.out, p.reading.In = nil, make([]units.Bytes, readingIntervals)
	for nic := range topology.NIC(m.NICs()) {
		if node := m.Attachment(nic).Node; node >= first && node < end {
			p.out, p.in = append(p.out, m.FromNIC(nic)), append(p.in, m.ToNIC(nic))
		}
	}
	return p
}

func holds(arcs []topology.Arc, a topology.Arc) bool {
	_, found := slices.BinarySearch(arcs, a)
	return found
}

// Departed implements sim.Observer.
func (p *Probe) Departed(t, _ *sim.Transfer) {
	*at(&p.slots, t.Slot) = probed{traced: t.Leg == sim.Data && holds(p.out, p.machine.Up(t.From))}
}

// Used implements sim.LinkObserver.
func (p *Probe) Used(u *network.Use) {
	if u.Bytes == 0 {
		return
	}
	slot := &p.slots[u.Slot]
	p.limited = p.limited || !u.Unlimited
	switch {
	case holds(p.out, u.Arc):
		slot.out += u.Bytes
		spread(p.time, p.reading.Out, u.Start, u.End, u.Bytes)
	case holds(p.in, u.Arc):
		slot.in += u.Bytes
		spread(p.time, p.reading.In, u.Start, u.End, u.Bytes)
	case slot.traced && int(u.Arc) < p.machine.Links():
		p.routes[topology.Link(u.Arc)] = true
	}
}

// Arrived implements sim.Observer.
func (p *Probe) Arrived(t *sim.Transfer) {
	if slot := p.slots[t.Slot]; slot.out+slot.in > 0 {
		p.reading.Passages.add(Passage{transferOf(t), max(slot.out, slot.in)}, byStart)
	}
}

// Reading returns what the probe saw of a run that is over.
func (p *Probe) Reading(run *result.Result) *Reading {
	r := &p.reading
	r.Routes = stable.Keys(p.routes)
	r.Passages.settle(byStart)
	p.holdToRate(r.Out, p.out, run.Load())
	p.holdToRate(r.In, p.in, run.Load())
	return r
}

func (p *Probe) holdToRate(series []units.Bytes, arcs []topology.Arc, run result.Load) {
	var rate units.Bandwidth
	for _, a := range arcs {
		rate += run.Rate(a)
	}
	if p.limited && rate > 0 {
		p.time.holdToRate(series, rate)
	}
}
