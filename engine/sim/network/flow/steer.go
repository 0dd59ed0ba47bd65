package flow

import (
	"math"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/units"
)

// mostAbreast is the most parts of a transfer that are under way at once. The next is steered when one arrives. So, as with
// credits, a slow path keeps its parts for longer, and the first switch learns of a crowded link that is far away.
const mostAbreast = 4

// cut returns the parts of a transfer, and how many of them are under way at once. No part is smaller than a packet.
// The transfers that one NIC is sending spread its load between them, so each is then cut less, which saves time.
func cut(size, mtu units.Bytes, most, sending int) (parts, abreast int) {
	abreast = max(mostAbreast/sending, 1)
	parts = max(int(min((size+mtu-1)/mtu, units.Bytes(most*abreast/mostAbreast))), 1)
	return parts, min(parts, abreast)
}

// steerer cuts transfers into parts, and finds each its own route as if it were a packet.
// So a transfer is spread over the paths that an adaptive routing would use.
type steerer struct {
	net      *Network
	steering routing.Steering
	most     int // parts of a transfer
	mtu      units.Bytes

	backlog   []units.Bytes // by link: of the parts that have not arrived
	sending   []int32       // by NIC: its transfers that have not arrived
	transfers pool.Pool[cutTransfer]
	parts     pool.Pool[part]
	packet    routing.Packet
}

type cutTransfer struct {
	id    ID
	flow  routing.Flow
	bytes units.Bytes
	start units.Time
	// Of the parts that have arrived: the longest, and the sum.
	latency, drain units.Time

	unsent                units.Bytes
	unsentParts, underWay int
}

// part is a flow whose ID is the complement of its place in steerer.parts.
type part struct {
	transfer   int32 // its network.Transfer.ID
	whole      int32 // its place in steerer.transfers
	bytes      units.Bytes
	wholeBytes units.Bytes // of its transfer
	hops       []routing.Hop
	// follows means that it is right behind another part, and so has no latency to wait out.
	follows bool
}

// newSteerer returns nil unless the router wants transfers cut.
func newSteerer(n *Network, router routing.Router, mtu units.Bytes) *steerer {
	r, steers := router.(routing.HopRouter)
	if !steers || r.Parts() == 0 {
		return nil
	}
	s := &steerer{
		net: n, most: r.Parts(), mtu: mtu,
		backlog: make([]units.Bytes, n.machine.Links()), sending: make([]int32, n.machine.NICs()),
		transfers: pool.New[cutTransfer](0), parts: pool.New[part](0),
	}
	s.steering = r.NewSteering(s)
	return s
}

// Backlog implements routing.Queues.
func (s *steerer) Backlog(l topology.Link) units.Bytes { return s.backlog[l] }

// Room implements routing.Queues. Flows fill no buffers.
func (s *steerer) Room(routing.Hop) units.Bytes { return math.MaxInt64 }

func (s *steerer) start(t *network.Transfer) {
	s.sending[t.Flow.From]++
	parts, abreast := cut(t.Bytes, s.mtu, s.most, int(s.sending[t.Flow.From]))
	i := s.transfers.Take()
	s.transfers.Items[i] = cutTransfer{id: ID(t.ID), flow: t.Flow, bytes: t.Bytes, start: t.At, unsent: t.Bytes, unsentParts: parts}
	for range abreast {
		s.sendPart(i, t.At, false)
	}
}

func (s *steerer) sendPart(transfer int32, at units.Time, follows bool) {
	i := s.parts.Take()
	m, t, p := s.net.machine, &s.transfers.Items[transfer], &s.parts.Items[i]
	p.transfer, p.whole, p.wholeBytes = int32(t.id), transfer, t.bytes
	p.bytes, p.hops, p.follows = t.unsent/units.Bytes(t.unsentParts), p.hops[:0], follows
	t.unsent, t.unsentParts, t.underWay = t.unsent-p.bytes, t.unsentParts-1, t.underWay+1
	s.packet.Start(m, t.flow)
	for here := m.Attachment(t.flow.From).Switch; ; {
		hop, onward := s.packet.Steer(s.steering, here)
		if !onward {
			break
		}
		p.hops, here = append(p.hops, hop), m.To[hop.Link]
		s.backlog[hop.Link] += p.bytes
	}
	s.net.start(at, t.flow, p, p.bytes, ^ID(i))
}

// arrive ends a part. If that was its transfer's last, it makes a the arrival of the whole and returns true.
func (s *steerer) arrive(a *Arrival) bool {
	p := &s.parts.Items[^a.ID]
	for _, hop := range p.hops {
		s.backlog[hop.Link] -= p.bytes
	}
	i, now := p.whole, s.net.now
	s.parts.Put(int32(^a.ID))
	t := &s.transfers.Items[i]
	t.latency, t.drain, t.underWay = max(t.latency, a.Latency), min(t.drain+a.Drain, tooLate), t.underWay-1
	if t.unsentParts > 0 {
		s.sendPart(i, now, true)
	}
	if t.underWay > 0 {
		return false
	}
	// The time that a part lost to the others of its transfer is no contention.
	moving := now - t.start - t.latency
	a.ID, a.Latency, a.Drain = t.id, t.latency, min(t.drain, moving)
	a.Contention = moving - a.Drain
	s.sending[t.flow.From]--
	s.transfers.Put(i)
	return true
}
