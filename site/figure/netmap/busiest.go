package netmap

import (
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/site/figure"
)

// findBusiest finds the link that the readout and the exports call the busiest, and what must be said of the load.
func (m *Map) findBusiest() {
	load := m.options.Load
	m.caveats = slices.Clip(m.options.Caveats)
	a, found := load.Busiest()
	if !found || load.Metric == Queueing {
		return
	}
	if load.Metric == Utilisation && load.Utilisation(a) > 1.005 {
		m.caveats = append(m.caveats, "A link passes 100% where the model does not hold messages to its rate, as LogP does not.")
	}
	if m.options.Filter == AllLinks {
		m.busiest = &a
	}
}

// busiestKey names the busiest link in the legend.
func (m *Map) busiestKey(theme *figure.Theme) figure.Legend {
	if m.busiest == nil {
		return nil
	}
	return figure.Legend{{Mark: figure.RingMark, Color: theme.Ink, Text: "busiest: " + m.options.Load.Link(*m.busiest).Name}}
}

// drawBusiest rings the middle of the busiest link or, for a node's cable, the node or the switch that stands for it.
func (m *Map) drawBusiest(s figure.Surface, sc scene, theme *figure.Theme) {
	if m.busiest == nil {
		return
	}
	var ring figure.Path
	if node := m.options.Load.Link(*m.busiest).Node; node != nil {
		m.outline(&ring, sc, figure.Target{Kind: figure.Node, Index: int(*node)})
	} else if course := sc.course(topology.Link(*m.busiest)); len(course) > 0 {
		at, _ := middle(course[0])
		ring.Circle(at, 8)
	}
	s.Stroke(&ring, figure.Pen{Color: theme.Paper, Width: 3.5})
	s.Stroke(&ring, figure.Pen{Color: theme.Ink, Width: 1.5})
}
