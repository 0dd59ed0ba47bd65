package sim

import (
	"fmt"
	"strings"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// StallError says that a run ran out of events before every rank had finished.
type StallError struct {
	Blocked []program.Rank
	Cause   string
	Loop    []routing.Hop // the credit loop, if packets are stuck in one
}

// shownRanks is how many blocked ranks a message names.
const shownRanks = 4

func (e *StallError) Error() string {
	names := make([]string, min(len(e.Blocked), shownRanks))
	for i := range names {
		names[i] = fmt.Sprint(e.Blocked[i])
	}
	who := "rank " + names[0]
	if len(names) > 1 {
		who = "ranks " + strings.Join(names, ", ")
	}
	if rest := len(e.Blocked) - len(names); rest > 0 {
		who += fmt.Sprintf(" and %d more", rest)
	}
	return fmt.Sprintf("the run stalled with %s blocked: %s", who, e.Cause)
}

// locator is a program that can say where in the user's files an operation comes from.
type locator interface {
	Where(r program.Rank, id program.OpID) string
}

func (s *sim) stall() *StallError {
	e := new(StallError)
	for i := range s.ranks {
		if !s.ranks[i].finished {
			e.Blocked = append(e.Blocked, program.Rank(i))
		}
	}
	if stuck := s.net.Stall(); stuck != nil {
		e.Cause, e.Loop = stuck.Reason, stuck.Loop
		return e
	}
	var waits []string
	for _, r := range e.Blocked[:min(len(e.Blocked), shownRanks)] {
		waits = append(waits, s.describeWait(r))
	}
	e.Cause = strings.Join(waits, "; ")
	return e
}

// describeWait names an operation of r that cannot complete.
func (s *sim) describeWait(r program.Rank) string {
	where := func(id program.OpID) string {
		id = s.mainOp(id)
		if l, ok := s.Program.(locator); ok && l.Where(r, id) != "" {
			return " (" + l.Where(r, id) + ")"
		}
		return ""
	}
	var first message
	if f := s.ranks[r].first; f.posted {
		first = message{mode: posted, src: f.src, dst: r, tag: f.tag, recv: f.id}
	}
	s.messages.Items[0] = first // the pool's unused entry
	for _, m := range s.messages.Items {
		if m.src != r && m.dst != r {
			continue
		}
		peer, tag := fmt.Sprint("rank ", m.src), ""
		if m.src == program.AnySource {
			peer = "any rank"
		}
		if m.tag >= 0 && m.tag < program.FirstAlias {
			tag = fmt.Sprint(" with tag ", m.tag)
		}
		switch {
		case m.mode == posted && m.dst == r:
			return fmt.Sprintf("rank %d waits for a message from %s%s that is never sent%s", r, peer, tag, where(m.recv))
		case m.mode >= rendezvous && m.src == r && m.leg == Header:
			return fmt.Sprintf("rank %d waits to send %v to rank %d%s, which never receives it%s", r, m.bytes, m.dst, tag, where(m.send))
		}
	}
	return fmt.Sprintf("rank %d waits for an operation that it never posted", r)
}
