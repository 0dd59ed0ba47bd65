// Package goal reads and writes GOAL, the schedule format of LogGOPSim and ATLAHS.
// A schedule gives each rank a graph of sends, receives and computations.
package goal

import (
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/graph"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Schedule is the graphs of all ranks. It is not changed once read, so runs may share it.
type Schedule struct {
	File     string
	Graphs   []*graph.Graph // by rank
	Warnings []*diag.Diagnostic

	tags wideTags
}

// Source returns the schedule in the form that graph.NewRun takes.
func (s *Schedule) Source() graph.Source {
	return graph.Source{
		Ranks: len(s.Graphs),
		Graph: func(r program.Rank) *graph.Graph { return s.Graphs[r] },
		File:  func(program.Rank) string { return s.File },
	}
}

// Traffic counts the operations, the sends among them, and their bytes.
func (s *Schedule) Traffic() (ops, messages int64, bytes units.Bytes) {
	for _, g := range s.Graphs {
		ops += int64(len(g.Ops))
		for _, op := range g.Ops {
			if op.Kind == graph.Send {
				messages++
				bytes += units.Bytes(op.Amount)
			}
		}
	}
	return ops, messages, bytes
}
