package sim

import (
	"github.com/toruscope/toruscope/engine/program"
	"github.com/toruscope/toruscope/engine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

// controlSize is the size of a header, a get and an acknowledgement.
const controlSize units.Bytes = 64

// messageID is an index into sim.messages.
type messageID = int32

// message is an MPI message on its way through the legs of its protocol, or a posted receive.
type message struct {
	bytes    units.Bytes
	src, dst program.Rank
	from, to topology.Node // theirs
	tag      program.Tag
	send     program.OpID
	recv     program.OpID

	id   messageID
	pair pairID // 0 until it needs one
	// order is at first a message's place among those of its pair or, with no pair, among all. Once it waits for a match, and
	// for a receive, it is the place among all that wait, for wildcards to find the oldest.
	order uint32
	next  messageID

	mode     mode
	leg      Leg
	express  bool // a short or an eager message to another node, from a rank that may take the express path
	watched  bool // the send is complete when the data has left the NIC
	inMemory bool // being copied between ranks of a node
	landed   bool // in the flow model, its data has arrived
}

// mode is a protocol.
type mode uint8

const (
	unused mode = iota
	posted      // no message, but a receive

	short  // copied, sent whole, and copied again
	direct // SST/macro's collectives, small: sent whole
	launch // sent whole, over LogP

	eager      // a header; the receiver gets the data at once, and copies it when it is matched
	rendezvous // a header; the receiver gets the data when it is matched
	pulled     // SST/macro's collectives, large: a rendezvous with no pinning and no acknowledgement
)

// inOrder says whether a message waits for those sent before it. SST/macro's collectives and launcher go by tag alone.
func (m mode) inOrder() bool { return (1<<short|1<<eager|1<<rendezvous)>>(m&7)&1 != 0 }

// list is a queue of messages, linked through their next fields.
type list struct{ first, last messageID }

func (l *list) push(all []message, i messageID) {
	all[i].next = 0
	if l.first == 0 {
		l.first = i
	} else {
		all[l.last].next = i
	}
	l.last = i
}

func (l *list) pop(all []message) messageID {
	i := l.first
	l.first = all[i].next
	return i
}

// cursor is a place in a list.
type cursor struct {
	list           *list
	previous, item messageID // item is 0 if nothing was found
}

// find returns the first entry whose tag fits.
func (l *list) find(all []message, tag program.Tag) cursor {
	previous, i := messageID(0), l.first
	for i != 0 && !fits(all[i].tag, tag) {
		previous, i = i, all[i].next
	}
	return cursor{l, previous, i}
}

// fits compares the tags of a send and a receive, in either order. Negative tags are
// the workloads' own, as for collectives among point-to-point messages, and no wildcard takes them.
func fits(a, b program.Tag) bool {
	return a == b || min(a, b) == program.AnyTag && max(a, b) >= 0
}

// older returns whichever of two finds has waited longer.
func (c cursor) older(all []message, d cursor) cursor {
	if c.item == 0 || d.item != 0 && int32(all[d.item].order-all[c.item].order) < 0 {
		return d
	}
	return c
}

// remove takes the entry, if there is one, out of its list.
func (c cursor) remove(all []message) messageID {
	switch {
	case c.item == 0:
	case c.previous == 0:
		c.list.first = all[c.item].next
	default:
		all[c.previous].next = all[c.item].next
		if c.list.last == c.item {
			c.list.last = c.previous
		}
	}
	return c.item
}

func (s *sim) discard(m *message) {
	m.mode = unused
	s.messages.Put(m.id)
}
