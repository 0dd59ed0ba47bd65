package routing

import (
	"container/heap"
	"sync"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

// Trip asks for a route between two switches. The nodes only choose among equal ways.
type Trip struct {
	From, To topology.Switch
	Src, Dst topology.Node
}

// Course is a routing that does not avoid failed parts, but can set out from any switch.
type Course interface {
	Name() string
	Lanes() int
	// Follow appends the route of t, and reports whether it can be used.
	// If not, the hops are only a guess at the distance.
	Follow(hops []Hop, t Trip) (_ []Hop, usable bool)
}

// Detour keeps every route of a Course that still works. Any other begins on an extra lane, and
// stays there until it reaches a switch from which the Course works: often the very next one.
//
// That adds no credit loop. Packets never return to the extra lane, and within it they obey the
// up/down rule: once a packet has moved away from a root, it never moves towards it again.
// The rule allows some path between any two switches, so a detour always exists.
type Detour struct {
	Course
	m     *topology.Machine
	depth []int32 // by switch: hops from the root. Nil if no detour is needed

	// Detours are sought on first use: a large machine has too many to list.
	mutex sync.Mutex
	found map[Trip][]Hop
}

// maxRemembered bounds the memory of detours. Forgetting costs only time.
const maxRemembered = 1 << 17

// NewDetour returns c as a Router for m, which must be in one piece. Only if c is broken does it take the extra lane.
func NewDetour(m *topology.Machine, c Course, broken bool) *Detour {
	d := &Detour{Course: c, m: m, found: map[Trip][]Hop{}}
	if broken {
		d.depth = m.Distances(rootNearDamage(m))
	}
	return d
}

// rootNearDamage prefers a switch beside a fault, as the rule forbids no short way past the root.
func rootNearDamage(m *topology.Machine) topology.Switch {
	root := topology.NoSwitch
	for _, gap := range m.Damage.Links {
		if first, end := m.NodesOf(gap.To); first < end {
			return gap.To
		}
		if !m.Failed(gap.To) {
			root = gap.To
		}
	}
	if m.Nodes() > 0 {
		return m.Hosts[0].Switch
	}
	return root
}

// Detours reports whether the extra lane is in use.
func (d *Detour) Detours() bool { return d.depth != nil }

// Lanes implements Router.
func (d *Detour) Lanes() int {
	if !d.Detours() {
		return d.Course.Lanes()
	}
	return d.Course.Lanes() + 1
}

// Distance implements Router.
func (d *Detour) Distance(from, to topology.Node) int {
	return len(d.Route(make([]Hop, 0, 16), from, to))
}

// Route implements Router.
func (d *Detour) Route(hops []Hop, from, to topology.Node) []Hop {
	return d.travel(hops, Trip{d.m.Hosts[from].Switch, d.m.Hosts[to].Switch, from, to})
}

func (d *Detour) travel(hops []Hop, t Trip) []Hop {
	route, usable := d.Follow(hops, t)
	if usable {
		return route
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	detour, known := d.found[t]
	if !known {
		if len(d.found) >= maxRemembered {
			clear(d.found)
		}
		detour = d.seek(t)
		d.found[t] = detour
	}
	return append(route[:len(hops)], detour...)
}

// stop is a switch that a detour might pass.
type stop struct {
	at         topology.Switch
	descending bool
}

// lead is the beginning of a possible detour.
type lead struct {
	stop
	before       *lead
	link         topology.Link // from before
	hops, guess  int           // so far, and in all
	serial       int
	courseUsable bool
}

// seek finds a short detour by A* search, guided by the length of the Course.
func (d *Detour) seek(t Trip) []Hop {
	var scratch []Hop
	open := &leads{{stop: stop{at: t.From}}}
	reached := map[stop]int{{at: t.From}: 0}
	for serial := 0; ; {
		here := heap.Pop(open).(*lead)
		if here.courseUsable {
			return d.finish(here, t)
		}
		for l := d.m.First[here.at]; l < d.m.First[here.at+1]; l++ {
			next := stop{at: d.m.To[l]}
			if next.at == topology.NoSwitch {
				continue
			}
			next.descending = Descends(d.depth, here.at, next.at)
			if hops, seen := reached[next]; here.descending && !next.descending || seen && hops <= here.hops+1 {
				continue
			}
			reached[next] = here.hops + 1
			serial++
			step := &lead{stop: next, before: here, link: l, hops: here.hops + 1, serial: serial}
			scratch, step.courseUsable = d.Follow(scratch[:0], Trip{next.at, t.To, t.Src, t.Dst})
			step.guess = step.hops + len(scratch)
			heap.Push(open, step)
		}
	}
}

// Descends reports whether a hop leads down, for the up/down rule. Equal depths go by switch number.
func Descends(depth []int32, from, to topology.Switch) bool {
	return depth[to] > depth[from] || depth[to] == depth[from] && to > from
}

// finish returns the whole route: the lead on the extra lane, then the Course.
func (d *Detour) finish(last *lead, t Trip) []Hop {
	route := make([]Hop, last.hops, last.guess)
	for step := last; step.before != nil; step = step.before {
		route[step.hops-1] = Hop{step.link, Lane(d.Course.Lanes())}
	}
	t.From = last.at
	route, _ = d.Follow(route, t)
	return route
}

// leads is a heap, shortest first. Among equals it goes deep, and by the highest port: that undoes
// dimension order, and so leaves a broken line soonest.
type leads []*lead

func (h leads) Len() int      { return len(h) }
func (h leads) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *leads) Push(x any)   { *h = append(*h, x.(*lead)) }

func (h *leads) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

func (h leads) Less(i, j int) bool {
	a, b := h[i], h[j]
	switch {
	case a.guess != b.guess:
		return a.guess < b.guess
	case a.courseUsable != b.courseUsable:
		return a.courseUsable
	}
	return a.serial > b.serial
}
