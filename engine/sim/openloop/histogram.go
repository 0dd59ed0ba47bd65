package openloop

import (
	"math/bits"

	"github.com/toruscope/toruscope/engine/units"
)

// keptBits is how many of its leading bits choose a latency's bin, so a bin is at most 1 part in 256 wide.
const keptBits = 9

// histogram holds any number of latencies in fixed memory.
type histogram struct {
	bins    [(65 - keptBits) << (keptBits - 1)]int64
	count   int64
	sum     float64 // ticks; it may outgrow the clock
	longest units.Time
}

func (h *histogram) add(t units.Time) {
	dropped := max(bits.Len64(uint64(t))-keptBits, 0)
	h.bins[dropped<<(keptBits-1)+int(t>>dropped)]++
	h.count, h.sum, h.longest = h.count+1, h.sum+float64(t), max(h.longest, t)
}

func (h *histogram) mean() units.Time { return units.Time(h.sum / float64(h.count)) }

// percentile returns the upper end of the first bin by which so many per cent of the latencies have been counted.
func (h *histogram) percentile(percent int64) units.Time {
	bin := 0
	for counted := h.bins[0]; 100*counted < percent*h.count; counted += h.bins[bin] {
		bin++
	}
	dropped := max(bin>>(keptBits-1)-1, 0)
	return min(units.Time(bin-dropped<<(keptBits-1)+1)<<dropped-1, h.longest)
}
