package timeline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/units"
)

func byStart(a, b Transfer) int { return cmp.Compare(a.Start, b.Start) }

func byPosting(a, b Message) int {
	return cmp.Or(cmp.Compare(a.Posted, b.Posted), cmp.Compare(a.Number, b.Number))
}

// Reading is what passed a link, or passed in and out of some nodes.
type Reading struct {
	Duration units.Time
	// Out and In are the bytes in equal slices of the run. A link has only Out.
	Out, In   []float64
	Transfers List[Transfer]
	Routes    []topology.Link // that the nodes' payloads took, ascending
	Notes     []string
}

const readingSlices = 200

// Probe is the observer that makes a Reading.
type Probe struct {
	sim.NopObserver
	run        Run
	link       topology.Link // or -1
	first, end topology.Node
	reading    Reading
	routes     map[topology.Link]bool
	hops       []routing.Hop
	shares     []float32
}

// ProbeLink returns a probe of one direction of a link.
func ProbeLink(run Run, l topology.Link) *Probe {
	return &Probe{run: run, link: l, reading: Reading{Out: make([]float64, readingSlices)}}
}

// ProbeNodes returns a probe of the nodes from first to end-1.
func ProbeNodes(run Run, first, end topology.Node) *Probe {
	p := ProbeLink(run, -1)
	p.first, p.end, p.routes, p.reading.In = first, end, map[topology.Link]bool{}, make([]float64, readingSlices)
	return p
}

// Arrived implements sim.Observer.
func (p *Probe) Arrived(t *sim.Transfer) {
	if !onWire(t) {
		return
	}
	leaves, enters := t.From >= p.first && t.From < p.end, t.To >= p.first && t.To < p.end
	if p.link >= 0 || leaves && t.Leg == sim.Data {
		p.hops = p.run.Router.Route(p.hops[:0], t.From, t.To)
		for _, hop := range p.hops {
			leaves = leaves || hop.Link == p.link
			if p.routes != nil {
				p.routes[hop.Link] = true
			}
		}
	}
	if leaves {
		p.count(p.reading.Out, t)
	}
	if enters {
		p.count(p.reading.In, t)
	}
	if leaves || enters {
		p.reading.Transfers.add(transferOf(t), byStart)
	}
}

func (p *Probe) count(series []float64, t *sim.Transfer) {
	var first int
	first, p.shares = bins{p.run.Duration, len(series)}.spread(p.shares[:0], t.Start, t.End)
	for i, share := range p.shares {
		series[first+i] += float64(float64(share) * float64(t.Bytes))
	}
}

// Reading returns what the probe saw of a run that is over.
func (p *Probe) Reading() *Reading {
	r := &p.reading
	r.Duration, r.Routes, r.Notes = p.run.Duration, slices.Sorted(maps.Keys(p.routes)), p.run.sprayNote()
	r.Transfers.settle(byStart)
	return r
}
