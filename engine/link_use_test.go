package engine_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// useLog keeps the uses of every arc, and checks that each belongs to a transfer that is under way.
type useLog struct {
	sim.NopObserver
	byArc    map[topology.Arc][]network.Use
	underWay map[int32]bool
	strays   int
}

func (l *useLog) Departed(t, _ *sim.Transfer) { l.underWay[t.Slot] = true }
func (l *useLog) Arrived(t *sim.Transfer)     { l.underWay[t.Slot] = false }

func (l *useLog) Used(u *network.Use) {
	l.byArc[u.Arc] = append(l.byArc[u.Arc], *u)
	if !l.underWay[u.Slot] {
		l.strays++
	}
}

func TestUsesOfLinksAddUpToTheLoadsWithinTheRates(t *testing.T) {
	rng := rand.New(rand.NewPCG(2027, 2))
	for runs := 0; runs < 150; {
		// Spread flows are left out, since each rounds its shares of the links in its own way.
		text := randomConfig(rng) + "switch.flow.spread = false\n" + []string{"", "", "switch.flow.duplex = half"}[rng.IntN(3)]
		cfg, err := config.Parse(text)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		x, err := engine.Prepare(cfg)
		if err != nil {
			continue // TestRandomExperiments looks at why
		}
		runs++
		log := &useLog{byArc: map[topology.Arc][]network.Use{}, underWay: map[int32]bool{}}
		r, err := x.Run(t.Context(), engine.Options{Observers: []sim.Observer{log}})
		if plain, _ := x.Run(t.Context(), engine.Options{}); err != nil || !reflect.DeepEqual(r, plain) || log.strays > 0 {
			t.Fatalf("the run is another when measured, or %d uses have no transfer (%v)\n%s", log.strays, err, text)
		}
		if err := checkUses(r, log.byArc); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
	}
}

func checkUses(r *result.Result, byArc map[topology.Arc][]network.Use) error {
	rates := make([]units.Bandwidth, r.Machine.Links())
	for l := range rates {
		rates[l] = r.Machine.Cable(topology.Link(l)).Bandwidth
	}
	rates = slices.Concat(rates, r.Injected.Rate, r.Ejected.Rate)
	queues := slices.Concat(r.Links.Queue, r.Injected.Queue, r.Ejected.Queue)
	for arc, want := range slices.Concat(r.Links.Bytes, r.Injected.Bytes, r.Ejected.Bytes) {
		uses := byArc[topology.Arc(arc)]
		bytes, queued := units.Bytes(0), units.Time(0)
		for _, u := range uses {
			bytes, queued = bytes+u.Bytes, queued+u.Queued
			if u.End < u.Start || u.Queued > u.QueueEnd-u.QueueStart {
				return fmt.Errorf("the use %+v", u)
			}
		}
		if bytes != want || math.Abs(queued.Seconds()-queues[arc]) > 1e-13 {
			return fmt.Errorf("arc %d: the uses have %v and %v, the run %v and %g s", arc, bytes, queued, want, queues[arc])
		}
		if rate := peakRate(uses); rates[arc] != 0 && rate > 1.0001*float64(rates[arc]) {
			return fmt.Errorf("arc %d runs at %v of its %v", arc, units.Bandwidth(rate), rates[arc])
		}
	}
	return nil
}

// peakRate returns the most bytes a second at any instant. A flow's stretch is rounded to whole bytes, so each is let off one.
func peakRate(uses []network.Use) (peak float64) {
	type change struct {
		at   units.Time
		rate float64
	}
	var changes []change
	for _, u := range uses {
		if u.Bytes > 1 && !u.Unlimited {
			rate := float64(u.Bytes-1) / (u.End - u.Start).Seconds()
			changes = append(changes, change{u.Start, rate}, change{u.End, -rate})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.rate, b.rate)) })
	rate := 0.0
	for _, c := range changes {
		rate += c.rate
		peak = max(peak, rate)
	}
	return peak
}
