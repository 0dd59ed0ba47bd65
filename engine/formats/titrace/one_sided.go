package titrace

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// A one-sided access is read as a message to its target and, if it fetches data, a reply.
const (
	accessTag program.Tag = -2
	replyTag  program.Tag = -3
)

// oneSided reads an access to a window or a call that synchronises one, and reports whether name is either.
func (p *parser) oneSided(r program.Rank, l *line, name string) bool {
	switch name {
	case "put", "rput", "accumulate", "raccumulate":
		p.access(r, l, true, false)
	case "get", "rget":
		p.access(r, l, false, true)
	case "get_accumulate", "rget_accumulate", "compare_and_swap":
		p.access(r, l, true, true)
	case "win_fence":
		p.flush(r)
		p.collective(r, l, "barrier")
	case "win_complete", "win_unlock", "win_unlock_all", "win_flush", "win_flush_all", "win_flush_local", "win_flush_local_all":
		p.flush(r)
	case "win_post", "win_start", "win_wait", "win_lock", "win_lock_all":
		p.leaveOut(l, "the trace does not say whom a lock or an epoch of a window is for, so nobody waits for one")
	default:
		return false
	}
	return true
}

func (p *parser) access(r program.Rank, l *line, stores, fetches bool) {
	target, _ := l.peer(len(p.ranks)), l.tag()
	size := l.count() * l.typeSize(p.defaultType)
	if target < 0 {
		return
	}
	var served []Action
	message := func(mine, theirs Kind, tag program.Tag, size units.Bytes) {
		a := Action{Kind: mine, Mode: Detached, Peer: target, Tag: tag, Amount: float64(size), Line: int32(l.number)}
		p.ranks[r].accesses = append(p.ranks[r].accesses, p.add(r, l, a))
		a.Kind, a.Peer = theirs, r
		served = append(served, a)
	}
	if stores {
		message(Send, Recv, accessTag, size)
	} else {
		message(Send, Recv, accessTag, 0)
	}
	if fetches {
		message(Recv, Send, replyTag, size)
	}
	p.trace.Ranks[target].Accesses = append(p.trace.Ranks[target].Accesses, served)
}

// flush waits for all of a rank's accesses.
func (p *parser) flush(r program.Rank) {
	rank := &p.ranks[r]
	p.waitFor(r, rank.accesses...)
	rank.accesses = rank.accesses[:0]
}
