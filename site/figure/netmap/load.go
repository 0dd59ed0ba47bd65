package netmap

import (
	"strings"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/result"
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

// Load is the traffic that a map shows, and how to measure it.
type Load struct {
	result.Load
	Metric Metric
}

// value returns a metric of one arc.
func (l *Load) value(a topology.Arc, metric Metric) float64 {
	switch metric {
	case Utilisation:
		return l.Utilisation(a)
	case Queueing:
		return l.Queueing(a)
	default:
		return float64(l.Bytes(a))
	}
}

// read fills values with the metric of the arcs from first on. A large grid has millions of links, so their bytes take no call each.
func (l *Load) read(first topology.Arc, values []float64) {
	if links := l.Links.Bytes; l.Metric == Bytes && int(first)+len(values) <= len(links) {
		for i, bytes := range links[first:][:len(values)] {
			values[i] = float64(bytes)
		}
		return
	}
	for i := range values {
		values[i] = l.value(first+topology.Arc(i), l.Metric)
	}
}

// Filter chooses the arcs that a map colours.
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

// Name returns the words for one of a machine's filters.
func (f Filter) Name(m *topology.Machine) string {
	switch f {
	case AllLinks:
		return "all links"
	case Injection:
		return "from nodes"
	case Ejection:
		return "to nodes"
	}
	return directionName(m, int(f)-1) + " links"
}

// Key returns a name for the filter that can be typed in a link.
func (f Filter) Key(m *topology.Machine) string {
	if f > 0 {
		return strings.ToLower(AxisName(m, int(f-1)/2)) + [...]string{"-up", "-down"}[(f-1)%2]
	}
	return [...]string{"all", "from-nodes", "to-nodes"}[-f]
}
