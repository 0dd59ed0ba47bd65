package netmap

import (
	"cmp"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/site/figure"
)

func (m *Map) wireName(w wire) (string, figure.Target) {
	if w.way == between {
		return m.machine.LinkName(topology.Link(w.index)), figure.Target{Kind: figure.Link, Index: w.index}
	}
	from, to := m.machine.NodeName(topology.Node(w.index)), m.machine.SwitchName(m.machine.Hosts[w.index].Switch)
	if w.way == down {
		from, to = to, from
	}
	return from + " → " + to, figure.Target{Kind: figure.Node, Index: w.index}
}

// maxRows bounds the table of a load. The CSV export has every link.
const maxRows = 10_000

// Table implements figure.Figure. It lists the busiest wires first, or all cabling if there is no load.
func (m *Map) Table() figure.Table {
	if m.options.Load == nil {
		return m.cablingTable()
	}
	wires, columns := m.busiest(maxRows), []string{"Link"}
	for _, metric := range m.knownMetrics() {
		columns = append(columns, metric.String())
	}
	return figure.Table{Columns: columns, Len: len(wires), Row: func(i int) figure.Row {
		name, target := m.wireName(wires[i].wire)
		row := figure.Row{Cells: []string{name}, Target: target}
		for _, metric := range m.knownMetrics() {
			row.Cells = append(row.Cells, m.format(wires[i].wire, metric))
		}
		return row
	}}
}

type loadedWire struct {
	wire
	value float64
}

// busiest returns up to n wires in descending order of load, without sorting millions.
func (m *Map) busiest(n int) []loadedWire {
	var best []loadedWire
	floor := 0.0
	trim := func() {
		stable.SortFunc(best, func(a, b loadedWire) int {
			return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(a.way, b.way), a.index-b.index)
		})
		if len(best) > n {
			best, floor = best[:n], best[n-1].value
		}
	}
	m.eachLoaded(func(w wire, v float64) {
		if v > floor {
			if best = append(best, loadedWire{w, v}); len(best) == 2*n {
				trim()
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
