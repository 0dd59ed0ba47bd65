package routing

import "github.com/toruscope/toruscope/engine/machine/topology"

// rule is a routing that is decided switch by switch, among equal ways.
type rule interface {
	// way returns way number turn, modulo their count, out of a switch that is not the last.
	way(at, to topology.Switch, lane Lane, turn int) (_ Hop, ways int)
	// turn returns the way that a trip takes when packets are not sprayed.
	turn(at topology.Switch, t Trip) int
}

// sprayRule is a rule whose ways packets may take in turn.
type sprayRule interface {
	rule
	// counter returns which of its round-robin counters a switch uses for a destination, and how many it has.
	counter(at, to topology.Switch) (index, counters int)
}

// walker follows a rule. On a damaged machine it skips the ways that lead to a failed part.
type walker struct {
	rule
	m     *topology.Machine
	name  string
	lanes int
}

// maxSurveyed is the most pairs of switches that are surveyed to learn whether a fault needs detours at all.
const maxSurveyed = 1 << 22

// router returns w, with detours if some pair of nodes has no way left, or else spraying if spray is set.
func (w *walker) router(spray bool) Router {
	if !w.m.Damage.Intact() && !w.joinsAll() {
		return NewDetour(w.m, w, true)
	}
	if r, ok := w.rule.(sprayRule); ok && spray {
		return sprayer{w, r}
	}
	return w
}

func (w *walker) joinsAll() bool {
	edge := w.m.Edge()
	if float64(len(edge))*float64(len(edge)) > maxSurveyed {
		return false
	}
	for _, from := range edge {
		for _, to := range edge {
			if !w.reaches(from, to, 0) {
				return false
			}
		}
	}
	return true
}

func (w *walker) reaches(at, to topology.Switch, lane Lane) bool {
	if at == to {
		return true
	}
	_, _, ok := w.workingWay(at, to, lane, 0)
	return ok
}

// workingWay returns the first way from turn on that still leads all the way, and how many it skipped.
func (w *walker) workingWay(at, to topology.Switch, lane Lane, turn int) (hop Hop, skipped int, ok bool) {
	for ways := 1; skipped < ways; skipped++ {
		hop, ways = w.way(at, to, lane, turn+skipped)
		if w.m.Damage.Intact() {
			return hop, 0, true
		}
		if next := w.m.To[hop.Link]; next != topology.NoSwitch && w.reaches(next, to, hop.Lane) {
			return hop, skipped, true
		}
	}
	return hop, skipped, false
}

// Name implements Router.
func (w *walker) Name() string { return w.name }

// Lanes implements Router.
func (w *walker) Lanes() int { return w.lanes }

// Follow implements Course.
func (w *walker) Follow(hops []Hop, t Trip) ([]Hop, bool) {
	usable := true
	for at, lane := t.From, Lane(0); at != t.To; {
		hop, _, ok := w.workingWay(at, t.To, lane, w.turn(at, t))
		hops, usable = append(hops, hop), usable && ok
		at, lane = w.m.Meant(hop.Link), hop.Lane
	}
	return hops, usable
}

// Route implements Router.
func (w *walker) Route(hops []Hop, from, to topology.Node) []Hop {
	hops, _ = w.Follow(hops, Trip{w.m.Hosts[from].Switch, w.m.Hosts[to].Switch, from, to})
	return hops
}

// Distance implements Router.
func (w *walker) Distance(from, to topology.Node) int {
	var hops [8]Hop
	return len(w.Route(hops[:0], from, to))
}

// sprayer sends the packets of a message along all the ways of a rule.
type sprayer struct {
	*walker
	rule sprayRule
}

// Sprays implements Sprayer.
func (sprayer) Sprays() {}

// Parts implements HopRouter.
func (sprayer) Parts() int { return 0 }

// NewSteering implements HopRouter.
func (s sprayer) NewSteering(Queues) Steering { return &roundRobin{s, make([][]int, s.m.Switches())} }

type roundRobin struct {
	sprayer
	turns [][]int // by switch, once it has seen a packet, and counter
}

// Next implements Steering. Each counter starts at the number of its switch, as in SST/macro.
func (r *roundRobin) Next(at topology.Switch, p *Packet) Hop {
	index, count := r.rule.counter(at, p.Last)
	if r.turns[at] == nil {
		r.turns[at] = make([]int, count)
	}
	turn := &r.turns[at][index]
	hop, skipped, _ := r.workingWay(at, p.Last, p.Lane, int(at)+*turn)
	*turn += 1 + skipped
	return hop
}
