package titrace

import "github.com/toruscope/toruscope/engine/workload/program"

// sendRecv reads MPI_Sendrecv. The line has no tags, so both halves take tag 0.
func (p *parser) sendRecv(r program.Rank, l *line) {
	sent, dst, received, src := l.count(), l.peer(len(p.ranks)), l.count(), l.peer(len(p.ranks))
	send := p.post(r, l, Action{Kind: Send, Mode: Detached, Peer: dst, Amount: float64(sent * l.typeSize(p.defaultType))})
	recv := p.post(r, l, Action{Kind: Recv, Mode: Detached, Peer: src, Amount: float64(received * l.typeSize(p.defaultType))})
	p.waitFor(r, send, recv)
	p.ranks[r].sendRecvs = true
	if dst >= 0 {
		p.ranks[dst].sendRecvs = true
	}
}

// matchSendRecvs gives tag 0 to the plain sends and receives whose other ends are sendRecvs.
// They show as the tags that a rank is sent more often, or less often, than it receives them.
func (p *parser) matchSendRecvs() {
	anySource, anyTag := make([]bool, len(p.ranks)), make([]bool, len(p.ranks))
	p.eachNearSendRecv(func(name request, _ *Action) {
		anySource[name.dst] = anySource[name.dst] || name.src == program.AnySource
		anyTag[name.dst] = anyTag[name.dst] || name.tag == program.AnyTag
	})
	pooled := func(name request) request {
		if anySource[name.dst] {
			name.src = program.AnySource
		}
		return name
	}
	surplus := map[request]int{} // of sends
	p.eachNearSendRecv(func(name request, a *Action) {
		if a.Kind == Send {
			surplus[pooled(name)]++
		} else {
			surplus[pooled(name)]--
		}
	})
	p.eachNearSendRecv(func(name request, a *Action) {
		if n := surplus[pooled(name)]; a.Tag > 0 && (n < 0 || n > 0 && !anyTag[name.dst]) {
			a.Tag = 0
		}
	})
}

// eachNearSendRecv visits both ends of the messages to the ranks that take part in a sendRecv.
func (p *parser) eachNearSendRecv(visit func(request, *Action)) {
	for r, rank := range p.trace.Ranks {
		for i := range rank.Actions {
			switch a := &rank.Actions[i]; {
			case a.Kind == Send && p.ranks[a.Peer].sendRecvs:
				visit(request{program.Rank(r), a.Peer, a.Tag}, a)
			case a.Kind == Recv && p.ranks[r].sendRecvs:
				visit(request{a.Peer, program.Rank(r), a.Tag}, a)
			}
		}
	}
}
