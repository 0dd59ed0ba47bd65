package sim

import (
	"cmp"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// MPI handles the messages from one rank to another in the order of sending, so one that overtakes has to be held back.
// The plain way is to number each message within its pair of ranks, which costs it two look-ups. But in most runs no
// message between nodes can overtake: all first legs bypass the switches, and none is so much shorter than the one before.
// So those are numbered only from the moment that one might.

// ordering holds back the messages that have overtaken another.
type ordering struct {
	numbersAll bool // and not only the messages inside a node
	pairs      table[pair]
	held       table[messageID] // by turn
	perByte    units.Time       // of a leg that bypasses the switches
}

func newOrdering(c *config.Config) ordering {
	return ordering{pairs: newTable[pair](), held: newTable[messageID](), perByte: c.Switch.LogP.Bandwidth.PerByte()}
}

// pair counts the numbered messages from one rank to another, while there are any.
type pair struct{ sent, admitted, held uint32 }

func (m *message) pair() envelope { return envelope{dst: m.dst, src: m.src} }

// turn names the message of m's pair that has the given place.
func (m *message) turn(order uint32) envelope { return envelope{m.dst, m.src, program.Tag(order)} }

// takeTurn gives a new message, whose first leg has the given size, its place among those that are handled in order.
func (h *handshake) takeTurn(m *message, size units.Bytes) {
	h.turns++
	m.order = h.turns
	if h.numbersAll || m.local || size >= h.negligible {
		h.numberFrom(m)
	}
}

// numberFrom numbers a message that might overtake or be overtaken. Between nodes, that takes numbering all.
func (h *handshake) numberFrom(m *message) {
	if h.numbersAll || m.local {
		h.number(m)
	} else {
		h.numberAll()
	}
}

// keepTurn notices when a first leg that r sends by the bypass could arrive before its last.
func (h *handshake) keepTurn(r *rank, size units.Bytes) {
	passed := r.clock + units.Time(size)*h.perByte
	if passed < r.passed {
		h.numberAll()
	}
	r.passed = passed
}

func (h *handshake) number(m *message) {
	m.numbered, m.order = true, 0
	place, found := h.pairs.find(m.pair())
	if !found {
		h.pairs.add(place, m.pair(), pair{sent: 1})
		return
	}
	p := h.pairs.at(place)
	m.order = p.sent
	p.sent++
}

// numberAll numbers the messages whose turn is still to come, and all from now on.
func (h *handshake) numberAll() {
	if h.numbersAll {
		return
	}
	h.numbersAll = true
	var due []*message
	for i := range h.messages.Items {
		if m := &h.messages.Items[i]; !m.numbered && m.older == 0 && m.awaitsTurn() {
			due = append(due, m)
		}
	}
	stable.SortFunc(due, func(a, b *message) int { return cmp.Compare(int32(a.order-b.order), 0) })
	for _, m := range due {
		h.number(m)
	}
}

// awaitsTurn says whether the present leg is the first of a message that is handled in order.
func (m *message) awaitsTurn() bool {
	return m.leg == Data && m.mode == short || m.leg == Header && (m.mode == eager || m.mode == rendezvous)
}

// admit says whether a message is the next of its pair to be handled. If not, it is held until it is.
func (h *handshake) admit(r *rank, m *message) bool {
	place, _ := h.pairs.find(m.pair())
	p := h.pairs.at(place)
	if m.order != p.admitted {
		p.held++
		place, _ = h.held.find(m.turn(m.order))
		h.held.add(place, m.turn(m.order), m.id)
		return false
	}
	p.admitted++
	m.numbered = false
	switch {
	case p.admitted == p.sent:
		h.pairs.remove(place)
	case p.held != 0:
		if next, found := h.held.find(m.turn(p.admitted)); found {
			p.held--
			r.released = *h.held.at(next)
			h.held.remove(next)
		}
	}
	return true
}
