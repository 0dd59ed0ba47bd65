package noise

import (
	"math"
	"math/rand/v2"
	"sort"

	"github.com/toruscope/toruscope/engine/units"
)

// MaxLength is the limit on the time after which detours repeat. With a run's own time added, it still fits the clock.
const MaxLength = 100 * units.Second

// Detours is a pattern of interruptions that repeats for ever. Each rank starts at its own place in it.
type Detours struct {
	starts []units.Time // ascending
	free   []units.Time // by detour: the time before it that no detour takes
	length units.Time
	spare  units.Time // the free time in one turn of the pattern
}

// Add appends a detour that starts no earlier than the last. If the two overlap, it follows the last, as on one processor it must.
func (d *Detours) Add(start, length units.Time) {
	start = max(start, d.length)
	d.spare += start - d.length
	d.starts, d.free, d.length = append(d.starts, start), append(d.free, d.spare), start+length
}

// pause lets so much time pass after the last detour before the pattern repeats.
func (d *Detours) pause(t units.Time) { d.length, d.spare = d.length+t, d.spare+t }

// Length returns the time after which the pattern repeats.
func (d *Detours) Length() units.Time { return d.length }

// Share returns the part of a processor's time that the detours take.
func (d *Detours) Share() float64 { return 1 - float64(d.spare)/float64(max(d.length, 1)) }

// Periodic returns one detour in each period, which must be longer.
func Periodic(detour, period units.Time) *Detours {
	d := new(Detours)
	d.Add(0, detour)
	d.pause(period - detour)
	return d
}

// Random returns one detour in each period on average, with exponentially distributed gaps between them.
// It repeats after some thousands, and their gaps are scaled to have exactly the mean.
func Random(detour, period units.Time, seed int) *Detours {
	random := rand.New(rand.NewPCG(uint64(seed), gapStream))
	gaps, sum := make([]float64, min(4096, MaxLength/period)), 0.0
	for i := range gaps {
		// Rounded, since the last digit of a logarithm may differ between processors.
		gaps[i] = math.Ceil(random.ExpFloat64() * 1e4)
		sum += gaps[i]
	}
	d, scale := new(Detours), float64(period-detour)*float64(len(gaps))/sum
	for _, gap := range gaps {
		d.Add(d.length, detour)
		d.pause(max(units.Time(gap*scale), 1))
	}
	return d
}

// freeBefore returns how much of the time before t no detour takes.
func (d *Detours) freeBefore(t units.Time) units.Time {
	turns, at := t/d.length, t%d.length
	next := sort.Search(len(d.starts), func(i int) bool { return d.starts[i] > at })
	start, free := d.length, d.spare
	if next < len(d.starts) {
		start, free = d.starts[next], d.free[next]
	}
	free -= start - at // counted back from the next detour
	if next > 0 {
		free = max(free, d.free[next-1])
	}
	return turns*d.spare + free
}

// whenFree is the inverse of freeBefore. It returns the first moment outside a detour by which so much
// time has been free, and when the next detour may start. Both stop at the end of the clock.
func (d *Detours) whenFree(free units.Time) (t, quietUntil units.Time) {
	turns, at := free/d.spare, free%d.spare
	if turns > (units.MaxTime+MaxLength)/d.length {
		return math.MaxInt64, 0
	}
	next := sort.Search(len(d.free), func(i int) bool { return d.free[i] > at })
	start, before := d.length, d.spare
	if next < len(d.starts) {
		start, before = d.starts[next], d.free[next]
	}
	quietUntil = turns*d.length + start
	return quietUntil - (before - at), quietUntil
}
