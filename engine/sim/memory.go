package sim

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/arbiter"
	"github.com/toruscope/toruscope/engine/sim/network/snappr"
	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/units"
)

// memory is the memory of every node, in one of SST/macro's three models. LogP's is a queue.
// PISCES's has a few channels, whose accesses go piece by piece through one cut-through arbiter. SNAPPR's is in channels.go.
type memory struct {
	queue   bool
	latency units.Time // LogP's
	// perByte is the pace of one access, and sharedPerByte that of all of a node's together.
	perByte, sharedPerByte units.Time
	piece                  units.Bytes
	channels               int32

	free     []units.Time   // LogP's, by node
	banks    []bank         // PISCES's, by node
	snappr   *snappr.Memory // or nil
	accesses pool.Pool[access]
}

type bank struct {
	arbiter.Resource
	busy        int32 // channels
	first, last int32 // accesses that wait for one
}

type access struct {
	left    units.Bytes
	spacing units.Time
	node    topology.Node
	then    int32 // for sim.proceed
	next    int32

	// For SNAPPR's.
	piece units.Bytes
	phase phase
}

func newMemory(c config.Memory, nodes int) memory {
	if c.Model == config.LogP {
		return memory{queue: true, latency: c.Latency, perByte: c.Bandwidth.PerByte(), free: make([]units.Time, nodes)}
	}
	if c.Model == config.Snappr {
		return memory{snappr: snappr.NewMemory(c, nodes), piece: c.FlowMTU, channels: int32(c.NumChannels), accesses: pool.New[access](64)}
	}
	m := memory{banks: make([]bank, nodes)}
	m.perByte, m.sharedPerByte = c.MaxSingleBandwidth.PerByte(), c.TotalBandwidth.PerByte()
	m.piece, m.channels = c.MTU, int32(c.Channels)
	m.accesses = pool.New[access](64)
	for i := range m.banks {
		m.banks[i].Pace = arbiter.NewPace(config.CutThrough, m.sharedPerByte)
	}
	return m
}

// enqueue returns the end of an access to LogP memory that takes extra more for each byte.
func (m *memory) enqueue(node topology.Node, now units.Time, size units.Bytes, extra units.Time) units.Time {
	free := &m.free[node]
	*free = max(now, *free) + m.latency + units.Time(size)*(extra+m.perByte)
	return *free
}

// pass returns the end of the next piece of an access to PISCES memory.
func (m *memory) pass(a *access, now units.Time) units.Time {
	size := min(a.left, m.piece)
	a.left -= size
	_, end := m.banks[a.node].Pass(now, int64(size), a.spacing)
	return end
}

// accessFor keeps r busy for an access.
func (s *sim) accessFor(r *rank, size units.Bytes, extra units.Time) {
	switch m := &s.memory; {
	case m.queue:
		s.sleepUntil(r, m.enqueue(r.node, r.clock, size, extra), event.Local)
	case r.lead != 0 && m.snappr != nil:
		s.sleepUntil(r, m.passChannels(r.node, r.clock, size, extra), event.Memory)
	case r.lead != 0:
		b, end := &m.banks[r.node], r.clock
		if size <= min(m.piece, units.GiB) && b.IsIdleFor(end, int64(size), extra+m.perByte) {
			b.PassIdle(end, int64(size), extra+m.perByte)
			s.sleepUntil(r, b.IdleTail(end, int64(size), extra+m.perByte), event.Wake)
			return
		}
		for ; size > 0; size -= m.piece {
			_, end = b.Pass(end, int64(min(size, m.piece)), extra+m.perByte)
		}
		s.sleepUntil(r, end, event.Wake)
	default:
		r.asleep = true
		s.access(r.node, size, extra, ^int32(r.id))
	}
}

// access starts an access now, and gives then to sim.proceed at its end.
func (s *sim) access(node topology.Node, size units.Bytes, extra units.Time, then int32) {
	m := &s.memory
	if m.queue {
		s.schedule(m.enqueue(node, s.now, size, extra), event.Local, node, then)
		return
	}
	if m.snappr != nil {
		s.startChannels(node, size, extra, then)
		return
	}
	i := m.accesses.Take()
	m.accesses.Items[i] = access{left: size, spacing: extra + m.perByte, node: node, then: then}
	switch b := &m.banks[node]; {
	case b.busy < m.channels:
		b.busy++
		s.startPiece(i)
	case b.first == 0:
		b.first, b.last = i, i
	default:
		m.accesses.Items[b.last].next, b.last = i, i
	}
}

func (s *sim) startPiece(i int32) {
	a := &s.memory.accesses.Items[i]
	s.schedule(s.memory.pass(a, s.now), event.Memory, a.node, i)
}

// endPiece handles a Memory event.
func (s *sim) endPiece(i int32) {
	m := &s.memory
	if m.snappr != nil {
		s.advanceChannels(i)
		return
	}
	a := m.accesses.Items[i]
	if a.left > 0 {
		s.startPiece(i)
		return
	}
	m.accesses.Put(i)
	s.unfinished = true
	s.proceed(a.then) // before the channel is free, as in SST/macro
	s.unfinished = false
	if b := &m.banks[a.node]; b.first == 0 {
		b.busy--
	} else {
		i, b.first = b.first, m.accesses.Items[b.first].next
		s.startPiece(i)
	}
}

// intoMemory starts a transfer between ranks of one node.
func (s *sim) intoMemory(m *message, size units.Bytes) {
	s.inNodes.Count(size)
	if size <= cachedSize {
		s.leaveMemory(m.id)
		return
	}
	m.inMemory = true
	s.access(m.dstNode, size, 0, m.id)
}

func (s *sim) leaveMemory(i messageID) {
	m := &s.messages.Items[i]
	m.inMemory = false
	node := m.dstNode
	if m.releases() {
		s.arriveLocally(s.now, node, s.release(i))
	}
	s.arriveLocally(s.now, node, i)
}

// split gives the causes of an access's time.
func (m *memory) split(s *network.Split, size units.Bytes, extra units.Time) {
	n := units.Time(size)
	switch {
	case m.queue:
		s.Give("node.proc.frequency", n*extra)
		s.Give("node.memory.latency", m.latency)
		s.Give("node.memory.bandwidth", n*m.perByte)
	case m.snappr != nil:
		m.splitChannels(s, size, extra)
	case extra+m.perByte < m.sharedPerByte:
		s.Give("node.memory.total_bandwidth", n*m.sharedPerByte)
	default:
		s.Give("node.proc.frequency", n*extra)
		s.Give("node.memory.max_single_bandwidth", n*m.perByte)
	}
	s.GiveRest(network.Contention)
}
