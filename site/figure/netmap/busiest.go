package netmap

import (
	"slices"
	"strconv"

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
		m.busiest, m.ties = &a, load.Ties(a)
		if _, end := m.coloured(); a >= end {
			m.caveats = append(m.caveats, "The nodes' cables are not drawn, and one is the busiest link, with "+m.format(a, load.Metric)+". The mark is on its switch.")
		}
	}
}

// busiestKey names the busiest link in the legend, and says if it is only the first of many.
func (m *Map) busiestKey(theme *figure.Theme) figure.Legend {
	if m.busiest == nil {
		return nil
	}
	text := "busiest: " + m.options.Load.Link(*m.busiest).Name
	if m.ties > 0 {
		text += ", and " + strconv.Itoa(m.ties) + " as busy"
	}
	return figure.Legend{{Mark: figure.DiamondMark, Color: theme.Ink, Text: text}}
}

// drawBusiest marks the middle of the busiest link or, for a node's cable, the node or the switch that stands for it.
// The mark is a diamond, since rings stand for the selection and for wrap-around links.
func (m *Map) drawBusiest(s figure.Surface, sc scene, theme *figure.Theme) {
	if m.busiest == nil {
		return
	}
	var mark figure.Path
	if node := m.options.Load.Link(*m.busiest).Node; node != nil {
		at, radius := m.placeOf(sc, *node)
		mark.Diamond(at, 1.4*radius)
	} else if course := sc.course(topology.Link(*m.busiest)); len(course) > 0 {
		at, _ := middle(course[0])
		mark.Diamond(at, 9)
	}
	s.Stroke(&mark, figure.Pen{Color: theme.Paper, Width: 3.5})
	s.Stroke(&mark, figure.Pen{Color: theme.Ink, Width: 1.5})
}
