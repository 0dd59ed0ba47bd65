package flow

import (
	"math"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/units"
)

// steerer cuts transfers into parts, and finds each its own route as if it were a packet.
// So a transfer is spread over the paths that an adaptive routing would use.
type steerer struct {
	net      *Network
	steering routing.Steering
	count    int // of the parts of a transfer

	backlog   []units.Bytes // by link: of the parts that have not arrived
	parts     pool.Pool[part]
	remaining map[int32]int // by transfer: parts that have not arrived
	packet    routing.Packet
}

// part is a flow whose ID is the complement of its place in steerer.parts.
type part struct {
	transfer int32
	bytes    units.Bytes
	hops     []routing.Hop
}

// newSteerer returns nil unless the router wants transfers cut.
func newSteerer(n *Network, router routing.Router) *steerer {
	r, steers := router.(routing.HopRouter)
	if !steers || r.Parts() == 0 {
		return nil
	}
	s := &steerer{net: n, count: r.Parts(), backlog: make([]units.Bytes, n.machine.Links()), parts: pool.New[part](0), remaining: map[int32]int{}}
	s.steering = r.NewSteering(s)
	return s
}

// Backlog implements routing.Queues.
func (s *steerer) Backlog(l topology.Link) units.Bytes { return s.backlog[l] }

// Room implements routing.Queues. Flows fill no buffers.
func (s *steerer) Room(routing.Hop) units.Bytes { return math.MaxInt64 }

func (s *steerer) start(t *network.Transfer) {
	m, left := s.net.machine, t.Bytes
	s.remaining[t.ID] = s.count
	for more := units.Bytes(s.count); more > 0; more-- {
		i := s.parts.Take()
		p := &s.parts.Items[i]
		p.transfer, p.bytes, p.hops = t.ID, left/more, p.hops[:0]
		left -= p.bytes
		s.packet.Start(m, t.Flow)
		for at := m.Attachment(t.Flow.From).Switch; ; {
			hop, onward := s.packet.Steer(s.steering, at)
			if !onward {
				break
			}
			p.hops, at = append(p.hops, hop), m.To[hop.Link]
			s.backlog[hop.Link] += p.bytes
		}
		s.net.start(t.At, t.Flow, p, p.bytes, ^ID(i))
	}
}

// arrive ends a part. If that was its transfer's last, it makes a the arrival of the whole and returns true.
func (s *steerer) arrive(a *Arrival) bool {
	p := &s.parts.Items[^a.ID]
	for _, hop := range p.hops {
		s.backlog[hop.Link] -= p.bytes
	}
	s.parts.Put(int32(^a.ID))
	if s.remaining[p.transfer]--; s.remaining[p.transfer] > 0 {
		return false
	}
	delete(s.remaining, p.transfer)
	// The time that it lost to its own other parts is no contention.
	own := units.Time(min(float64(a.Drain)*float64(s.count-1), float64(a.Contention)))
	a.ID, a.Drain, a.Contention = ID(p.transfer), a.Drain+own, a.Contention-own
	return true
}
