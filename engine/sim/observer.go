package sim

import (
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Observer watches a run, and cannot change it. Pointers and slices are lent only for the call.
//
// Calls come in causal order, and each rank's in the order of its own clock. They are not in order
// of time across ranks. Embed NopObserver to leave out the calls that are of no interest.
type Observer interface {
	// Step says that the stream s.Stream of a rank begins a step, which ends its previous one.
	Step(r program.Rank, at units.Time, s *program.Step)
	// Joined says that a stream other than the main one has ended. Another may then take its number.
	Joined(r program.Rank, at units.Time, stream program.Stream)
	// Computes says that the rank t.Sender starts a computation in the background, which leaves its processor free.
	// It has the leg Computation, and its End is known. It neither departs nor arrives, but the rank may wake by it.
	Computes(t *Transfer)
	// Busy says that a rank's processor was taken, for a copy, a posting delay or a step's work.
	Busy(r program.Rank, from, to units.Time, cause network.Cause)
	// Woke says that a rank was idle from the given time until a transfer arrived.
	// A rank's Busy and Woke spans cover its whole time.
	Woke(r program.Rank, idleFrom units.Time, by *Transfer)
	// Finished says that a rank has done.
	Finished(r program.Rank, at units.Time)

	// Posted says that a send was posted.
	Posted(m *Message)
	// Received says that the matching receive is complete. A message that nobody receives has no such call.
	Received(m *Message, at units.Time)

	// Departed says that a transfer starts; its Network, End and Parts are not yet known. If after is nil,
	// the rank t.Sender set it off. Otherwise after is the leg that it answers or, for a Release, the data.
	Departed(t, after *Transfer)
	// Arrived says that a transfer is over.
	Arrived(t *Transfer)

	// Reached says that no step, posting, receive or finish that is still to be told of lies before now.
	Reached(now units.Time)
}

// Message is an MPI message, or one of the job launcher.
type Message struct {
	Number   int64 // from 0, in the order of the calls to Posted
	Src, Dst program.Rank
	Tag      program.Tag
	Bytes    units.Bytes
	Posted   units.Time
	Launch   bool // not counted as an MPI message
}

// Leg says which part of its protocol a transfer is.
type Leg uint8

// The legs.
const (
	Data        Leg = iota // the payload
	Header                 // announces a payload
	Get                    // asks for it
	Ack                    // tells the sender that it has arrived
	Release                // no wire message: the wait until the payload has left the sender's NIC
	Computation            // no wire message: see Observer.Computes
)

func (l Leg) String() string {
	return [...]string{"data", "header", "get", "ack", "release", "computation"}[l]
}

// Transfer is one wire message.
type Transfer struct {
	// Slot is a small number that no other unfinished message has: an index for an observer's own records.
	// The transfers of one message follow each other in one slot, except that a Release or an Ack may have its own.
	Slot    int32
	Message Message
	Leg     Leg
	Sender  program.Rank

	From, To   topology.Node
	Bytes      units.Bytes
	Network    network.Name
	Start, End units.Time
	Parts      []network.Part // the causes of End - Start; only during Arrived and Computes
}

// NopObserver is an Observer that ignores everything.
type NopObserver struct{}

// Step implements Observer.
func (NopObserver) Step(program.Rank, units.Time, *program.Step) {}

// Joined implements Observer.
func (NopObserver) Joined(program.Rank, units.Time, program.Stream) {}

// Computes implements Observer.
func (NopObserver) Computes(*Transfer) {}

// Busy implements Observer.
func (NopObserver) Busy(program.Rank, units.Time, units.Time, network.Cause) {}

// Woke implements Observer.
func (NopObserver) Woke(program.Rank, units.Time, *Transfer) {}

// Finished implements Observer.
func (NopObserver) Finished(program.Rank, units.Time) {}

// Posted implements Observer.
func (NopObserver) Posted(*Message) {}

// Received implements Observer.
func (NopObserver) Received(*Message, units.Time) {}

// Departed implements Observer.
func (NopObserver) Departed(_, _ *Transfer) {}

// Arrived implements Observer.
func (NopObserver) Arrived(*Transfer) {}

// Reached implements Observer.
func (NopObserver) Reached(units.Time) {}
