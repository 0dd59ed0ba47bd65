package program

import "github.com/toruscope/toruscope/engine/units"

// Load is open-loop traffic, which stands in place of a Program: nodes make messages at random times,
// whether or not the network keeps up, and nobody waits for them.
type Load struct {
	Senders []Sender
	Size    units.Bytes // of each message
	// Offered is what each sender makes, as a fraction of Bandwidth.
	Offered   float64
	Bandwidth units.Bandwidth
	// Messages are made for WarmUp and then for Interval, which alone is measured.
	WarmUp, Interval units.Time
	// InFlight is how many messages one sender needs to have under way to fill its longest route.
	InFlight int
	Seed     int
}

// Sender is the rank that speaks for a node. Each of its messages goes to any one of Targets but itself, all equally likely.
type Sender struct {
	Rank    Rank
	Targets []Rank
}

// MessageTime returns the ticks that one message takes at the full Bandwidth.
func (l *Load) MessageTime() float64 {
	return float64(l.Size) / float64(l.Bandwidth) * float64(units.Second)
}

// End returns the end of the measured interval.
func (l *Load) End() units.Time { return l.WarmUp + l.Interval }

// Measures says whether a time is in the measured interval.
func (l *Load) Measures(t units.Time) bool { return l.WarmUp <= t && t < l.End() }
