package netmap

import (
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/site/figure"
)

// Metric is what a map's colours measure.
type Metric uint8

// The metrics.
const (
	Bytes Metric = iota
	Utilisation
	Queueing
)

// Metrics lists every metric.
var Metrics = []Metric{Bytes, Utilisation, Queueing}

func (m Metric) String() string { return [...]string{"Bytes", "Utilisation", "Queueing time"}[m] }

// Unit returns the unit of the metric's values.
func (m Metric) Unit() figure.Unit {
	return [...]figure.Unit{figure.Bytes, figure.Fraction, figure.Seconds}[m]
}

// Load is the traffic that a map shows. Its Queue slices may be nil, for "not known".
type Load struct {
	network.Loads
	Metric  Metric
	Seconds float64 // the time over which it was carried
	// Injection is the bandwidth from a node to its switch. If 0, it is taken to equal that of the way back.
	Injection units.Bandwidth
}

// LoadOf returns the traffic of a whole run.
func LoadOf(r *result.Result, metric Metric) *Load {
	return &Load{Loads: r.Loads, Metric: metric, Seconds: r.Summary.Seconds}
}

// way tells apart the three sets of wires that carry load.
type way uint8

const (
	between way = iota // switches; indexed by link
	up                 // from a node to its switch; indexed by node
	down
)

// wire is one direction of a link or of a node's cable.
type wire struct {
	way   way
	index int
}

func (l *Load) on(w way) *network.Load {
	return [...]*network.Load{&l.Links, &l.Injected, &l.Ejected}[w]
}

func (l *Load) bandwidth(m *topology.Machine, w wire) units.Bandwidth {
	switch {
	case w.way == between:
		return m.Cable(topology.Link(w.index)).Bandwidth
	case w.way == up && l.Injection > 0:
		return l.Injection
	}
	return m.Cables[m.Hosts[w.index].Class].Bandwidth
}

// value returns a metric of one wire.
func (l *Load) value(m *topology.Machine, w wire, metric Metric) float64 {
	var one [1]float64
	l.read(m, w, metric, one[:])
	return one[0]
}

// read fills values with a metric of the wires from first on.
func (l *Load) read(m *topology.Machine, first wire, metric Metric, values []float64) {
	clear(values)
	load := l.on(first.way)
	if metric == Queueing {
		copy(values, window(load.Queue, first.index, len(values)))
		return
	}
	for i, bytes := range window(load.Bytes, first.index, len(values)) {
		values[i] = float64(bytes)
	}
	if metric == Bytes {
		return
	}
	for i, bytes := range values {
		if values[i] = 0; bytes == 0 {
			continue
		}
		if capacity := float64(l.bandwidth(m, wire{first.way, first.index + i})) * l.Seconds; capacity > 0 {
			values[i] = bytes / capacity
		}
	}
}

// window returns as much as there is of s[from:from+n].
func window[T any](s []T, from, n int) []T { return s[min(from, len(s)):min(from+n, len(s))] }

// Filter chooses the wires that a map colours.
type Filter int

// The filters of any machine. A grid also has one for each direction, numbered from 1 in the order of its ports.
const (
	AllLinks  Filter = 0
	Injection Filter = -1
	Ejection  Filter = -2
)

// Filters returns the filters that make sense for a machine.
func Filters(m *topology.Machine) []Filter {
	filters := []Filter{AllLinks}
	if m.Grid != nil {
		for dim, k := range m.Grid.Shape {
			if k > 1 {
				filters = append(filters, Filter(2*dim+1), Filter(2*dim+2))
			}
		}
	}
	return append(filters, Injection, Ejection)
}

func (f Filter) String() string {
	switch f {
	case AllLinks:
		return "all links"
	case Injection:
		return "from nodes"
	case Ejection:
		return "to nodes"
	}
	return directionName(int(f)-1) + " links"
}

// Key returns a name for the filter that can be typed in a link.
func (f Filter) Key() string {
	if f > 0 {
		return AxisName(int(f-1)/2) + [...]string{"-up", "-down"}[(f-1)%2]
	}
	return [...]string{"all", "from-nodes", "to-nodes"}[-f]
}
