package openloop

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/units"
)

func TestPercentileIsWithinABin(t *testing.T) {
	random := rand.NewPCG(1, 1)
	for _, scale := range []float64{50, 1e10, 1e17} {
		var h histogram
		times := make([]units.Time, 10_000)
		for i := range times {
			times[i] = units.Time(scale * exponential(random))
			h.add(times[i])
		}
		slices.Sort(times)
		if got, want := h.percentile(99), times[9899]; got < want || got > want+want/256 {
			t.Errorf("the percentile is %d, want %d", got, want)
		}
		if mean := float64(h.mean()) / scale; mean < 0.95 || mean > 1.05 {
			t.Errorf("the draws have a mean of %g", mean)
		}
	}
}
