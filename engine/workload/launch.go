package workload

import (
	"math/bits"

	"github.com/toruscope/toruscope/engine/workload/program"
	"github.com/toruscope/toruscope/engine/workload/traffic"
)

func launchOp(kind program.Kind, peer int) program.Op {
	return program.Op{Kind: kind, Peer: program.Rank(peer), Bytes: launchBytes, Tag: launchTag, Protocol: program.Launch}
}

func launchCall(p traffic.Pattern, ranks int) call {
	c := patternCall("", p, ranks)
	c.estimate.Messages, c.estimate.Bytes = 0, 0 // they are not MPI's
	return c
}

// launcherStep starts a job's rank 0, and waits to hear from it that the job is over.
func launcherStep(at *place, s *program.Step) bool {
	at.step++
	if at.step > 1 {
		return false
	}
	s.Ops = append(s.Ops, launchOp(program.Send, 0), launchOp(program.Recv, 0))
	s.Phase = "launch"
	return true
}

// launch passes the launcher's message down a binomial tree, farthest child first.
func launch(ranks int) traffic.Pattern {
	return func(at traffic.Place, s *program.Step) bool {
		r := int(at.Rank)
		parent, reach := r&(r-1), r&-r
		if r == 0 {
			parent, reach = ranks, 1<<bits.Len(uint(ranks-1))
		}
		switch at.Step {
		case 0:
			s.Ops = append(s.Ops, launchOp(program.Recv, parent))
		case 1:
			for d := reach / 2; d > 0; d /= 2 {
				if r+d < ranks {
					s.Ops = append(s.Ops, launchOp(program.Send, r+d))
				}
			}
		}
		return len(s.Ops) > 0
	}
}

func closing(ranks int) traffic.Pattern {
	return func(at traffic.Place, s *program.Step) bool {
		if at.Rank == 0 && at.Step == 0 {
			s.Ops = append(s.Ops, launchOp(program.Send, ranks))
		}
		return len(s.Ops) > 0
	}
}
