package netmap

import (
	"math"
	"strconv"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/site/figure"
)

// placeDragonflyPlus gives each group a sector of two circles, with its leaves on the outer one and its spines on the inner.
// Links within groups then lie between the circles, and those between groups inside them.
func placeDragonflyPlus(m *topology.Machine) *graph {
	const filled = 0.75 // of a sector; the rest parts it from the next
	radii, groups := [...]float64{0.47, 0.33}, m.Groups()
	size := m.Switches() / 2 / groups
	sector := 2 * math.Pi / float64(groups)
	// With few groups a sector is so wide that its links would cut across the inner circle.
	step := min(filled*sector, 0.9) / float64(size)
	g := &graph{machine: m, aspect: 1, spacing: min(0.06, 2*radii[1]*step), hint: "Each sector is a group, with its leaves outside and its spines inside"}
	for s, level := range m.Layout.Level {
		angle := sector*float64(m.Layout.Group[s]) + step*(float64(s%size)-float64(size-1)/2) - math.Pi/2
		g.switches = append(g.switches, centre.Add(figure.Polar(radii[level], angle)))
	}
	for group := range groups {
		g.captions = append(g.captions, caption{onCircle(centre, 0.515, group, groups), strconv.Itoa(group)})
	}
	return g
}
