package apps

import (
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
	"github.com/toruscope/toruscope/engine/workload/traffic"
)

// pingPongInts are the lengths of mpi_ping_pong's messages, which are not all powers of two.
var pingPongInts = [...]units.Bytes{1, 2, 4, 8, 16, 32, 128, 256, 512, 1024, 2048, 5096, 10192, 20384, 40768, 81536, 163072, 326144}

const maxPairs = 1000

// pingPong is mpi_ping_pong. One pair after another sends a message of each length there and back.
func (s *Script) pingPong(j *Job) error {
	switch pairs := len(j.Sources); {
	case pairs != len(j.Destinations):
		return diag.KeyErrorf(j.key("destinations"), "sources has %d ranks, and destinations %d", pairs, len(j.Destinations)).Advise("give one of each for every pair")
	case pairs > maxPairs:
		return diag.KeyErrorf(j.key("sources"), "there are %d pairs, above the limit of %d", pairs, maxPairs)
	}
	for i, first := range j.Sources {
		second := j.Destinations[i]
		if first == second || max(first, second) >= j.ranks() {
			return diag.KeyErrorf(j.key("destinations"), "%d and %d are not two of the job's ranks", first, second).Advise("ranks run from 0 to %d", j.ranks()-1)
		}
		for _, ints := range pingPongInts {
			if j.Barrier {
				s.Before = append(s.Before, barrier())
			}
			if j.Ping {
				s.Before = append(s.Before, Call{Name: "ping", Pattern: oneMessage(first, second, ints*intSize)})
			}
			if j.Pong {
				s.Before = append(s.Before, Call{Name: "pong", Pattern: oneMessage(second, first, ints*intSize)})
			}
		}
	}
	return nil
}

func oneMessage(from, to int, size units.Bytes) traffic.Pattern {
	return func(at traffic.Place, step *program.Step) bool {
		switch {
		case at.Step > 0:
		case int(at.Rank) == from:
			step.Ops = append(step.Ops, op(program.Send, to, size, 0))
		case int(at.Rank) == to:
			step.Ops = append(step.Ops, op(program.Recv, from, size, 0))
		}
		return len(step.Ops) > 0
	}
}
