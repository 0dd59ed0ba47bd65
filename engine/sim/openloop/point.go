package openloop

import (
	"fmt"
	"math"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Point is one point of a load curve. Loads are fractions of a link's bandwidth, averaged over the nodes that send.
type Point struct {
	Offered  float64 `json:"offered_load"`
	Accepted float64 `json:"accepted_load"` // what arrived in the measured interval
	// Latencies run from the making of a message to the arrival of its last byte, and are of those same messages.
	MeanLatency float64 `json:"mean_latency_seconds"`
	P99Latency  float64 `json:"p99_latency_seconds"`
	// Saturated says that queues kept growing, so that a longer run would find longer latencies.
	Saturated bool `json:"saturated"`
	// Bound is the offered load at which the busiest channel is full, or 0 if routes follow the queues.
	Bound float64 `json:"load_bound,omitempty"`
}

// tally counts messages in the warm-up and in the measured interval.
type tally struct {
	warmUp, measured counts
	latencies        histogram
}

type counts struct{ made, arrived int64 }

func (c counts) backlog() float64 { return float64(c.made - c.arrived) }

func (t *tally) countMade(load *program.Load, at units.Time) {
	if at < load.WarmUp {
		t.warmUp.made++
	} else if at < load.End() {
		t.measured.made++
	}
}

func (t *tally) countArrival(load *program.Load, made, at units.Time) {
	if at < load.WarmUp {
		t.warmUp.arrived++
	} else if at < load.End() {
		t.measured.arrived++
		t.latencies.add(at - made)
	}
}

// saturated says whether the messages that have been made and have not arrived grew in the measured interval by more than
// chance explains, and by a fiftieth of all that were made in it or, as when only a few routes are full, by half.
func (t *tally) saturated() bool {
	before, growth := t.warmUp.backlog(), t.measured.backlog()
	chance := 5 * math.Sqrt(2*before+max(growth, 0))
	return growth > chance && growth > min(float64(t.measured.made)/50, before/2)
}

func (t *tally) point(load *program.Load) *Point {
	return &Point{
		Offered:     load.Offered,
		Accepted:    float64(t.measured.arrived) * load.MessageTime() / float64(load.Interval) / float64(len(load.Senders)),
		MeanLatency: t.latencies.mean().Seconds(), P99Latency: t.latencies.percentile(99).Seconds(),
		Saturated: t.saturated(),
	}
}

func (r *run) notes(p *Point) (notes []string) {
	if p.Saturated {
		notes = append(notes, "The network is saturated: queues kept growing, so a longer run would find longer latencies.")
	}
	if !r.model.SharesLinks {
		notes = append(notes, fmt.Sprintf("%s has no contention on links, so only the NICs can saturate.", r.model.Title))
	}
	return notes
}
