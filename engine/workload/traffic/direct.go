package traffic

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Gatherv sends each rank's block straight to the root.
func Gatherv(root int, blocks []units.Bytes) Pattern {
	return toRoot(len(blocks), root, func(r int) units.Bytes { return blocks[r] })
}

// Scatterv sends each rank its block straight from the root: it is Gatherv with every message reversed.
func Scatterv(root int, blocks []units.Bytes) Pattern {
	gather := Gatherv(root, blocks)
	return func(at Place, s *program.Step) bool {
		more := gather(at, s)
		for i := range s.Ops {
			if op := &s.Ops[i]; op.Kind == program.Send {
				op.Kind = program.Recv
			} else {
				op.Kind = program.Send
			}
		}
		return more
	}
}

// Alltoallv posts at once every message that is not empty, starting with each rank's next neighbour.
func Alltoallv(ranks int, size func(from, to int) units.Bytes) Pattern {
	return oneStep(func(r int, s *program.Step) {
		for i := 1; i < ranks; i++ {
			to, from := (r+i)%ranks, (r+ranks-i)%ranks
			if n := size(from, r); n > 0 {
				recv(s, from, n)
			}
			if n := size(r, to); n > 0 {
				send(s, to, n)
			}
		}
	})
}

// Allgatherv sends each rank's block straight to all the others.
func Allgatherv(blocks []units.Bytes) Pattern {
	return Alltoallv(len(blocks), func(from, _ int) units.Bytes { return blocks[from] })
}

// ReduceScatterv sends each block straight to its owner, which reduces what it receives.
func ReduceScatterv(blocks []units.Bytes) Pattern {
	exchange := Alltoallv(len(blocks), func(_, to int) units.Bytes { return blocks[to] })
	return func(at Place, s *program.Step) bool {
		if !exchange(at, s) {
			return false
		}
		s.Work.Reduce = blocks[at.Rank] * units.Bytes(len(blocks)-1)
		return true
	}
}

// Scan is recursive doubling: in step i a rank sends its running sum 2^i ranks up.
func Scan(ranks int, size units.Bytes) Pattern {
	return func(at Place, s *program.Step) bool {
		r, distance := int(at.Rank), 1<<at.Step
		if r+distance < ranks {
			send(s, r+distance, size)
		}
		if r >= distance {
			recv(s, r-distance, size)
			s.Work.Reduce = size
		}
		return len(s.Ops) > 0
	}
}
