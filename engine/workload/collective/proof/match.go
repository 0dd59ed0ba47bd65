package proof

import (
	"cmp"
	"fmt"

	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// post starts an operation of a stream, and matches it if its counterpart is waiting.
func (p *prover) post(s *stream, posted program.Op, payload schedule.Payload) error {
	if posted.Peer < 0 || int(posted.Peer) >= p.Ranks {
		return fmt.Errorf("addresses rank %d, which does not exist", posted.Peer)
	}
	op := &operation{bytes: posted.Bytes, stream: s, id: posted.ID, peer: posted.Peer, kind: posted.Kind, combine: payload.Combine}
	key := envelope{s.rank, op.peer, posted.Tag}
	if op.kind == program.Recv {
		key.src, key.dst = key.dst, key.src
		s.receives = append(s.receives, op)
	} else if err := p.load(s, op, payload); err != nil {
		return err
	}
	s.Post(op.kind)

	c := p.channels[key]
	switch waiting := c.head; {
	case waiting == nil:
		p.channels[key] = channel{op, op}
	case waiting.kind == op.kind:
		c.tail.next = op
		p.channels[key] = channel{waiting, op}
	default:
		p.open--
		if waiting.next == nil {
			delete(p.channels, key)
		} else {
			p.channels[key], waiting.next = channel{waiting.next, c.tail}, nil
		}
		return p.match(op, waiting)
	}
	p.open++
	return nil
}

// load gives a send what its rank holds now.
func (p *prover) load(s *stream, op *operation, payload schedule.Payload) error {
	op.heard = s.heard
	if p.signals() {
		return nil
	}
	data, missing := p.memories[s.rank].read(payload.Spans)
	if missing >= 0 {
		return fmt.Errorf("sends rank %d %s, which it does not hold", op.peer, p.describe(missing))
	}
	op.data = data
	p.touch(s, data)
	if payload.Relay {
		op.data = s.last
	}
	if op.data.size() > op.bytes {
		return fmt.Errorf("sends rank %d a message of %d bytes that names %d", op.peer, op.bytes, op.data.size())
	}
	p.work, p.held = p.work+len(payload.Spans), p.held+len(op.data)
	return nil
}

func (p *prover) match(send, recv *operation) error {
	if send.kind == program.Recv {
		send, recv = recv, send
	}
	if send.bytes != recv.bytes {
		return fmt.Errorf("completes a mismatch: rank %d sends %d bytes, and rank %d expects %d", send.stream.rank, send.bytes, recv.stream.rank, recv.bytes)
	}
	recv.data, recv.heard = send.data, send.heard
	for _, op := range [...]*operation{send, recv} {
		op.stream.Complete(op.kind, op.id)
		p.wake(op.stream)
	}
	return nil
}

// stall describes the lowest rank that is left waiting, if any.
func (p *prover) stall() error {
	var first *operation
	for _, c := range p.channels {
		op := c.head
		if first == nil || cmp.Or(cmp.Compare(op.stream.rank, first.stream.rank), cmp.Compare(op.peer, first.peer), cmp.Compare(op.kind, first.kind),
			cmp.Compare(op.stream.phase, first.stream.phase)) < 0 {
			first = op
		}
	}
	if first == nil {
		return nil
	}
	what := "send to"
	if first.kind == program.Recv {
		what = "receive from"
	}
	return fmt.Errorf("deadlock: in %s, rank %d waits for ever to %s rank %d", first.stream.phase, first.stream.rank, what, first.peer)
}
