// Package titrace reads the time-independent traces that SimGrid's smpirun -trace-ti writes:
// for each rank, a list of MPI calls and amounts of computation, with no timestamps.
package titrace

import (
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Kind says what an action does.
type Kind uint8

// The kinds of action.
const (
	Send Kind = iota
	Recv
	Compute
	Sleep
	Collective
	// WaitAny waits until Amount of the rank's requests have completed, whichever they are, counted from its start.
	WaitAny
)

// Mode says when the rank goes on after an action.
type Mode uint8

// The modes.
const (
	Blocking Mode = iota // once it has completed
	Request              // at once; the program holds a request for it
	Detached             // at once, with no request
)

// LowestTag is the lowest tag of an action. Those below program.AnyTag are of one-sided accesses.
const LowestTag = replyTag

// Action is one thing that a rank does.
type Action struct {
	Amount float64 // bytes to send or receive, flops to compute, or seconds to sleep
	Peer   program.Rank
	Tag    program.Tag
	Call   int32 // of a Collective: its entry of Trace.Calls
	Line   int32
	Kind   Kind
	Mode   Mode
}

// Wait says that an action starts only once an earlier one has completed. Both are indices into Rank.Actions.
type Wait struct{ Before, For int32 }

// Call is a collective call, which all ranks make.
type Call struct {
	Name        string // as MPI has it, such as "allreduce", "reduce_scatter" or "alltoallv"
	NonBlocking bool
	Root        program.Rank
	ElementSize units.Bytes
	Size        units.Bytes     // the vector or one rank's block, where all ranks have the same
	Blocks      []units.Bytes   // by rank, for allgatherv, gatherv, scatterv and reduce_scatter
	Matrix      [][]units.Bytes // by sender and then receiver, for alltoallv
	File        string          // where a rank first made it
	Line        int
}

// Rank is the part of a trace that belongs to one rank.
type Rank struct {
	File    string
	Actions []Action
	Waits   []Wait // in the order of Before
	// Accesses is its part in the one-sided accesses of others: for each, the receive and any reply.
	Accesses [][]Action
}

// Trace is a whole program.
type Trace struct {
	Ranks    []Rank
	Calls    []Call
	Warnings []*diag.Diagnostic
}

// typeSizes gives the bytes of each of SimGrid's datatype codes, on a 64-bit Linux machine.
var typeSizes = [...]units.Bytes{
	8, 4, 1, 2, 8, 4, 1, 8, 1, 1, // double, int, char, short, long, float, byte, long long, signed and unsigned char
	2, 4, 8, 8, 16, 4, 1, 1, 2, 4, // unsigned short to long long, long double, wchar, bool, int8 to int32
	8, 1, 2, 4, 8, 8, 16, 32, 8, 8, // int64, uint8 to uint64, C's complex types, aint, offset
	8, 16, 16, 8, 8, 8, 16, 16, 4, 4, // pairs for minloc and maxloc, real, real4
	8, 16, 8, 16, 16, 4, 2, 4, 8, 16, // Fortran's reals, complex types and integers
	32, 1, 8, 16, 32, 0, 0, 1, 8, 8, // long double and int, C++'s types, ub, lb, packed, pointer, count
}
