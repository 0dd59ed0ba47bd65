package event

import (
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"github.com/toruscope/toruscope/engine/units"
)

// trail is, by site, the events in the order in which they ran.
type trail [][]int32

// spawn is the behaviour of event ref: up to two more events, which depend on ref alone.
func spawn(ref int32, at units.Time, site Site, sites int, lookahead units.Time, add func(units.Time, Channel, Site, int32)) {
	rng := rand.New(rand.NewPCG(uint64(ref), 1))
	for child := 2 * ref; child <= 2*ref+1 && child < 1<<13; child++ {
		// Few distinct delays, for many ties, from none to far beyond the ring.
		delay, to := []units.Time{0, units.Nanosecond, 70 * units.Nanosecond, units.Microsecond, units.Second}[rng.IntN(5)], site
		if rng.IntN(2) == 0 {
			delay, to = delay+lookahead, Site(rng.IntN(sites))
		}
		// A channel to each event, since creation order is defined only among those of one source.
		add(at+delay, OnLink(rng.Int32N(4)<<13|child), to, child)
	}
}

func (q *Queue) add(at units.Time, c Channel, s Site, ref int32) {
	q.Add(q.Key(at, 0, c), s, Payload{Ref: ref})
}

func (q *Queue) runAll(run func(*Event)) { q.Run(&Handlers{run}) }

func TestEachSiteSeesTheOrderOfOneGlobalHeap(t *testing.T) {
	for _, lookahead := range []units.Time{0, units.Picosecond, 60 * units.Nanosecond, units.Millisecond} {
		for _, sites := range []int{1, 3, 200} {
			want := make(trail, sites)
			all := []Event{{Payload: Payload{Ref: 1}}} // in order
			for len(all) > 0 {
				e := all[0]
				all, want[e.Site] = all[1:], append(want[e.Site], e.Ref)
				spawn(e.Ref, e.At, e.Site, sites, lookahead, func(at units.Time, c Channel, s Site, ref int32) {
					added := Event{Key: Key{At: at, Channel: c}, Site: s, Payload: Payload{Ref: ref}}
					all = slices.Insert(all, sort.Search(len(all), func(i int) bool { return added.before(&all[i]) }), added)
				})
			}

			q := NewQueue(sites, lookahead, 0)
			q.add(0, 0, 0, 1)
			for q.Next() != Never {
				q.runAll(func(e *Event) {
					if len(want[e.Site]) == 0 || want[e.Site][0] != e.Ref {
						t.Fatalf("lookahead %v, %d sites: event %d runs out of turn at site %d", lookahead, sites, e.Ref, e.Site)
					}
					want[e.Site] = want[e.Site][1:]
					spawn(e.Ref, e.At, e.Site, sites, lookahead, q.add)
				})
			}
			for site, left := range want {
				if len(left) > 0 {
					t.Errorf("lookahead %v, %d sites: %d events never ran at site %d", lookahead, sites, len(left), site)
				}
			}
		}
	}
}

func TestTiesOnOneChannelKeepTheOrderOfCreation(t *testing.T) {
	q := NewQueue(1, units.Nanosecond, 0)
	q.seq = 1<<32 - 20 // the count wraps on the way
	for ref := range int32(40) {
		q.add(units.Microsecond, OnLink(7), 0, ref)
	}
	q.Next()
	var ran []int32
	if q.runAll(func(e *Event) { ran = append(ran, e.Ref) }); len(ran) != 40 || !slices.IsSorted(ran) {
		t.Errorf("the events ran as %v", ran)
	}
}

func TestAnEventWouldBeNextOnlyIfNoOtherCouldComeFirst(t *testing.T) {
	q := NewQueue(2, 100*units.Nanosecond, 0)
	q.add(10, OnLink(5), 0, 1)
	q.add(20, OnLink(5), 0, 2)
	q.add(15, OnLink(5), 1, 3) // another site's
	q.Next()
	asked := 0
	q.runAll(func(e *Event) {
		for key, after := range map[Key][2]bool{
			{At: 19, Channel: OnLink(9)}:                {true, true},
			{At: 20, Channel: OnLink(4)}:                {true, true},
			{At: 20, Channel: OnLink(5)}:                {false, true},
			{At: 21, Channel: OnLink(0)}:                {false, true},
			{At: units.Microsecond, Channel: OnLink(0)}: {false, false},
		} {
			if e.Site == 0 {
				if asked++; q.WouldBeNext(key) != after[e.Ref-1] {
					t.Errorf("after event %d, %+v would be next: %t", e.Ref, key, q.WouldBeNext(key))
				}
			}
		}
	})
	if asked != 10 {
		t.Errorf("%d questions were asked", asked)
	}
}

func TestTimeBeyondTheLimitStopsTheQueue(t *testing.T) {
	for _, at := range []units.Time{units.MaxTime + units.Second, -1 << 62} {
		q := NewQueue(1, units.Nanosecond, 0)
		q.add(at, 0, 0, 0)
		if next := q.Next(); next <= units.MaxTime || next == Never {
			t.Errorf("an event at %d ticks went unnoticed", at)
		}
	}
}
