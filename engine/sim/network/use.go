package network

import (
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

// Use is a stretch of time in which a transfer, or one of its packets, was on a link or waited for it.
// The uses of a run add up to its Loads.
type Use struct {
	Slot int32 // the transfer's ID
	Arc  topology.Arc

	// Bytes pass evenly from Start to End. A packet passes at the rate of its link, and a flow at its share.
	Bytes      units.Bytes
	Start, End units.Time
	// Unlimited says that the bytes are counted on the link, but not held to its rate, as under LogP.
	Unlimited bool

	// Queued is lost evenly from QueueStart to QueueEnd. A packet loses all of that time, and a flow a part.
	Queued               units.Time
	QueueStart, QueueEnd units.Time
}

// Meter passes uses on to those who watch a run. A model has one only if somebody does.
type Meter struct {
	Used func(*Use) // is lent the use only for the call
	use  Use
}

// Pass reports bytes on a link.
func (m *Meter) Pass(slot int32, arc topology.Arc, bytes units.Bytes, start, end units.Time, unlimited bool) {
	if bytes > 0 {
		m.use = Use{Slot: slot, Arc: arc, Bytes: bytes, Start: start, End: end, Unlimited: unlimited, QueueStart: start, QueueEnd: start}
		m.Used(&m.use)
	}
}

// Lose reports time that is lost at a link between two instants.
func (m *Meter) Lose(slot int32, arc topology.Arc, lost, start, end units.Time) {
	if lost > 0 {
		m.use = Use{Slot: slot, Arc: arc, Start: end, End: end, Queued: lost, QueueStart: start, QueueEnd: end}
		m.Used(&m.use)
	}
}

// Wait reports that a packet or a transfer stood still at a link.
func (m *Meter) Wait(slot int32, arc topology.Arc, start, end units.Time) {
	m.Lose(slot, arc, end-start, start, end)
}
