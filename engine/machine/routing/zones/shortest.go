package zones

import (
	"math"
	"slices"

	"github.com/toruscope/toruscope/engine/formats/platform"
)

const (
	unreached = math.MaxInt32 / 2 // so that two can be added
	noRoute   = -1
)

// shortest holds, for each pair of a zone's members, the chain of its routes that has the fewest links.
// Which of several such chains is taken decides what flows share, so the two searches break ties as SimGrid's do.
type shortest struct {
	routes []platform.Route
	number map[platform.PointID]int32
	last   [][]int32 // by the numbers of two members: the last route of their chain, or noRoute
}

// newShortest numbers members in the order in which they first come.
func newShortest(z *platform.Zone, members []platform.PointID) *shortest {
	s := &shortest{routes: z.Routes, number: map[platform.PointID]int32{}}
	for _, p := range members {
		if _, seen := s.number[p]; !seen {
			s.number[p] = int32(len(s.number))
		}
	}
	for range len(s.number) {
		s.last = append(s.last, slices.Repeat([]int32{noRoute}, len(s.number)))
	}
	return s
}

// chain appends the routes from one member to another, if any lead there.
func (s *shortest) chain(chain []*platform.Route, from, to platform.PointID) []*platform.Route {
	last := s.last[s.number[from]]
	for to != from && last[s.number[to]] != noRoute {
		route := &s.routes[last[s.number[to]]]
		chain, to = append(chain, route), route.From
	}
	slices.Reverse(chain)
	return chain
}

// floyd tries each member in turn as a stop on the way, and keeps a chain unless that gives a shorter one.
func floyd(z *platform.Zone) *shortest {
	s := newShortest(z, z.Members)
	n := len(s.last)
	length, neighbours := make([][]int32, n), make([][]int32, n)
	for i := range length {
		length[i] = slices.Repeat([]int32{unreached}, n)
	}
	for i, route := range z.Routes {
		if from, to := s.number[route.From], s.number[route.To]; from != to {
			length[from][to], s.last[from][to] = int32(len(route.Steps)), int32(i)
			neighbours[from], neighbours[to] = append(neighbours[from], to), append(neighbours[to], from)
		}
	}
	for stop := range n {
		if len(slices.Compact(neighbours[stop])) < 2 { // as for most hosts: no chain leads through it
			continue
		}
		for from := range n {
			if length[from][stop] == unreached {
				continue
			}
			for to, onward := range length[stop] {
				if through := length[from][stop] + onward; through < length[from][to] {
					length[from][to], s.last[from][to] = through, s.last[stop][to]
				}
			}
		}
	}
	return s
}

// dijkstra grows the chains from each member, nearest first, and among equals in the order in which the routes name them.
func dijkstra(z *platform.Zone) *shortest {
	var named []platform.PointID
	for _, route := range z.Routes {
		named = append(named, route.From, route.To)
	}
	s := newShortest(z, append(named, z.Members...))
	type edge struct{ route, to, links int32 }
	leaving := make([][]edge, len(s.last))
	for i, route := range z.Routes {
		from := s.number[route.From]
		leaving[from] = append(leaving[from], edge{int32(i), s.number[route.To], int32(len(route.Steps))})
	}
	for from, last := range s.last {
		length := slices.Repeat([]int32{unreached}, len(last))
		length[from] = 0
		reached := map[int32][]int32{0: {int32(from)}} // by length
		for near := int32(0); len(reached) > 0; near++ {
			slices.Sort(reached[near])
			for _, at := range reached[near] {
				for _, e := range leaving[at] {
					if far := near + e.links; far < length[e.to] {
						length[e.to], last[e.to], reached[far] = far, e.route, append(reached[far], e.to)
					}
				}
			}
			delete(reached, near)
		}
	}
	return s
}
