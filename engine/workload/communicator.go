package workload

import "github.com/toruscope/toruscope/engine/workload/program"

// communicator is who makes a call, and what keeps its messages from matching those of any other.
// A call counts its members and its tags from 0, and the communicator translates both.
type communicator struct {
	ranks []program.Rank // by member; nil if each member is the rank of its own number
	// context is the first of the call's own tags. No wildcard takes a negative one.
	context program.Tag
}

// translate turns a member's step into its rank's, and sees to it that the streams which it forks are translated too.
func (c *communicator) translate(member program.Rank, s *program.Step) {
	if c.ranks == nil && c.context == 0 {
		return
	}
	for i := range s.Ops {
		op := &s.Ops[i]
		op.Tag += c.context
		if c.ranks != nil && op.Peer != program.AnySource {
			op.Peer = c.ranks[op.Peer]
		}
	}
	for i := range s.Forks {
		s.Forks[i].Program = &memberStream{s.Forks[i].Program, c, member}
	}
}

// memberStream is a stream that a member of a communicator has forked.
type memberStream struct {
	program program.Program
	comm    *communicator
	member  program.Rank
}

func (m *memberStream) Next(_ program.Rank, done []program.OpID, s *program.Step) bool {
	more := m.program.Next(m.member, done, s)
	m.comm.translate(m.member, s)
	return more
}

func (m *memberStream) Watches() bool { return program.Watches(m.program) }
