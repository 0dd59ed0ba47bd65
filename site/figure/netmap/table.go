package netmap

import (
	"cmp"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/site/figure"
)

// targetOf returns what picking an arc selects: its link, or the node whose cable it is.
func (m *Map) targetOf(a topology.Arc) figure.Target {
	if links := m.machine.Links(); int(a) >= links {
		return figure.Target{Kind: figure.Node, Index: int(m.machine.Attachment(topology.NIC((int(a) - links) % m.machine.NICs())).Node)}
	}
	return figure.Target{Kind: figure.Link, Index: int(a)}
}

// maxRows bounds the table of a load. The CSV export has every link.
const maxRows = 10_000

// Table implements figure.Figure. It lists the busiest links first, or all cabling if there is no load.
func (m *Map) Table() figure.Table {
	if m.options.Load == nil {
		return m.cablingTable()
	}
	arcs, columns := m.ranked(maxRows), []string{"Link"}
	for _, metric := range Metrics {
		columns = append(columns, metric.String())
	}
	return figure.Table{Columns: columns, Len: len(arcs), Row: func(i int) figure.Row {
		a := arcs[i].arc
		row := figure.Row{Cells: []string{m.options.Load.Link(a).Name}, Target: m.targetOf(a)}
		for _, metric := range Metrics {
			row.Cells = append(row.Cells, m.format(a, metric))
		}
		return row
	}}
}

type rankedArc struct {
	arc   topology.Arc
	value float64
}

// ranked returns up to n arcs, without sorting millions: the busiest first or, in a map of queueing, the longest queues.
// Unfiltered, it takes in the nodes' cables wherever the readout does, even if the layout has no room to draw them.
func (m *Map) ranked(n int) []rankedArc {
	load := m.options.Load
	first, end := m.coloured()
	if m.options.Filter == AllLinks {
		end = load.Counted()
	}
	var best []rankedArc
	floor := 0.0
	trim := func() {
		stable.SortFunc(best, func(a, b rankedArc) int { return cmp.Compare(b.value, a.value) })
		if len(best) > n {
			best, floor = best[:n], best[n-1].value
		}
	}
	m.eachBatch(first, end, func(first topology.Arc, values []float64) {
		for i, v := range values {
			a := first + topology.Arc(i)
			if v > 0 && load.Metric == Bytes && load.Rate(a) > 0 {
				v = load.Utilisation(a)
			}
			if v > floor {
				if best = append(best, rankedArc{a, v}); len(best) == 2*n {
					trim()
				}
			}
		}
	})
	trim()
	return best
}

func (m *Map) cablingTable() figure.Table {
	var links []topology.Link
	for l := range topology.Link(m.machine.Links()) {
		if m.machine.Meant(l) != topology.NoSwitch {
			links = append(links, l)
		}
	}
	return figure.Table{Columns: []string{"Link", "Cable"}, Len: len(links), Row: func(i int) figure.Row {
		return figure.Row{Cells: m.describeLink(links[i]), Target: figure.Target{Kind: figure.Link, Index: int(links[i])}}
	}}
}
