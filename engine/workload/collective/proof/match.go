package proof

import (
	"cmp"
	"fmt"

	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// post starts an operation of rank i, and matches it if its counterpart is waiting.
func (p *prover) post(i program.Rank, posted program.Op, cargo schedule.Cargo) error {
	if posted.Peer < 0 || int(posted.Peer) >= p.Ranks {
		return fmt.Errorf("addresses rank %d, which does not exist", posted.Peer)
	}
	r := &p.ranks[i]
	op := &operation{bytes: posted.Bytes, rank: i, peer: posted.Peer, kind: posted.Kind, combine: cargo.Combine}
	key := uint64(i)<<32 | uint64(op.peer)
	if op.kind == program.Send {
		if err := p.load(r, op, cargo); err != nil {
			return err
		}
		r.open.Sends++
	} else {
		key = key<<32 | key>>32
		r.receives = append(r.receives, op)
		r.open.Recvs++
	}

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
func (p *prover) load(r *rank, op *operation, cargo schedule.Cargo) error {
	op.heard = r.heard
	if p.signals() {
		return nil
	}
	data, missing := r.memory.read(cargo.Spans)
	if missing >= 0 {
		return fmt.Errorf("sends rank %d %s, which it does not hold", op.peer, p.describe(missing))
	}
	op.data = data
	if cargo.Relay {
		op.data = r.last
	}
	if op.data.size() > op.bytes {
		return fmt.Errorf("sends rank %d a message of %d bytes that names %d", op.peer, op.bytes, op.data.size())
	}
	p.work, p.held = p.work+len(cargo.Spans), p.held+len(op.data)
	return nil
}

func (p *prover) match(send, recv *operation) error {
	if send.kind == program.Recv {
		send, recv = recv, send
	}
	if send.bytes != recv.bytes {
		return fmt.Errorf("completes a mismatch: rank %d sends %d bytes, and rank %d expects %d", send.rank, send.bytes, recv.rank, recv.bytes)
	}
	recv.data, recv.heard = send.data, send.heard
	p.complete(send, &p.ranks[send.rank].open.Sends)
	p.complete(recv, &p.ranks[recv.rank].open.Recvs)
	return nil
}

// complete counts off an open operation, and wakes its rank if that ends its wait.
func (p *prover) complete(op *operation, open *int32) {
	r := &p.ranks[op.rank]
	wasBlocked := r.blocked()
	op.matched = true
	*open--
	if wasBlocked && !r.blocked() {
		p.ready = append(p.ready, op.rank)
	}
}

// stall describes the lowest rank that is left waiting, if any.
func (p *prover) stall() error {
	var first *operation
	for _, c := range p.channels {
		op := c.head
		if first == nil || cmp.Or(cmp.Compare(op.rank, first.rank), cmp.Compare(op.peer, first.peer), cmp.Compare(op.kind, first.kind)) < 0 {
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
	return fmt.Errorf("deadlock: in %s, rank %d waits for ever to %s rank %d", p.ranks[first.rank].phase, first.rank, what, first.peer)
}
