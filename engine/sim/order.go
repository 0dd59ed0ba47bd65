package sim

import (
	"cmp"

	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// MPI handles the messages from one rank to another in the order of sending, so one that overtakes has to be held back.
// That costs each two look-ups. But in most runs no message between nodes can overtake: their first legs all
// take LogP, and none is so much shorter than the one before. So none of those is enrolled until one might.

// ordering holds back the messages that have overtaken another.
type ordering struct {
	enrolling bool // all messages, and not only those inside a node
	pairs     table[pair]
	held      table[messageID] // by turn
}

// pair counts the enrolled messages from one rank to another, while there are any.
type pair struct{ sent, admitted, held uint32 }

func (m *message) pair() envelope { return envelope{dst: m.dst, src: m.src} }

// turn names the message of m's pair that has the given place.
func (m *message) turn(order uint32) envelope { return envelope{m.dst, m.src, program.Tag(order)} }

// takeTurn gives a new message, whose first leg has the given size, its place among those that are handled in order.
func (s *sim) takeTurn(m *message, size units.Bytes) {
	s.turns++
	m.order = s.turns
	if s.enrolling || m.apart == 0 {
		s.enrol(m)
	} else if size >= s.negligible {
		s.enrolAll()
	}
}

// keepTurn follows the sending of a first leg over LogP, by r.
func (s *sim) keepTurn(r *rank, size units.Bytes) {
	before := r.passed
	if r.passed = r.clock + s.logp.Carry(size); r.passed < before {
		s.enrolAll()
	}
}

func (s *sim) enrol(m *message) {
	m.enrolled, m.order = true, 0
	place, found := s.pairs.find(m.pair())
	if !found {
		s.pairs.add(place, m.pair(), pair{sent: 1})
		return
	}
	p := s.pairs.at(place)
	m.order = p.sent
	p.sent++
}

// enrolAll enrols the messages whose turn is still to come, and all from now on.
func (s *sim) enrolAll() {
	if s.enrolling {
		return
	}
	s.enrolling = true
	var due []*message
	for i := range s.messages.Items {
		if m := &s.messages.Items[i]; !m.enrolled && m.older == 0 && m.awaitsTurn() {
			due = append(due, m)
		}
	}
	stable.SortFunc(due, func(a, b *message) int { return cmp.Compare(int32(a.order-b.order), 0) })
	for _, m := range due {
		s.enrol(m)
	}
}

// awaitsTurn says whether the present leg is the first of a message that is handled in order.
func (m *message) awaitsTurn() bool {
	const firstLegs = 1<<(8*uint(short)+uint(Data)) | 1<<(8*uint(eager)+uint(Header)) | 1<<(8*uint(rendezvous)+uint(Header))
	return uint64(firstLegs)>>((8*uint(m.mode)+uint(m.leg))&63)&1 != 0
}

// admit says whether a message is the next of its pair to be handled. If not, it is held until it is.
func (s *sim) admit(r *rank, m *message) bool {
	place, _ := s.pairs.find(m.pair())
	p := s.pairs.at(place)
	if m.order != p.admitted {
		p.held++
		place, _ = s.held.find(m.turn(m.order))
		s.held.add(place, m.turn(m.order), m.id)
		return false
	}
	p.admitted++
	m.enrolled = false
	switch {
	case p.admitted == p.sent:
		s.pairs.remove(place)
	case p.held != 0:
		if next, found := s.held.find(m.turn(p.admitted)); found {
			p.held--
			r.released = *s.held.at(next)
			s.held.remove(next)
		}
	}
	return true
}
