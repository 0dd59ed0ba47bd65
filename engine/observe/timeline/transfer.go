package timeline

import (
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Transfer is the record of a wire message: a payload, or a part of its protocol.
type Transfer struct {
	Src, Dst   program.Rank
	Start, End units.Time
	Bytes      units.Bytes
	Leg        sim.Leg
	Network    Network
}

func transferOf(t *sim.Transfer) Transfer {
	src, dst := t.Message.Src, t.Message.Dst
	switch t.Leg {
	case sim.Get, sim.Ack:
		src, dst = dst, src
	case sim.Release:
		dst = src
	default:
	}
	return Transfer{src, dst, t.Start, t.End, t.Bytes, t.Leg, networkOf(t.Network)}
}
