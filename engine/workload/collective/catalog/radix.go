package catalog

import (
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// UCC's rule makes the radix of a prime number of ranks that number, so that all send to all at once.
// Someone who asked for nothing in particular is spared that.
const largestDefault, safeDefault = 16, 4

// TeamRadix returns the user's radix or else UCC's choice for the team: the smallest radix, within
// a range, that leaves the fewest extra ranks. A node counts as one socket, with its ranks bound to it.
func TeamRadix(c schedule.Call) int {
	if c.WantRadix != 0 {
		return c.WantRadix
	}
	nodes := c.Nodes()
	lo, hi, why := min(c.N, 3), c.N, "with one rank per node"
	switch device := c.OnDevice(); {
	case nodes.Count() == c.N:
	case device:
		why = "for GPU memory"
	default:
		lo, hi, why = 2, max(nodes.Sizes()[0], 2), "for host memory with several ranks per node"
	}
	best := max(lo, 2)
	extras := func(radix int) int { return c.N % pattern.FloorPower(c.N, radix) }
	for radix := best + 1; radix <= hi && extras(best) > 0; radix++ {
		if extras(radix) < extras(best) {
			best = radix
		}
	}
	if c.Unspecified && best > largestDefault {
		c.Note("The radix is %d. UCC's rule, which workload.radix = auto asks for, gives %d for %d ranks.", safeDefault, best, c.N)
		return safeDefault
	}
	c.Note("The automatic radix for %d ranks is %d: %s, UCC takes the smallest from %d to %d that leaves the fewest extra ranks.",
		c.N, best, why, lo, hi)
	return best
}
