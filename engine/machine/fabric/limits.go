package fabric

import (
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// product multiplies sizes in floating point, where a huge shape cannot overflow into a small one.
func product(sizes []int) float64 {
	p := 1.0
	for _, k := range sizes {
		p *= float64(k)
	}
	return p
}

func sum(sizes []int) int {
	total := 0
	for _, k := range sizes {
		total += k
	}
	return total
}

// checkSize refuses a machine that is too large, before any of it is allocated.
func checkSize(key string, switches, nodes, ports float64) error {
	for _, c := range []struct {
		what  string
		count float64
		limit int
	}{
		{"switches", switches, topology.MaxSwitches},
		{"nodes", nodes, topology.MaxNodes},
		{"switch ports", ports, topology.MaxLinks},
	} {
		if c.count > float64(c.limit) {
			return diag.KeyErrorf(key, "the machine has %.10g %s, over the limit of %d", c.count, c.what, c.limit).
				Advise("choose a smaller machine")
		}
	}
	return nil
}
