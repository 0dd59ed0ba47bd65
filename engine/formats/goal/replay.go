package goal

import (
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Replay runs a schedule as a dependency graph. Sends and receives are posted as soon as they are
// ready, in the order listed. A rank has one processor, so its calcs take turns, after what it can post.
type Replay struct {
	schedule *Schedule
	blockers []int32 // by operation: dependencies not yet met
	ranks    []rankState
	ready    readyHeap // sends and receives; empty between calls of Next
}

type rankState struct {
	calcs     []int32 // ready, in turn
	unstarted int32
	begun     bool
	computing bool // calcs[0] was the last step's work
}

// NewReplay returns a program for one run of s.
func NewReplay(s *Schedule) *Replay {
	return &Replay{schedule: s, blockers: slices.Clone(s.blockers), ranks: make([]rankState, len(s.Blocks))}
}

// Watches is true: what is ready depends on which operations have completed.
func (p *Replay) Watches() bool { return true }

// Where names the line that an operation came from, for the report of a stalled run.
func (p *Replay) Where(_ program.Rank, id program.OpID) string {
	return fmt.Sprintf("%s:%d", p.schedule.File, p.schedule.Ops[id].Line)
}

// Next implements program.Program.
func (p *Replay) Next(r program.Rank, done []program.OpID, s *program.Step) bool {
	rank := &p.ranks[r]
	if !rank.begun {
		p.begin(rank, p.schedule.Blocks[r])
	}
	if rank.unstarted == 0 {
		return false
	}
	if rank.computing {
		p.release(rank, rank.calcs[0], false)
		rank.calcs, rank.computing = rank.calcs[1:], false
	}
	for _, id := range done {
		p.release(rank, int32(id), false)
	}
	p.post(rank, s)
	if len(rank.calcs) == 0 {
		s.Any = rank.unstarted > 0
		return true
	}
	rank.computing = true
	p.start(rank, rank.calcs[0])
	p.post(rank, s)
	s.Open = program.NoWait()
	s.Work.Compute = units.Time(p.schedule.Ops[rank.calcs[0]].Amount) * units.Nanosecond
	return true
}

func (p *Replay) begin(rank *rankState, b Block) {
	rank.begun, rank.unstarted = true, b.End-b.First
	for op := b.First; op < b.End; op++ {
		if p.blockers[op] == 0 {
			p.enqueue(rank, op)
		}
	}
}

// post adds the ready sends and receives to s, and then those that starting them makes ready.
func (p *Replay) post(rank *rankState, s *program.Step) {
	for len(p.ready) > 0 {
		i := p.ready.pop()
		p.start(rank, i)
		op := &p.schedule.Ops[i]
		if op.Kind == Calc { // an empty one, which only joins dependencies
			p.release(rank, i, false)
			continue
		}
		kind := program.Send
		if op.Kind == Recv {
			kind = program.Recv
		}
		s.Ops = append(s.Ops, program.Op{Kind: kind, Bytes: units.Bytes(op.Amount), Peer: op.Peer, Tag: op.Tag, ID: program.OpID(i)})
	}
}

func (p *Replay) start(rank *rankState, op int32) {
	rank.unstarted--
	p.release(rank, op, true)
}

// release meets the dependencies on the start of op, or those on its end.
func (p *Replay) release(rank *rankState, op int32, onStart bool) {
	for _, d := range p.schedule.leaving(op) {
		if d.OnStart != onStart {
			continue
		}
		p.blockers[d.Op]--
		if p.blockers[d.Op] == 0 {
			p.enqueue(rank, d.Op)
		}
	}
}

func (p *Replay) enqueue(rank *rankState, i int32) {
	if op := &p.schedule.Ops[i]; op.Kind == Calc && op.Amount > 0 {
		rank.calcs = append(rank.calcs, i)
	} else {
		p.ready.push(i)
	}
}

// readyHeap is a binary min-heap of operations. container/heap would allocate for each one.
type readyHeap []int32

func (h *readyHeap) push(op int32) {
	a := append(*h, op)
	for i := len(a) - 1; i > 0 && a[i] < a[(i-1)/2]; i = (i - 1) / 2 {
		a[i], a[(i-1)/2] = a[(i-1)/2], a[i]
	}
	*h = a
}

func (h *readyHeap) pop() int32 {
	a, n := *h, len(*h)-1
	least := a[0]
	a[0], *h = a[n], a[:n]
	for i, child := 0, 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && a[child+1] < a[child] {
			child++
		}
		if a[i] <= a[child] {
			break
		}
		a[i], a[child] = a[child], a[i]
	}
	return least
}
