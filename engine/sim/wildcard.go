package sim

import (
	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// A message fits three envelopes besides its own: those with a wildcard for the source, for the tag, and for both.
// A receive with a wildcard waits in the queue of its envelope like any other, and a message looks in all four.
// The other way round, a receive finds the oldest unexpected message that it fits through a wildcardIndex.

func hasWildcard(op *program.Op) bool {
	return op.Peer == program.AnySource || op.Tag == program.AnyTag
}

// wildcardsFor returns how many envelopes with wildcards fit a message's, and those. Negative tags are
// the workloads' own, as for collectives among point-to-point messages, and no wildcard for the tag takes them.
func wildcardsFor(e envelope) (int, [3]envelope) {
	all := [...]envelope{{e.dst, program.AnySource, e.tag}, {e.dst, e.src, program.AnyTag}, {e.dst, program.AnySource, program.AnyTag}}
	if e.tag < 0 {
		return 1, all
	}
	return len(all), all
}

// tryWildcards returns the place of the oldest receive that fits a message, given that of the oldest with no wildcard.
func (s *sim) tryWildcards(r *rank, key envelope, exact int) int {
	oldest, front := exact, func(place int) *message { return &s.messages.Items[s.queues.at(place).first] }
	n, fitting := wildcardsFor(key)
	for _, wanted := range fitting[:n] {
		place, queued := s.queues.find(wanted)
		if queued && front(place).mode == posted && (oldest == none || int32(front(place).order-front(oldest).order) < 0) {
			oldest = place
		}
	}
	if oldest != exact {
		r.rare.wildcards--
	}
	return oldest
}

// wildcardIndex lists unexpected messages, oldest first, under each envelope with a wildcard that they fit.
// It holds only those of the ranks that have posted such a receive.
type wildcardIndex struct {
	lists table[list]
	links [][3]neighbours // by message, and then as in wildcardsFor
}

type neighbours struct{ older, newer messageID }

// findUnexpected returns the oldest of r's unexpected messages that fits an envelope with a wildcard, or 0.
func (s *sim) findUnexpected(r *rank, wanted envelope) messageID {
	if rare := r.more(); !rare.indexed {
		rare.indexed = true
		for i := r.oldest; i != 0; {
			m := &s.messages.Items[i]
			s.unexpected.add(m)
			if i = m.newer; i == r.oldest {
				break
			}
		}
	}
	if place, found := s.unexpected.lists.find(wanted); found {
		return s.unexpected.lists.at(place).first
	}
	return 0
}

func (x *wildcardIndex) add(m *message) {
	if missing := int(m.id) + 1 - len(x.links); missing > 0 {
		x.links = pool.Extend(x.links, missing)
	}
	n, fitting := wildcardsFor(m.envelope())
	for k, key := range fitting[:n] {
		place, found := x.lists.find(key)
		if !found {
			x.links[m.id][k] = neighbours{}
			x.lists.add(place, key, list{m.id, m.id})
			continue
		}
		l := x.lists.at(place)
		x.links[m.id][k], x.links[l.last][k].newer = neighbours{older: l.last}, m.id
		l.last = m.id
	}
}

func (x *wildcardIndex) remove(m *message) {
	n, fitting := wildcardsFor(m.envelope())
	for k, key := range fitting[:n] {
		place, _ := x.lists.find(key)
		l, near := x.lists.at(place), x.links[m.id][k]
		// The ends of the list have the neighbour 0, which is no message, so its links may be written.
		x.links[near.older][k].newer, x.links[near.newer][k].older = near.newer, near.older
		if l.first == m.id {
			l.first = near.newer
		}
		if l.last == m.id {
			l.last = near.older
		}
		if l.first == 0 {
			x.lists.remove(place)
		}
	}
}
