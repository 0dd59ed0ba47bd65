package arbiter

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/units"
)

func TestRules(t *testing.T) {
	type times struct{ head, tail, spacing units.Time }
	// Two packets of 100 bytes, 30 ticks apart, reach a resource of 10 ticks a byte at time 1000.
	for rule, want := range map[config.Arbitrator][2]times{
		config.NoContention:    {{1000, 4000, 30}, {1000, 4000, 30}},
		config.StoreAndForward: {{2000, 2000, 0}, {3000, 3000, 0}},
		config.CutThrough:      {{1000, 4000, 30}, {1000, 4340, 33}},
	} {
		r := Resource{Pace: NewPace(rule, 10)}
		for i := range want {
			var got times
			got.head, got.tail = r.Pass(1000, 100, 30)
			if got.spacing = Spacing(got.head, got.tail, 100); got != want[i] {
				t.Errorf("%s, packet %d: got %+v, want %+v", rule, i, got, want[i])
			}
		}
	}
}

func TestPassIdleIsPassWhereThereIsNoContention(t *testing.T) {
	free, storing := Resource{Pace: NewPace(config.NoContention, 7)}, Resource{Pace: NewPace(config.StoreAndForward, 7)}
	for _, now := range []units.Time{1000, 1000, 1500} {
		if !free.IsIdleFor(now, 100, 30) || storing.IsIdleFor(now, 100, 30) {
			t.Fatalf("at %d, the wrong rule counts as idle", now)
		}
		free.PassIdle(now, 100, 30)
		if head, tail := free.Pass(now, 100, 30); head != now || tail != free.IdleTail(now, 100, 30) {
			t.Errorf("a packet passes from %d to %d, but if idle from %d to %d", head, tail, now, free.IdleTail(now, 100, 30))
		}
	}
}

func TestTinyPacketsTakeTheirTime(t *testing.T) {
	for size := range int64(3) {
		r := Resource{Pace: NewPace(config.CutThrough, 10)}
		if head, tail := r.Pass(1000, size+1, 0); head != 1000 || tail != 1010+10*units.Time(size) {
			t.Errorf("%d bytes: head %d, tail %d", size+1, head, tail)
		}
	}
}

// windows is cut-through as its rule is stated: a list of free windows, of which the last has no end.
type windows []gap

const endless = 1 << 40

func (list *windows) pass(perByte, now units.Time, size int64, spacing units.Time) (head, tail units.Time) {
	w := *list
	for len(w) > 1 && w[0].start < now && w[0].end(perByte) <= now {
		w = w[1:]
	}
	if w[0].start < now {
		w[0] = gap{now, w[0].slots - int64((now-w[0].start)/perByte)}
	}
	head = w[0].start
	whole, left := now+units.Time(size)*spacing, size
	for i := 0; left > straggler || left == size; {
		g := &w[i]
		used := min(left, g.slots)
		switch end := g.end(perByte); {
		case spacing <= perByte || whole <= g.start && whole < end:
			g.start += units.Time(used) * perByte
			tail = g.start
		case whole >= end:
			if here := int64((end-now)/spacing) - (size - left); here >= 0 {
				used = min(used, here)
			}
			tail = end
		default:
			before := int64((whole - g.start) / perByte)
			w = slices.Insert(w, i+1, gap{whole, g.slots - before})
			w[i].slots = before
			continue
		}
		if left, g.slots = left-used, g.slots-used; g.slots == 0 {
			w = slices.Delete(w, i, i+1)
		} else {
			i++
		}
	}
	w[len(w)-1].slots, *list = endless, w
	return head, tail
}

func TestShortCutsEqualTheRule(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		perByte, now := 1+units.Time(rng.IntN(50)), units.Time(0)
		pace, rule := NewPace(config.CutThrough, perByte), windows{{0, endless}}
		link, hub := Link{Pace: pace}, Resource{Pace: pace}
		longestPause, slowest := 1+rng.IntN(8000), 1+rng.IntN(400)
		for range 100 {
			now += units.Time(rng.IntN(3) * rng.IntN(longestPause))
			size, spacing := straggler+1+rng.Int64N(100), units.Time(rng.IntN(4)*rng.IntN(slowest))
			wantHead, wantTail := rule.pass(perByte, now, size, spacing)
			if head, out := link.Pass(now, size, spacing); head != wantHead || out != Spacing(wantHead, wantTail, size) {
				t.Fatalf("%d bytes %d apart at %d leave a link at %d, %d apart, not from %d to %d", size, spacing, now, head, out, wantHead, wantTail)
			}
			var head, tail units.Time
			if hub.IsIdleFor(now, size, spacing) {
				hub.PassIdle(now, size, spacing)
				head, tail = now, hub.IdleTail(now, size, spacing)
			} else {
				head, tail = hub.Pass(now, size, spacing)
			}
			if head != wantHead || tail != wantTail {
				t.Fatalf("%d bytes %d apart at %d leave from %d to %d, not from %d to %d", size, spacing, now, head, tail, wantHead, wantTail)
			}
		}
	}
}
