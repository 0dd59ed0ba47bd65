package routing

import "github.com/toruscope/toruscope/engine/machine/topology"

// NewCascade routes a dragonfly whose groups are rows and columns, and fails if some pair of groups has no link.
// A packet leaves its group by the nearest switch that reaches the destination's: its own, one in its row,
// one in its column, or else any. Within a group it moves along the row first. Lanes are those of NewDragonfly.
func NewCascade(m *topology.Machine, p topology.DragonflyPlan) (Router, error) {
	d, err := newDragonfly(m, p)
	if err != nil {
		return nil, err
	}
	return (&walker{cascade{d, topology.Switch(p.Shape[0])}, m, "cascade_minimal", 2}).router(false), nil
}

type cascade struct {
	*dragonfly
	row topology.Switch // its length
}

func (r cascade) way(at, to topology.Switch, lane Lane, turn int) (Hop, int) {
	if at/r.size == to/r.size {
		return r.towards(at, to, lane), 1
	}
	var room [16]Exit
	nearest, least := room[:0], 0
	for _, e := range r.Exits(at/r.size, to/r.size) {
		switch d := r.remoteness(at, e.From); {
		case len(nearest) == 0 || d < least:
			nearest, least = append(nearest[:0], e), d
		case d == least:
			nearest = append(nearest, e)
		}
	}
	e := nearest[turn%len(nearest)]
	if e.From == at {
		return Hop{e.Link, 1}, len(nearest)
	}
	return r.towards(at, e.From, lane), len(nearest)
}

// remoteness orders the switches of a group as seen from one of them: itself, its row, its column, and the rest.
func (r cascade) remoteness(at, other topology.Switch) int {
	d := 0
	if at%r.row != other%r.row {
		d++
	}
	if at/r.row != other/r.row {
		d += 2
	}
	return d
}
