package sim

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/units"
)

// The keys to which prices owe time.
const (
	sendOverheadKey    = "mpi.send_overhead"
	receiveOverheadKey = "mpi.receive_overhead"
	peerOverheadKey    = "mpi.peer_overhead"
	eagerBandwidthKey  = "mpi.eager_bandwidth"
	rendezvousKey      = "mpi.rendezvous_latency"
	curveKey           = "mpi.curve"
)

// prices are the costs of a message that the keys under "mpi" set, outside the network itself.
type prices struct {
	config.Protocol
	realistic bool // a rendezvous takes a round trip first, and copies as much as an eager message can
	charges   bool // some CPU time
	waits     bool // some time before the network

	perCopied units.Time
	// Those of a lone transfer between nearest nodes.
	latency units.Time
	rate    units.Bandwidth

	lastSize units.Bytes // nearly every message has the size of the one before
	lastWait units.Time
}

func newPrices(s *sim) prices {
	f := s.Config.Protocol
	p := prices{Protocol: f, realistic: s.Protocol == Realistic, perCopied: f.EagerBandwidth.PerByte(), lastSize: -1}
	p.charges = f.SendOverhead|f.ReceiveOverhead|f.PeerOverhead|p.perCopied != 0
	p.waits = f.RendezvousLatency != 0 || len(f.Curve) > 0
	p.latency, p.rate = s.model.Nearest(s.Config, s.Machine)
	return p
}

func (p *prices) isEager(size units.Bytes) bool { return size <= p.EagerLimit && p.EagerLimit > 0 }

// copyTime returns what each end of a message spends on copying it. If a rendezvous copied nothing, a larger message could be faster.
func (p *prices) copyTime(size units.Bytes) units.Time {
	if size > p.EagerLimit && !p.realistic {
		return 0
	}
	return bytesTime(min(size, p.EagerLimit), p.perCopied)
}

// bytesTime multiplies without overflow.
func bytesTime(size units.Bytes, perByte units.Time) units.Time {
	return units.Time(min(float64(size)*float64(perByte), float64(units.MaxTime)))
}

func (p *prices) handshake(size units.Bytes) units.Time {
	if p.isEager(size) {
		return 0
	}
	return p.RendezvousLatency
}

// wait returns how long a message between nodes waits before it enters the network.
func (p *prices) wait(size units.Bytes) units.Time {
	if size != p.lastSize {
		p.lastSize, p.lastWait = size, min(p.handshake(size)+p.unexplained(size), units.MaxTime)
	}
	return p.lastWait
}

// unexplained returns the part of the curve's time that the other keys do not give a lone message between
// nearest nodes. The curve is straight between its points, and beyond its ends this part stays as it is there.
func (p *prices) unexplained(size units.Bytes) units.Time {
	if len(p.Curve) == 0 {
		return 0
	}
	size = min(max(size, p.Curve[0].Bytes), p.Curve[len(p.Curve)-1].Bytes)
	i, exact := slices.BinarySearchFunc(p.Curve, size, func(c config.CurvePoint, size units.Bytes) int { return cmp.Compare(c.Bytes, size) })
	left := float64(p.Curve[i].Time)
	if !exact {
		below, above := p.Curve[i-1], p.Curve[i]
		left -= float64(above.Time-below.Time) * float64(above.Bytes-size) / float64(above.Bytes-below.Bytes)
	}
	left -= float64(size+p.Envelope) * float64(units.Second) / float64(p.rate)
	for _, t := range [...]units.Time{p.SendOverhead, p.ReceiveOverhead, p.handshake(size), p.latency} {
		left -= float64(t)
	}
	left -= float64(2 * p.copyTime(size))
	if p.realistic && !p.isEager(size) {
		left -= float64(2 * p.latency)
	}
	return units.Time(max(left, 0))
}
