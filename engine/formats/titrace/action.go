package titrace

import (
	"strings"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// procNull is SimGrid's MPI_PROC_NULL. Any other negative source or tag of a receive is a wildcard.
const procNull program.Rank = -666

// noAction is the index of a send or a receive whose peer is MPI_PROC_NULL.
const noAction = -1

// action reads the rest of a line of rank r.
func (p *parser) action(r program.Rank, l *line) {
	switch name := actionName(l.word()); name {
	case "send", "ssend", "rsend":
		p.message(r, l, Send, Blocking)
	case "isend", "issend", "irsend":
		p.message(r, l, Send, Request)
	case "bsend", "ibsend":
		p.message(r, l, Send, Detached)
	case "recv":
		p.message(r, l, Recv, Blocking)
	case "irecv":
		p.message(r, l, Recv, Request)
	case "sendrecv", "isendrecv":
		p.sendRecv(r, l)
	case "start":
		p.startPersistent(r, l)
	case "wait":
		p.await(r, l, waited)
	case "test":
		p.await(r, l, tested)
	case "waitall":
		p.waitAll(r, l)
	case "waitany", "waitsome":
		l.word() // the length of the array
		p.log(r, event{kind: waitedAny, action: p.add(r, l, Action{Kind: WaitAny})})
	case "testall":
		p.log(r, event{kind: testedAll, action: p.next(r)})
	case "testany", "testsome":
		p.log(r, event{kind: testedAny, action: p.next(r)})
	case "compute":
		p.add(r, l, Action{Kind: Compute, Amount: l.amount("a number of flops")})
	case "sleep":
		p.add(r, l, Action{Kind: Sleep, Amount: l.amount("a number of seconds")})
	case "init":
		if l.word() != "" {
			p.defaultType = 8 // the mark of a trace made with MPE, whose counts are of doubles
		}
	case "startall":
		p.leaveOut(l, "Startall does not say which requests it starts, so their messages are left out")
	case "io":
		p.leaveOut(l, "files are not simulated, so reading and writing them takes no time")
	case "finalize", "location", "comm_size", "comm_split", "comm_dup", "iteration_in", "iteration_out", "migrate":
		l.end = len(l.text)
	default:
		if !p.oneSided(r, l, name) {
			p.collective(r, l, name)
		}
	}
}

// actionName returns SimGrid's name for an action, in small letters. A trace written by hand may spell it as MPI does.
func actionName(word string) string {
	name := strings.TrimPrefix(strings.ToLower(word), "mpi_")
	return strings.Replace(strings.Replace(name, "broadcast", "bcast", 1), "reduce_scatter", "reducescatter", 1)
}

// leaveOut passes over an action that cannot be replayed, and warns at the first of its kind.
func (p *parser) leaveOut(l *line, reason string) {
	if !p.leftOut[reason] {
		p.leftOut[reason] = true
		p.trace.Warnings = append(p.trace.Warnings, l.errorf("%s", reason).AsWarning())
	}
	l.end = len(l.text)
}

func (p *parser) message(r program.Rank, l *line, kind Kind, mode Mode) {
	a := Action{Kind: kind, Mode: mode, Peer: l.peer(len(p.ranks)), Tag: l.tag()}
	var count units.Bytes
	if kind == Recv && l.more() && l.text[l.end] == '-' { // a receive may leave its size unknown
		l.word()
	} else {
		count = l.count()
	}
	a.Amount = float64(count * l.typeSize(p.defaultType))
	p.post(r, l, a)
}

// startPersistent reads MPI_Start. Its size is in bytes, and its peer is the destination even for a receive, whose source is not given.
func (p *parser) startPersistent(r program.Rank, l *line) {
	a := Action{Kind: Send, Mode: Request, Peer: l.peer(len(p.ranks)), Tag: l.tag(), Amount: float64(l.count())}
	l.word() // the datatype
	if rank := &p.ranks[r]; a.Peer == r {
		if rank.persistent == nil {
			rank.persistent = map[program.Tag]bool{}
		}
		a.Kind, a.Peer, rank.persistent[a.Tag] = Recv, program.AnySource, true
	}
	p.post(r, l, a)
}

// post adds a send or a receive, and returns its index or noAction.
func (p *parser) post(r program.Rank, l *line, a Action) int32 {
	if a.Peer == procNull || a.Peer < 0 && a.Kind == Send {
		return noAction
	}
	a.Peer = max(a.Peer, program.AnySource)
	index, name := p.add(r, l, a), request{r, a.Peer, a.Tag}
	if a.Kind == Recv {
		name.src, name.dst = a.Peer, r
	}
	if a.Mode == Request {
		p.log(r, event{kind: posted, request: name, action: index})
	}
	return index
}

// next returns the index that a rank's next action will have.
func (p *parser) next(r program.Rank) int32 { return int32(len(p.trace.Ranks[r].Actions)) }

func (p *parser) add(r program.Rank, l *line, a Action) int32 {
	a.Line = int32(l.number)
	rank := &p.trace.Ranks[r]
	rank.Actions = append(rank.Actions, a)
	return int32(len(rank.Actions) - 1)
}

// waitFor makes a rank's next action wait for some earlier ones.
func (p *parser) waitFor(r program.Rank, actions ...int32) {
	for _, action := range actions {
		if rank := &p.trace.Ranks[r]; action != noAction {
			rank.Waits = append(rank.Waits, Wait{Before: p.next(r), For: action})
		}
	}
}
