package sim

import (
	"github.com/toruscope/toruscope/engine/pool"
	"github.com/toruscope/toruscope/engine/program"
)

// matcher pairs messages with receives.
type matcher struct {
	pairs   pool.Pool[pair]
	waiting uint32 // counts all that ever waited for a match

	turns     uint32 // counts all that are handled in order
	enrolling bool   // see order.go
}

// pairID is an index into matcher.pairs. Pair 0 stands for none, and its counts mean nothing.
type pairID = int32

// pair is what is outstanding from one rank to another. A receiver reuses a pair that has
// no users for its next sender, so that memory follows what is in flight.
type pair struct {
	src   program.Rank
	next  pairID
	users int32 // messages that have it and are not yet matched, and posted receives

	sent, admitted uint32 // messages that are handled in order
	early          list   // those that overtook one, in order

	receives, unexpected list
}

// mailbox is a rank's part in matching.
type mailbox struct {
	pairs pairID // the first of those that send to this rank
	// listed counts the receives and the unexpected messages in the rank's pairs and wildcards.
	listed int32
	// first is a receive that was posted when there were none of those. Most steps post no other,
	// and it needs neither a record nor a pair.
	first struct {
		posted bool
		src    program.Rank
		tag    program.Tag
		id     program.OpID
	}
}

// maxChain is how many pairs a search may pass before the receiver's table grows.
const maxChain = 6

func newMatcher() matcher { return matcher{pairs: pool.New[pair](64)} }

// chainOf returns the head of the list in which r keeps its pair with src.
func (r *rank) chainOf(src program.Rank) *pairID {
	if r.rare == nil || r.rare.table == nil {
		return &r.pairs
	}
	// Fibonacci hashing, since senders are often a power of two apart.
	return &r.rare.table[uint64(uint32(src)*0x9E3779B9)*uint64(len(r.rare.table))>>32]
}

// usePair returns the pair from src to r, with one more user.
func (m *matcher) usePair(r *rank, src program.Rank) pairID {
	chain, pairs := r.chainOf(src), m.pairs.Items
	spare, length := pairID(0), 0
	for i := *chain; i != 0; i = pairs[i].next {
		p := &pairs[i]
		if p.src == src {
			p.users++
			return i
		}
		length++
		if p.users == 0 {
			spare = i
		}
	}
	if spare != 0 {
		pairs[spare].src, pairs[spare].users = src, 1
		return spare
	}
	i := m.pairs.Take()
	m.pairs.Items[i], *chain = pair{src: src, next: *chain, users: 1}, i
	if length >= maxChain {
		m.spread(r)
	}
	return i
}

// chains returns the heads of all r's lists of pairs.
func (r *rank) chains() []pairID {
	if r.rare == nil || r.rare.table == nil {
		return []pairID{r.pairs}
	}
	return r.rare.table
}

// spread gives r a table four times as large.
func (m *matcher) spread(r *rank) {
	old, pairs := r.chains(), m.pairs.Items
	r.more().table = make([]pairID, 4*len(old))
	for _, i := range old {
		for i != 0 {
			chain, next := r.chainOf(pairs[i].src), pairs[i].next
			pairs[i].next, *chain = *chain, i
			i = next
		}
	}
}

// expects says whether m fits the rank's first receive.
func (b *mailbox) expects(m *message) bool {
	return b.first.posted && b.first.src == m.src && b.first.tag == m.tag
}

// takeFirst gives m, of pair p, the rank's first receive if that fits.
func (b *mailbox) takeFirst(m *message, p *pair) bool {
	if !b.expects(m) {
		return false
	}
	b.first.posted, m.recv = false, b.first.id
	p.users--
	return true
}

// matchMessage gives message m the oldest of r's receives that fits, or else keeps it as unexpected.
func (s *sim) matchMessage(r *rank, m *message) bool {
	if r.takeFirst(m, &s.pairs.Items[m.pair]) {
		return true
	}
	if m.pair == 0 {
		m.pair = s.usePair(r, m.src)
	}
	all, p := s.messages.Items, &s.pairs.Items[m.pair]
	found := p.receives.find(all, m.tag)
	if r.rare != nil && r.rare.wildcards.first != 0 {
		found = found.older(all, r.rare.wildcards.find(all, m.tag))
	}
	receive := found.remove(all)
	if receive == 0 {
		s.waiting++
		r.listed++
		m.order = s.waiting
		p.unexpected.push(all, m.id)
		return false
	}
	p.users--
	if found.list == &p.receives {
		p.users--
	}
	r.listed--
	m.recv = all[receive].recv
	s.discard(&all[receive])
	return true
}

// mayPostFirst says whether a receive would be the rank's first, and has no wildcard.
func (r *rank) mayPostFirst(op *program.Op) bool {
	return !r.first.posted && r.listed == 0 && op.Peer != program.AnySource && op.Tag != program.AnyTag
}

func (r *rank) postFirst(op *program.Op) {
	r.first.posted, r.first.src, r.first.tag, r.first.id = true, op.Peer, op.Tag, op.ID
	r.open.Recvs++
}

// matchReceive returns the oldest unexpected message that fits a new receive. If there is none, it posts the receive and returns 0.
func (s *sim) matchReceive(r *rank, op *program.Op) messageID {
	var found cursor
	var receives *list
	if op.Peer == program.AnySource {
		found, receives = s.oldestUnexpected(r, op.Tag), &r.more().wildcards
	} else {
		pair := s.usePair(r, op.Peer)
		p := &s.pairs.Items[pair]
		found, receives = p.unexpected.find(s.messages.Items, op.Tag), &p.receives
		if found.item != 0 {
			p.users--
		}
	}
	if i := found.remove(s.messages.Items); i != 0 {
		m := &s.messages.Items[i]
		s.pairs.Items[m.pair].users--
		m.recv = op.ID
		r.listed--
		return i
	}

	i := s.messages.Take()
	s.waiting++
	r.listed++
	m := &s.messages.Items[i]
	m.id, m.mode, m.src, m.dst, m.tag, m.recv, m.order = i, posted, op.Peer, r.id, op.Tag, op.ID, s.waiting
	receives.push(s.messages.Items, i)
	if s.crowded() {
		s.refuse(r, op)
	}
	return 0
}

func (s *sim) oldestUnexpected(r *rank, tag program.Tag) (found cursor) {
	for _, i := range r.chains() {
		for ; i != 0; i = s.pairs.Items[i].next {
			found = found.older(s.messages.Items, s.pairs.Items[i].unexpected.find(s.messages.Items, tag))
		}
	}
	return found
}
