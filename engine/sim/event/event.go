// Package event is the simulation's clock: events, their total order, and the queue that yields them.
//
// The order is SST/macro's: by time, then by channel, then by creation. Contention is decided by
// who comes first, so a different rule for ties moves results by several per cent.
package event

import "github.com/toruscope/toruscope/engine/units"

// Site is a switch or a node: a part of the machine whose state only its own events touch.
type Site int32

// Event is something that will happen at a site. It holds no pointers, and a packet travels inside it.
// Its parts are small enough to be passed in registers.
type Event struct {
	Key
	Payload
	Site Site
	link int32 // see Queue.plan
}

// Key is an event's place in the order.
type Key struct {
	At units.Time
	// Born is when the event would have been created by an engine that took no short cuts.
	// It is set where a short cut creates events out of that order.
	Born    units.Time
	Channel Channel
	Seq     uint32 // order of creation; it may wrap around
}

// Payload belongs to the handler of the channel's kind.
type Payload struct {
	Spacing units.Time
	Ref     int32
	Size    int32
}

// Handlers holds the function that runs each kind of event. It is lent the event only until it adds another.
type Handlers [Kinds]func(*Event)

// SentFrom returns the payload of a whole message on a Direct channel. Of those that are born together, the channel
// of the event that sent them decides the order. It has no use for a packet's fields, and borrows them so that an event fills 48 bytes.
func SentFrom(origin Channel, ref int32, size units.Bytes) Payload {
	return Payload{Spacing: units.Time(size), Ref: ref, Size: int32(origin)}
}

// Bytes returns the size that SentFrom was given.
func (p Payload) Bytes() units.Bytes { return units.Bytes(p.Spacing) }

func (e *Event) before(f *Event) bool {
	switch {
	case e.At != f.At:
		return e.At < f.At
	case e.Channel != f.Channel:
		return e.Channel < f.Channel
	case e.Born != f.Born:
		return e.Born < f.Born
	case e.Channel.isDirect() && e.Size != f.Size:
		return Channel(e.Size) < Channel(f.Size)
	}
	return int32(e.Seq-f.Seq) < 0
}
