package deadlock

import (
	"slices"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// follower records routes in the graph, and how many pairs of nodes use each link.
type follower struct {
	*dependencies
	router    routing.Router
	forwarder routing.Forwarder // nil if routes come only whole
	load      []int64           // by link

	route []routing.Hop
	// For a forwarder: the channels that the routes to one destination have reached, in the order of their finding.
	reached []reach
	index   []int32 // by channel: its place in reached, if that place names it
}

// reach is a channel on the way to a destination.
type reach struct {
	channel channel
	next    int32 // the place of the channel after it, or noPlace
	pairs   int64 // that enter the network by it; in the end, all that pass
}

const noPlace = -1

// source is a node that stands for a number of nodes with the same routes, or, with a count of 0, a switch's own traffic.
type source struct {
	at    topology.Switch
	node  topology.Node
	count int64
}

func newFollower(g *dependencies, r routing.Router) *follower {
	f := &follower{dependencies: g, router: r, forwarder: routing.ForwarderOf(r), load: make([]int64, g.m.Links())}
	if f.forwarder != nil {
		f.index = make([]int32, len(g.base))
	}
	return f
}

// follow adds the routes from some sources to one destination.
func (f *follower) follow(sources []source, to source) {
	if f.forwarder != nil {
		f.forward(sources, to, 0)
		f.forward(sources, to, 1)
		return
	}
	for _, from := range sources {
		route := f.whole(from, to)
		f.addRoute(route)
		for _, h := range route {
			f.load[h.Link] += from.count
		}
	}
}

func (f *follower) whole(from, to source) []routing.Hop {
	if to.count == 0 {
		f.route = f.router.(routing.SwitchRouter).Path(f.route[:0], from.at, to.at)
	} else {
		f.route = f.router.Route(f.route[:0], from.node, to.node)
	}
	return f.route
}

// forward follows each route of a class only until it joins an earlier one. The routes to one destination then cost
// one step for each channel, where on a ring of n switches they would cost n²/4.
func (f *follower) forward(sources []source, to source, class int) {
	f.reached = f.reached[:0]
	var starts []int32 // of each run of channels that one route found
	for _, from := range sources {
		trip := routing.Trip{From: from.at, To: to.at, Src: from.node, Dst: to.node}
		if from.at != to.at && f.forwarder.Class(trip) == class {
			starts = append(starts, int32(len(f.reached)))
			f.join(trip, from.count)
		}
	}
	// A run leads on only to earlier runs, so from the last to the first, each has all its traffic when its turn comes.
	end := int32(len(f.reached))
	for _, start := range slices.Backward(starts) {
		for i := start; i < end; i++ {
			r := f.reached[i]
			f.load[r.channel/f.lanes] += r.pairs
			if r.next != noPlace {
				f.reached[r.next].pairs += r.pairs
			}
		}
		end = start
	}
}

func (f *follower) join(trip routing.Trip, pairs int64) {
	for at, before := trip.From, int32(noPlace); at != trip.To; {
		hop := f.forwarder.Forward(trip, at)
		c := f.use(hop)
		place := f.index[c]
		known := int(place) < len(f.reached) && f.reached[place].channel == c
		if !known {
			place = int32(len(f.reached))
			f.index[c], f.reached = place, append(f.reached, reach{c, noPlace, 0})
		}
		if before == noPlace {
			f.reached[place].pairs += pairs
		} else {
			f.reached[before].next = place
			f.depend(f.reached[before].channel, c)
		}
		if known {
			return
		}
		at, before = f.m.To[hop.Link], place
	}
}
