package noise

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/toruscope/toruscope/engine/units"
)

// The searches must agree with a processor that is followed tick by tick.
func TestEndCountsEveryTick(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	ticks := func(below int) units.Time { return units.Time(random.IntN(below)) }
	for seed := range 300 {
		d, taken := new(Detours), map[units.Time]bool{}
		for range 1 + random.IntN(4) {
			start, length := d.length+ticks(6), ticks(5)
			for d.Add(start, length); length > 0; length-- {
				taken[start+length-1] = true
			}
		}
		if d.pause(ticks(3)); d.spare == 0 {
			continue
		}
		run := (&Ranks{Detours: d, Places: d.Places(1, false, seed)}).NewRun()
		for from := range units.Time(60) {
			work, want := ticks(4)*ticks(12), from
			for left := work; left > 0 || taken[(run.Places[0]+want)%d.length]; want++ {
				if !taken[(run.Places[0]+want)%d.length] {
					left--
				}
			}
			if got := run.End(0, from, work); got != want {
				t.Fatalf("%+v: %d ticks from %d end at %d, want %d", d, work, from, got, want)
			}
		}
	}
}

func TestPatternsTakeTheirShare(t *testing.T) {
	const detour, period = 20 * units.Microsecond, 1000 * units.Microsecond
	for _, d := range []*Detours{Periodic(detour, period), Random(detour, period, 7), Random(2*units.Second, MaxLength, 1)} {
		if math.Abs(d.Share()-0.02) > 1e-9 {
			t.Errorf("the detours take %v of the time", d.Share())
		}
	}
}
