package timeline

import (
	"math"

	"github.com/toruscope/toruscope/engine/units"
)

// intervals cuts the time from 0 to an end into n equal parts.
type intervals struct {
	end units.Time
	n   int
}

func (v intervals) start(i int) units.Time {
	return units.Time(float64(v.end) * float64(i) / float64(v.n))
}

// at returns the interval that holds a time. What comes after the end, as an acknowledgement may, counts in the last.
func (v intervals) at(t units.Time) int {
	return int(min(float64(t)*float64(v.n)/float64(max(v.end, 1)), float64(v.n-1)))
}

// spread shares an amount among the intervals that a stretch of time covers, by the time in each. The shares
// add up to the amount exactly.
func spread[T units.Bytes | float32](v intervals, series []T, from, to units.Time, amount T) {
	scale := float64(v.n) / float64(max(v.end, 1))
	x, y := float64(from)*scale, float64(to)*scale
	i, given := v.at(from), T(0)
	for ; i < v.n-1 && float64(i+1) < y; i++ {
		soFar := T(float64(amount) * (float64(i+1) - x) / (y - x))
		series[i] += soFar - given
		given = soFar
	}
	series[i] += amount - given
}

// holdToRate moves the bytes that are too many for an interval to the nearest later ones with room, or else to earlier ones.
// On a link that the model limits, these come from rounding to whole bytes, and from messages that went round
// the link by LogP: the map counts those along their route, but they took none of its time.
// If the whole run has no room for them, nothing moves.
func (v intervals) holdToRate(series []units.Bytes, rate units.Bandwidth) {
	room := units.Bytes(math.Floor(float64(rate) * v.end.Seconds() / float64(v.n)))
	var total, over units.Bytes
	for _, bytes := range series {
		total += bytes
	}
	if total > room*units.Bytes(v.n) {
		return
	}
	pass := func(i int) {
		over += series[i]
		series[i] = min(over, room)
		over -= series[i]
	}
	for i := range series {
		pass(i)
	}
	for i := len(series) - 1; over > 0; i-- {
		pass(i)
	}
}
