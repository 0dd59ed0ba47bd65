package sim

import "github.com/toruscope/toruscope/engine/workload/program"

// mailbox is a rank's part in matching messages with receives.
type mailbox struct {
	// listed counts its receives and unexpected messages in sim.queues.
	listed int32
	oldest messageID // of the ring of all its unexpected messages, from which a wildcardIndex is begun
	// first is a receive that was posted when none was listed. Most steps post no other,
	// and it needs neither a record nor a queue.
	first struct {
		src    program.Rank
		tag    program.Tag
		id     program.OpID
		posted bool
	}
	// lone says that the oldest unexpected message came when nothing was listed, and is in no queue yet. Most often its receive comes next.
	lone bool
}

// mayPostFirst says whether a receive would be the rank's first, and has no wildcard.
func (b *mailbox) mayPostFirst(op *program.Op) bool {
	return !b.first.posted && b.listed == 0 && !hasWildcard(op)
}

func (r *rank) postFirst(op *program.Op) {
	r.first.posted, r.first.src, r.first.tag, r.first.id = true, op.Peer, op.Tag, op.ID
	r.Post(program.Recv)
}

// expects says whether m fits the rank's first receive.
func (b *mailbox) expects(m *message) bool {
	return b.first.posted && b.first.src == m.src && b.first.tag == m.tag
}

// takeFirst gives m the rank's first receive if that fits.
func (b *mailbox) takeFirst(m *message) bool {
	if !b.expects(m) {
		return false
	}
	b.first.posted, m.recv = false, b.first.id
	return true
}

// matchMessage gives message m the oldest of r's receives that fits, or else keeps it as unexpected.
func (s *sim) matchMessage(r *rank, m *message) bool {
	if r.takeFirst(m) {
		return true
	}
	all, key := s.messages.Items, m.envelope()
	if r.listed == 0 && (r.rare == nil || !r.rare.indexed) {
		r.addUnexpected(all, m)
		r.lone = true
		return false
	}
	if r.lone {
		s.enqueueLone(r)
	}
	exact, queued := s.queues.find(key)
	found := none
	if queued && all[s.queues.at(exact).first].mode == posted {
		found = exact
	}
	if r.rare != nil && r.rare.wildcards != 0 {
		found = s.tryWildcards(r, key, found)
	}
	if found == none {
		s.enqueue(exact, queued, m)
		r.addUnexpected(all, m)
		if r.rare != nil && r.rare.indexed {
			s.unexpected.add(m)
		}
		return false
	}
	receive := s.dequeue(found)
	m.recv = receive.recv
	r.listed--
	s.discard(receive)
	return true
}

// none is no place in a table.
const none = -1

func (s *sim) enqueueLone(r *rank) {
	m := &s.messages.Items[r.oldest]
	place, queued := s.queues.find(m.envelope())
	s.enqueue(place, queued, m)
	r.lone = false
}

// enqueue puts m last in the queue of its envelope, which has been looked for.
func (s *sim) enqueue(place int, queued bool, m *message) {
	if queued {
		s.queues.at(place).push(s.messages.Items, m.id)
		return
	}
	m.next = 0
	s.queues.add(place, m.envelope(), list{m.id, m.id})
}

func (s *sim) dequeue(place int) *message {
	queue := s.queues.at(place)
	m := &s.messages.Items[queue.pop(s.messages.Items)]
	if queue.first == 0 {
		s.queues.remove(place)
	}
	return m
}

// matchReceive returns the oldest unexpected message that fits a new receive. If there is none, it posts the receive and returns 0.
func (s *sim) matchReceive(r *rank, op *program.Op) messageID {
	if r.lone {
		if m := &s.messages.Items[r.oldest]; m.src == op.Peer && m.tag == op.Tag {
			r.lone, r.listed, r.oldest, m.recv = false, 0, 0, op.ID
			return m.id
		}
		s.enqueueLone(r)
	}
	key := envelope{r.id, op.Peer, op.Tag}
	if hasWildcard(op) {
		if i := s.findUnexpected(r, key); i != 0 {
			key = s.messages.Items[i].envelope() // of which it is the oldest
		}
	}
	place, queued := s.queues.find(key)
	if queued && s.messages.Items[s.queues.at(place).first].mode != posted {
		m := s.dequeue(place)
		r.removeUnexpected(s.messages.Items, m)
		if r.rare != nil && r.rare.indexed {
			s.unexpected.remove(m)
		}
		m.recv = op.ID
		return m.id
	}

	i := s.messages.Take()
	s.turns++
	r.listed++
	m := &s.messages.Items[i]
	m.id, m.mode, m.src, m.dst, m.tag, m.recv, m.order = i, posted, op.Peer, r.id, op.Tag, op.ID, s.turns
	s.enqueue(place, queued, m)
	if hasWildcard(op) {
		r.more().wildcards++
	}
	if s.crowded() {
		s.refuse(r, op)
	}
	return 0
}

func (b *mailbox) addUnexpected(all []message, m *message) {
	b.listed++
	if b.oldest == 0 {
		b.oldest, m.older, m.newer = m.id, m.id, m.id
		return
	}
	m.older, m.newer = all[b.oldest].older, b.oldest
	all[m.older].newer, all[m.newer].older = m.id, m.id
}

func (b *mailbox) removeUnexpected(all []message, m *message) {
	b.listed--
	if m.newer == m.id {
		b.oldest = 0
		return
	}
	all[m.older].newer, all[m.newer].older = m.newer, m.older
	if b.oldest == m.id {
		b.oldest = m.newer
	}
}
