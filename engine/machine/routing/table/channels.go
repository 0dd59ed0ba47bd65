package table

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// ImportChannels is Import for SST/macro's tables. An entry is a channel: parallel links, which packets take in turn.
// If climb is set, a packet moves up one lane at every switch, and no route may need more than the given lanes.
func ImportChannels(m *topology.Machine, channel func(topology.Switch, topology.Node) ([]topology.Link, error), climb bool, lanes int) (routing.Router, error) {
	channels := map[entry][]topology.Link{}
	t, err := newImported(m, Source{Link: func(at topology.Switch, to topology.Node) (topology.Link, error) {
		links, err := channel(at, to)
		if err != nil {
			return 0, err
		}
		working := links[:0:0]
		for _, l := range links {
			if m.To[l] != topology.NoSwitch {
				working = append(working, l)
			}
		}
		if len(working) == 0 {
			return links[0], nil
		}
		if len(working) > 1 {
			channels[entry{at, to}] = working
		}
		return working[int(to)%len(working)], nil
	}})
	if err != nil {
		return nil, err
	}
	t.lanes = lanes
	if climb {
		t.climb = 1
		if longest := t.longest(); longest >= lanes {
			return nil, fmt.Errorf("a route passes %d switches, so switch.router.num_vcs must be at least that, not %d", longest+1, lanes)
		}
	}
	r := importedRouter{Detour: routing.NewDetour(m, t, t.broken)}
	if t.broken || len(channels) == 0 {
		return r, nil
	}
	return &channelled{r, t, channels}, nil
}

// longest returns the most hops of any route.
func (t *imported) longest() int {
	var hops []routing.Hop
	most, edge := 0, t.m.Edge()
	for to, host := range t.m.Hosts {
		for _, from := range edge {
			hops, _ = t.Follow(hops[:0], routing.Trip{From: from, To: host.Switch, Dst: topology.Node(to)})
			most = max(most, len(hops))
		}
	}
	return most
}

type entry struct {
	at topology.Switch
	to topology.Node
}

// channelled is a routing.Sprayer.
type channelled struct {
	routing.Router
	tables   *imported
	channels map[entry][]topology.Link // those of more than one link
}

// Sprays implements routing.Sprayer.
func (*channelled) Sprays() {}

// Parts implements routing.HopRouter.
func (*channelled) Parts() int { return 0 }

// NewSteering implements routing.HopRouter.
func (c *channelled) NewSteering(routing.Queues) routing.Steering {
	return &channelTurns{c, map[entry]int{}}
}

type channelTurns struct {
	*channelled
	turns map[entry]int
}

// Next implements routing.Steering.
func (c *channelTurns) Next(at topology.Switch, p *routing.Packet) routing.Hop {
	to := topology.Node(p.To)
	t, e := c.tables, entry{at, to}
	l := t.m.First[at] + topology.Link(row(t.port, int(to), t.m.Switches())[at])
	if links := c.channels[e]; links != nil {
		l = links[c.turns[e]%len(links)]
		c.turns[e]++
	}
	return routing.Hop{Link: l, Lane: p.Lane + t.climb}
}
