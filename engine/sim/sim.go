// Package sim runs programs on a machine: ranks, MPI's protocols and matching, memory, and the choice of network.
package sim

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/logp"
	"github.com/toruscope/toruscope/engine/sim/network/pisces"
	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Input is what to simulate. All ranks start at time 0, on an idle machine.
type Input struct {
	Config  *config.Config
	Machine *topology.Machine
	Router  routing.Router
	Program program.Program
	NodeOf  []topology.Node // by rank
	Jobs    []Job           // one for each of Config.Apps. They take the ranks in order; any left over use only program.Launch

	Observers []Observer
	// Progress, if set, is told now and then how many messages have been received.
	Progress func(received int64)
	// Deadline, unless 0, ends the run with ErrDeadline when simulated time passes it.
	Deadline units.Time
	// MaxOpen, unless 0, is the limit on sends and receives that are under way at once.
	MaxOpen int
}

// Job is a number of ranks with the same MPI settings.
type Job struct {
	Ranks int
	MPI   config.MPI
}

// Errors that end a run early.
var (
	ErrDeadline = errors.New("simulated time passed the deadline")
	ErrOverflow = fmt.Errorf("simulated time passes the limit of %v; simulate less, or on a faster machine", units.MaxTime)
)

type sim struct {
	Input

	queue   *event.Queue
	now     units.Time
	channel event.Channel // of the event being run
	// unfinished says that the event being run has more to do after the rank that it resumes.
	unfinished bool
	err        error

	// The handlers of events, by kind.
	onPisces [event.Kinds]pisces.Handler
	inNode   [event.Kinds]func(s *sim, ref int32)

	ranks         []rank
	running       int // ranks that have not finished
	step          program.Step
	watcher       bool // the program wants to know what completes
	paysToReceive bool // posting a receive may take time
	costs         costs
	memory        memory

	messages pool.Pool[message]
	queues   table[list] // of receives or of unexpected messages
	turns    uint32      // counts the messages that are handled in order, and the listed receives
	ordering

	negligible units.Bytes
	logp       *logp.Network
	nics       *logp.NICs      // nil unless the switches are LogP
	pisces     *pisces.Network // nil unless they are PISCES
	fluid      *fluid          // nil unless they are flows; then there is no queue, memory or LogP

	watch    *watch // nil unless there are observers
	watching int32  // 1 if there are, to be tested at once with other numbers

	sent                   network.Traffic
	onLogP, onOwn, inNodes network.Traffic // onOwn: on the switches' model, where that is not LogP
	received, events       int64
	warmth                 int32 // keeps the compiler from dropping what warm reads
}

// Run simulates until every rank has finished. A run in which some cannot ends with a *StallError.
func Run(ctx context.Context, in Input) (*Outcome, error) {
	s, err := newSim(in)
	if err != nil {
		return nil, err
	}
	s.offerQueues()
	for i := range s.ranks {
		r := &s.ranks[i]
		r.express = s.allowsExpress() && !r.paysToPost
		s.channel = event.InNode(int32(r.node)).For(event.Wake)
		s.resume(r)
	}
	loop := s.loop
	if s.fluid != nil {
		loop = s.flowLoop
	}
	if err := loop(ctx); err != nil {
		return nil, err
	}
	if s.running > 0 {
		return nil, s.stall()
	}
	return s.outcome(), nil
}

func newSim(in Input) (*sim, error) {
	c, m := in.Config, in.Machine
	if in.MaxOpen == 0 {
		in.MaxOpen = math.MaxInt32
	}
	s := &sim{
		Input:      in,
		running:    len(in.NodeOf),
		costs:      newCosts(c, m),
		messages:   pool.New[message](2*len(in.NodeOf) + 64),
		queues:     newTable[list](),
		ordering:   ordering{pairs: newTable[pair](), held: newTable[messageID]()},
		negligible: c.Node.NIC.NegligibleSize,
	}
	s.watcher = program.Watches(in.Program)
	s.ranks = newRanks(in)
	if c.Switch.Model == config.Flow {
		s.useFlow()
		s.paysToReceive = s.fluid.charges
	} else if err := s.useEvents(); err != nil {
		return nil, err
	}
	if len(in.Observers) > 0 {
		s.watch, s.watching = newWatch(s), 1
	}
	return s, nil
}

// useEvents sets up SST/macro's models.
func (s *sim) useEvents() (err error) {
	c, m := s.Config, s.Machine
	s.memory, s.logp = newMemory(c.Node.Memory, m.Nodes()), logp.New(c.Switch.LogP, m, s.Router)
	s.inNode = [event.Kinds]func(*sim, int32){
		event.LogPArrival: (*sim).arriveExpress, event.EjectionPacket: (*sim).arriveExpress, event.NIC: (*sim).arriveExpress,
		event.Wake: (*sim).proceed, event.Local: (*sim).proceed, event.Memory: (*sim).endPiece,
	}
	lookahead, pending := logp.Lookahead(c.Switch.LogP, m), 2*len(s.NodeOf)
	if c.Switch.Model == config.Pisces {
		lookahead = min(lookahead, pisces.Lookahead(c))
		s.queue = event.NewQueue(m.Nodes()+m.Switches(), lookahead, pending)
		if s.pisces, err = pisces.New(c, m, s.Router, s.queue); err != nil {
			return err
		}
		s.onPisces = s.pisces.Handlers()
	} else {
		s.queue = event.NewQueue(m.Nodes(), lookahead, pending)
		s.nics, s.inNode[event.LogPArrival] = logp.NewNICs(c.Node.NIC.Injection, m.Nodes()), (*sim).arriveAtNIC
	}
	s.queue.Preview = s.preview
	s.enrolling = lookahead == 0 // the events of an instant may then run out of the order of their channels
	return nil
}
