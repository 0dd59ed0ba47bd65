package engine

import (
	"runtime"
	"time"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/sim/network/pisces"
	"github.com/toruscope/toruscope/engine/units"
)

// The prices of a native run are round values near a least-squares fit of the logarithms, over some fifty runs of all three models.
// "go run ./engine/bench --estimate" measures their error on other runs.

// Prices in bytes, with the slack of growing pools.
const (
	rankSize, linkSize = 170, 20
	openSize           = 230 // of a send or a receive that is under way
	// What PISCES takes for a packet in flight, and for each hop of a route in use.
	packetSize, piscesHopSize = 190, 45
	// What the flow model adds to a link and to an open operation, and takes for each hop of a route in use, and for each that links keep room for.
	flowLinkSize, flowOpenSize, flowHopSize, heldHopSize = 50, 40, 35, 18

	eagerFlowSize = 600 // of a transfer that no receive has yet been posted for
)

// Prices in nanoseconds.
const (
	perByteOfMemory, perStep, perPiece = 1.2, 20, 20
	perFlowHop, perUnevenFlowHop       = 35, 300

	// These come in pairs: the price in the cache, and what is added to it far outside.
	perLeg, perColdLeg             = 95, 260
	perPacketHop, perColdPacketHop = 48, 120
	perFlow, perColdFlow           = 50, 700

	cacheSize = 16 * units.MiB // the memory at which half of that is added
)

// What a browser takes, as a multiple.
const browserTime, browserSize = 2.2, 1.4

const doLess = "use fewer ranks or repeats, larger segments, or an algorithm with fewer steps"

// Cost is a rough estimate of what a run will take. docs/limits.md gives its error.
type Cost struct {
	Time   time.Duration
	Memory units.Bytes
	// Advice names a cheaper way to ask the same question.
	Advice string

	messages, steps, packetHops, flowHops float64
	open                                  float64 // operations under way at once
	perOpen, perUnforeseen                float64 // bytes for each of those, and at least for any more
}

// Cost estimates the run where this program is running, without starting it.
func (x *Experiment) Cost() Cost {
	x.estimated.Do(func() {
		if x.cost = x.nativeCost(); runtime.GOARCH == "wasm" {
			x.cost = x.cost.InBrowser()
		}
	})
	return x.cost
}

// InBrowser turns the cost of a native run into that of the same run in the page.
func (c Cost) InBrowser() Cost {
	c.Time, c.Memory = scale(c.Time, browserTime), scale(c.Memory, browserSize)
	c.perOpen, c.perUnforeseen = c.perOpen*browserSize, c.perUnforeseen*browserSize
	return c
}

// scale multiplies a quantity without overflow.
func scale[T ~int64](unit T, by float64) T { return T(min(float64(unit)*by, 1<<62)) }

func (x *Experiment) nativeCost() Cost {
	cfg, size, traffic := x.Config, x.Workload.Estimate, x.sample()
	ranks, links := float64(len(x.Workload.NodeOf)), float64(x.Fabric.Machine.Links())
	c := Cost{messages: float64(size.Messages), steps: float64(size.Steps), perOpen: openSize, Advice: doLess}
	open := min(traffic.open*ranks, 2*c.messages)
	hopsPerOpen := traffic.openHops / max(traffic.open, 1)
	memory := rankSize*ranks + linkSize*links
	var warm, cold float64 // nanoseconds

	if cfg.Switch.Model == config.Flow {
		c.flowHops, c.perUnforeseen = hopsPerOpen*open, eagerFlowSize
		c.perOpen += flowOpenSize + flowHopSize*hopsPerOpen + heldHopSize*traffic.heldHops/max(traffic.open, 1)
		memory += flowLinkSize * links
		// Ranks that are alike keep in step, and one solve serves them all. Others need many, if they share links.
		uneven := min(1, 10*traffic.uneven) * min(1, c.flowHops/max(links, 1))
		warm, cold = c.messages*(perFlow+traffic.hops*(perFlowHop+perUnevenFlowHop*uneven)), c.messages*perColdFlow
		if c.perOpen > 4*openSize {
			c.Advice = "set switch.name = logp, which keeps nothing for each hop of a route"
		}
	} else {
		legs := c.messages
		if float64(size.Bytes) > c.messages*float64(x.Workload.Jobs[0].MPI.MaxShort) {
			legs *= 3 // a header and a request go before the data
		}
		warm, cold = legs*perLeg, legs*perColdLeg
	}
	if cfg.Switch.Model == config.Pisces {
		packets, network := x.packets(open * traffic.remote)
		c.packetHops = packets * (traffic.byteHops + traffic.remote)
		if packets > 0 {
			network += piscesHopSize * hopsPerOpen * min(open, 2*ranks) // a message that waits at its NIC has no route yet
		}
		warm, cold, memory = warm+c.packetHops*perPacketHop, cold+c.packetHops*perColdPacketHop, memory+network
		switch {
		case packets > 2*c.messages:
			c.Advice = "set switch.name = flow, whose cost does not grow with the size of messages"
		case network > memory/2:
			c.Advice = "set switch.name = logp or flow, which keep less for each link"
		}
	}
	if m := cfg.Node.Memory; m.Model == config.Pisces && cfg.Switch.Model != config.Flow {
		pieces := float64(size.Bytes) / float64(m.MTU) // at most: a rendezvous between nodes copies nothing
		warm, c.packetHops = warm+perPiece*pieces, c.packetHops+pieces
	}
	if traffic.open > 2 && c.perOpen*open > memory {
		c.Advice = "use fewer ranks, a smaller radix, or an algorithm that posts less at a time"
	}
	c.open, memory = open, memory+c.perOpen*open
	ns := warm + cold*memory/(memory+float64(cacheSize)) + perStep*c.steps + perByteOfMemory*memory
	c.Time, c.Memory = scale(time.Nanosecond, ns), scale(units.Bytes(1), memory)
	return c
}

// packets returns how many packets the messages would make, and the memory of PISCES with so many operations open between nodes.
func (x *Experiment) packets(open float64) (packets, memory float64) {
	m, cfg, in := x.Fabric.Machine, x.Config, x.Config.Node.NIC.Injection
	messages, bytes := float64(x.Workload.Estimate.Messages), float64(x.Workload.Estimate.Bytes)
	if bytes > messages*float64(cfg.Node.NIC.NegligibleSize) {
		packets = max(bytes/float64(in.MTU), messages)
	}
	// Credits bound the packets in flight, and so do the messages in flight.
	buffers := float64(m.Nodes()*in.Ports)*float64(in.Credits) + 2*float64(m.Links())*float64(cfg.Switch.Link.Credits)
	inFlight := min(packets*min(1, open/max(messages, 1)), buffers/float64(in.MTU))
	return packets, float64(pisces.Footprint(cfg, m, x.Fabric.Router)) + packetSize*inFlight
}
