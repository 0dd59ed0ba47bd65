package routing

import "github.com/toruscope/toruscope/engine/machine/topology"

// This file opens the usual routings to those that are built on them, in package adaptive.

// Multipath is a routing that has several equal ways out of some switches, any of which keeps it free of deadlock.
type Multipath interface {
	Course
	// Way returns way number turn, modulo their count, for a packet that came in on a lane.
	// If a failed part blocks that way, it returns the next that works, if there is one.
	Way(at, to topology.Switch, lane Lane, turn int) (_ Hop, ways int)
	// Counter returns which of its round-robin counters a switch uses for a destination, and how many it has.
	Counter(at, to topology.Switch) (index, counters int)
}

// Way implements Multipath.
func (w *walker) Way(at, to topology.Switch, lane Lane, turn int) (Hop, int) {
	hop, ways := w.way(at, to, lane, turn)
	if !w.m.Damage.Intact() {
		hop, _, _ = w.workingWay(at, to, lane, turn)
	}
	return hop, ways
}

// Counter implements Multipath.
func (w *walker) Counter(at, to topology.Switch) (index, counters int) {
	if r, ok := w.rule.(sprayRule); ok {
		return r.counter(at, to)
	}
	return 0, 1
}

// CourseOf returns r without its detours, or nil if it cannot set out from every switch.
func CourseOf(r Router) Course {
	switch r := r.(type) {
	case *Detour:
		return r.Course
	case gridRouter:
		return r.Course
	case sprayer:
		return r.walker
	}
	c, _ := r.(Course)
	return c
}

// ExitsOf returns, for the usual routing of a dragonfly, the function that lists the links from one group to another.
func ExitsOf(r Router) func(group, target topology.Switch) []Exit {
	return CourseOf(r).(*walker).rule.(*dragonfly).Exits
}

// Travel appends the route that r gives to a trip. Only a Detour or a SwitchRouter can set out from a switch without nodes.
func Travel(hops []Hop, r Router, t Trip) []Hop {
	switch r := r.(type) {
	case *Detour:
		return r.travel(hops, t)
	case SwitchRouter:
		return r.Path(hops, t.From, t.To)
	}
	return r.Route(hops, t.Src, t.Dst)
}
