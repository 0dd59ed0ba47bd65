package workload

import (
	"math/bits"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// initBytes is the one element that MPI_Init reduces.
const initBytes = 12

// initStage is the allreduce in SST/macro's MPI_Init: halving and then doubling over the next power of two
// of roles, of which the lowest ranks play two each. The catalogue's sst:default sends the same messages, but
// takes a rank's two roles in step. Here each goes at its own pace, as it must for ranks to leave when they do there.
type initStage struct {
	bits    int // of a role's number; there are twice as many rounds
	doubles int // ranks with two roles
	roles   []initRole
}

type initRole struct {
	round  int8 // the next to post
	open   int8
	copies bool // the round under way brings the element
}

func initCall(ranks int) call {
	width := bits.Len(uint(ranks - 1))
	roles := 1 << width
	messages := int64(2*width*roles - 4*(roles-ranks))
	return call{
		times: 1, watches: true, unproven: true,
		estimate: Estimate{Steps: 2 * messages, Messages: messages, Bytes: units.Bytes(2 * (ranks - 1) * initBytes)},
		newStage: func(*jobProgram) stage {
			return &initStage{bits: width, doubles: roles - ranks, roles: make([]initRole, roles)}
		},
	}
}

func (p *initStage) next(r program.Rank, _ *place, done []program.OpID, s *program.Step) bool {
	for _, role := range done {
		p.roles[role].open--
	}
	s.Early = true
	for role := int(r) + min(int(r), p.doubles); role <= int(r)+min(int(r)+1, p.doubles); role++ {
		state := &p.roles[role]
		if state.open == 0 && state.copies {
			state.copies, s.Any, s.Open, s.Work.Buffer = false, false, program.NoWait(), initBytes
			return true
		}
		for ; state.open == 0 && int(state.round) < 2*p.bits; state.round++ {
			p.post(int(r), role, s)
		}
		s.Any = s.Any || state.open > 0
	}
	return s.Any
}

// post starts a role's next round, unless its partner is the same rank's other role.
func (p *initStage) post(r, role int, s *program.Step) {
	state := &p.roles[role]
	round := int(state.round)
	bit := 1 << min(round, 2*p.bits-1-round)
	partner := max((role^bit)/2, (role^bit)-p.doubles)
	if partner == r {
		return
	}
	// The element moves to the lower role of a pair while halving, and back while doubling. All else is empty.
	var sent, received units.Bytes
	if role&(bit-1) == 0 {
		sent = initBytes
		if (role&bit == 0) == (round < p.bits) {
			sent, received = 0, initBytes
		}
	}
	op := program.Op{Peer: program.Rank(partner), Tag: initTag - program.Tag(2*round+(role&^bit)%2), ID: program.OpID(role), Protocol: program.Builtin}
	send, recv := op, op
	send.Kind, send.Bytes, recv.Kind, recv.Bytes = program.Send, sent, program.Recv, received
	s.Ops = append(s.Ops, send, recv)
	state.open = 2
	state.copies = received > 0
}

func (p *initStage) awaits(program.Rank, program.Op) bool { return true }
