// Package goal reads, writes and replays GOAL, the schedule format of LogGOPSim and ATLAHS.
// A schedule gives each rank a graph of sends, receives and computations.
package goal

import (
	"slices"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Kind says what an operation does.
type Kind uint8

// The kinds of operation.
const (
	Send Kind = iota
	Recv
	Calc
)

// Op is one vertex of a rank's graph.
type Op struct {
	Amount int64 // bytes, or the nanoseconds of a Calc
	Peer   program.Rank
	Tag    program.Tag
	Line   int32 // in the file that it was read from
	Kind   Kind
}

// Dependency is one edge of a rank's graph. Both ends are indices into Schedule.Ops.
type Dependency struct {
	Op, On  int32
	OnStart bool // "irequires": Op may start once On has started, finished or not
}

// Block is the part of a schedule that belongs to one rank: Ops[First:End].
type Block struct{ First, End int32 }

// Schedule is the graphs of all ranks. It is not changed once built, so runs may share it.
type Schedule struct {
	File     string
	Blocks   []Block // by rank
	Ops      []Op
	Warnings []*diag.Diagnostic

	// The edges that leave operation i are edges[firstEdge[i]:firstEdge[i+1]].
	firstEdge []int32
	edges     []Dependency
	blockers  []int32 // by operation: how many edges enter it
}

// link indexes the edges by the operation that they leave, with a counting sort.
func (s *Schedule) link(deps []Dependency) {
	s.blockers = make([]int32, len(s.Ops))
	first := make([]int32, len(s.Ops)+2)
	for _, d := range deps {
		s.blockers[d.Op]++
		first[d.On+2]++
	}
	for i := 2; i < len(first); i++ {
		first[i] += first[i-1]
	}
	s.edges = make([]Dependency, len(deps))
	for _, d := range deps {
		s.edges[first[d.On+1]] = d
		first[d.On+1]++
	}
	s.firstEdge = first[:len(s.Ops)+1]
}

func (s *Schedule) leaving(op int32) []Dependency {
	return s.edges[s.firstEdge[op]:s.firstEdge[op+1]]
}

// Traffic counts the sends and their bytes.
func (s *Schedule) Traffic() (messages int64, bytes units.Bytes) {
	for _, op := range s.Ops {
		if op.Kind == Send {
			messages++
			bytes += units.Bytes(op.Amount)
		}
	}
	return messages, bytes
}

// onCycle returns an operation that depends on itself, if there is one.
func (s *Schedule) onCycle() (op int32, found bool) {
	blockers := slices.Clone(s.blockers)
	var free []int32
	for i := range s.Ops {
		if s.blockers[i] == 0 {
			free = append(free, int32(i))
		}
		for len(free) > 0 {
			op, free = free[len(free)-1], free[:len(free)-1]
			for _, d := range s.leaving(op) {
				blockers[d.Op]--
				if blockers[d.Op] == 0 {
					free = append(free, d.Op)
				}
			}
		}
	}
	// Whatever is still blocked has a blocked predecessor, so walking backwards ends on a cycle.
	blockedBy := map[int32]int32{}
	for _, d := range s.edges {
		if blockers[d.On] > 0 {
			op, blockedBy[d.Op] = d.Op, d.On
		}
	}
	for range len(blockedBy) {
		op = blockedBy[op]
	}
	return op, len(blockedBy) > 0
}
