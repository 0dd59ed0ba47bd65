// Package apps says what SST/macro's own applications send and compute, as lists of calls.
// Package workload adds the job launch, the allreduce of MPI_Init and MPI_Finalize, and runs them.
package apps

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/engine/workload/program"
	"github.com/toruscope/toruscope/engine/workload/traffic"
)

// Job is what an application is run with.
type Job struct {
	config.App
	NodeOf []topology.Node // by rank
	// Copies adds the local copies that SST/macro's MPI makes around its collectives.
	Copies bool
}

func (j *Job) ranks() int { return len(j.NodeOf) }

func (j *Job) key(name string) string { return j.Scope + "." + name }

// Call is a pattern or, if that is nil, a collective by the protocol of SST/macro's own.
type Call struct {
	Name       string
	Pattern    traffic.Pattern
	Tags       int                // that the pattern uses, if more than one
	Collective collective.Request // without its layout
	// Groups each make the call on their own, and other ranks pass it by. If it is nil, all ranks make it together.
	Groups [][]program.Rank
	// CopiedBelow is the size below which a message is copied as it is received.
	CopiedBelow units.Bytes
	Times       int // in a row; 0 is once
}

// Script is an application between MPI_Init and MPI_Finalize.
type Script struct {
	Before, Loop, After []Call
	Iterations          int // of Loop

	Notes []string
}

func (s *Script) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// New returns the script of a job's application. That of mpi_ping_all is empty, since no fixed list of steps describes it.
func New(j *Job) (*Script, error) {
	s := &Script{}
	var err error
	switch j.Builtin() {
	case config.SendRecv:
		s.Before = []Call{{Name: string(config.SendRecv), Pattern: oneMessage(0, 1, 100*intSize)}, barrier()}
	case config.PingPong:
		err = s.pingPong(j)
	case config.AllCollectives:
		world := j.communicators(nil)
		s.Before = append(world.alltoall(100*intSize), world.allgather(1000*doubleSize)...)
	case config.Halo3D:
		err = s.halo(j)
	case config.Sweep3D:
		err = s.sweep(j)
	case config.FFT:
		err = s.fft(j)
	}
	return s, err
}

// Ranks returns the number of ranks that a job's application asks for, or 0 if it leaves that open.
func Ranks(app *config.App) int {
	switch app.Builtin() {
	case config.SendRecv:
		return 2
	case config.Halo3D, config.Sweep3D, config.FFT:
		return gridSize(app.Argv)
	}
	return 0
}

// The sizes of C's types.
const intSize, doubleSize units.Bytes = 4, 8

func op(kind program.Kind, peer int, size units.Bytes, tag int) program.Op {
	return program.Op{Kind: kind, Peer: program.Rank(peer), Bytes: size, Tag: program.Tag(tag)}
}
