package timeline

import (
	"slices"

	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Network is a network.Name in a byte, so that records hold no pointers.
type Network uint8

// networks lists the names by their numbers.
var networks = func() []network.Name {
	names := []network.Name{"", network.InNode}
	for _, model := range sim.Models() {
		names = append(names, model.Name)
	}
	return names
}()

func networkOf(name network.Name) Network { return Network(max(0, slices.Index(networks, name))) }

// Name returns the network's name, which is empty for a payload that was never asked for.
func (n Network) Name() network.Name { return networks[n] }

// Message is an MPI message from its posting to the end of its receive.
type Message struct {
	Number           int64
	Src, Dst         program.Rank
	Bytes            units.Bytes
	Posted, Received units.Time
	Network          Network // of its payload
	Unreceived       bool    // no receive matched it, so Received is the end of the run
}

// Mail is an observer that follows MPI messages, and hands over each when it is complete.
// It holds only those that are under way.
type Mail struct {
	sim.NopObserver
	// Wanted, if set, chooses the messages to follow.
	Wanted  func(*sim.Message) bool
	Deliver func(Message)

	open map[int64]Message
	end  units.Time
}

func (m *Mail) follows(message *sim.Message) bool {
	return !message.Launch && (m.Wanted == nil || m.Wanted(message))
}

// Posted implements sim.Observer.
func (m *Mail) Posted(message *sim.Message) {
	if !m.follows(message) {
		return
	}
	if m.open == nil {
		m.open = map[int64]Message{}
	}
	m.open[message.Number] = Message{Number: message.Number, Src: message.Src, Dst: message.Dst, Bytes: message.Bytes, Posted: message.Posted}
}

// Arrived implements sim.Observer.
func (m *Mail) Arrived(t *sim.Transfer) {
	if t.Leg != sim.Data || !m.follows(&t.Message) {
		return
	}
	if record, open := m.open[t.Message.Number]; open {
		record.Network = networkOf(t.Network)
		m.open[record.Number] = record
	}
}

// Received implements sim.Observer.
func (m *Mail) Received(message *sim.Message, at units.Time) {
	if record, open := m.open[message.Number]; open {
		delete(m.open, message.Number)
		record.Received = at
		m.Deliver(record)
	}
}

// Finished implements sim.Observer.
func (m *Mail) Finished(_ program.Rank, at units.Time) { m.end = max(m.end, at) }

// End returns the time at which the last rank finished.
func (m *Mail) End() units.Time { return m.end }

// Flush hands over the messages that nobody received. Call it when the run is over.
func (m *Mail) Flush() {
	for _, number := range stable.Keys(m.open) {
		record := m.open[number]
		record.Received, record.Unreceived = m.end, true
		m.Deliver(record)
	}
	clear(m.open)
}
