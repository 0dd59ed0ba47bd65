package explain

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// rates says which parts of the machine limit the payloads of a run. A rate of 0 is no limit.
type rates struct {
	out, in units.Bandwidth // of one node
	links   bool            // cables carry no more than their bandwidth
	paid    float64         // the part of the bytes that takes time
}

func (run Run) rates() rates {
	c := run.Config
	in, overLogP := c.Node.NIC.Injection, run.payloadOn(network.LogP)
	all := in.Bandwidth * units.Bandwidth(in.Ports)
	switch {
	case c.Switch.Model == config.Flow:
		return rates{out: all, links: true, paid: 1}
	case overLogP.Bytes > 0 && overLogP.smallest <= c.Node.NIC.NegligibleSize:
		return rates{} // such messages meet no limit at all
	case c.Switch.Model == config.LogP && in.Bandwidth == 0:
		return rates{}
	case c.Switch.Model == config.LogP:
		// The NIC spaces messages out, but the last one takes only LogP's own time.
		either := max(in.Bandwidth, c.Switch.LogP.Bandwidth)
		return rates{out: either, in: either, paid: 1}
	}
	// Cut-through lets up to 2 bytes of each packet through for nothing.
	data := run.payloadOn(network.Pisces)
	packets := float64(data.Bytes/in.MTU) + float64(data.Messages)
	r := rates{links: c.Switch.Arbitrator != config.NoContention, paid: max(0, 1-2*packets/float64(max(data.Bytes, 1)))}
	if in.Arbitrator != config.NoContention {
		r.out = all
	}
	r.out, r.in = slower(r.out, run.crossbarRate()), run.crossbarRate()
	return r
}

// slower returns the lower of two limits, of which either may be none.
func slower(a, b units.Bandwidth) units.Bandwidth {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}
