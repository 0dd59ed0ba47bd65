package simgrid

import (
	"slices"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// renamed returns the row of an even collective under the name that its v form has.
func renamed(even entries, name, original string) catalog.Entry {
	e := even[slices.IndexFunc(even, func(e catalog.Entry) bool { return e.Name == original })]
	e.Name = name
	return e
}

func gatherv() entries  { return entries{renamed(gather(), "default", "default")} }
func scatterv() entries { return entries{renamed(scatter(), "default", "default")} }

func allgatherv() entries {
	even := allgather()
	var rows entries
	for _, name := range []string{"default", "ring", "pair", "GB", "ompi_neighborexchange"} {
		rows = append(rows, renamed(even, name, name))
	}
	rows = append(rows, renamed(even, "mpich_rdb", "rdb"),
		catalog.Entry{Name: "ompi_bruck", Like: "bruck", Help: "Radix 2", Build: catalog.CopyOwn(func(c call) { pattern.BruckAllgather(c, 2) })},
		catalog.Entry{Name: "mpich_ring", Like: "segmented_ring", Help: "Segments of 256 KiB, or of the smallest block if that is more", Build: catalog.CopyOwn(mpichRing)},
		catalog.Entry{Name: "ompi", Help: "Open MPI 4.1's fixed rules, by ranks and the mean block", Build: ompiAllgatherv},
		catalog.Entry{Name: "mpich", Help: "MPICH 3.3's thresholds, by the size of all blocks together", Build: mpichAllgatherv},
	)
	return append(rows, tableSelectors(schedule.Allgatherv)...)
}

func mpichRing(c call) {
	smallest := c.Bytes
	for r := range c.N {
		smallest = min(smallest, c.Block(r).Len)
	}
	pattern.SegmentedRingAllgather(c, c.Whole(max(smallest, 256*units.KiB)))
}

func mpichAllgatherv(c call) {
	switch count := c.Count(); { // SimGrid counts elements here, not bytes
	case count == 0:
	case count < 524288 && pattern.IsPowerOfTwo(c.N):
		mpich(c, schedule.Allgatherv, "mpich_rdb", "below 524,288 elements in all, for a power of two")
	case count <= 81920:
		mpich(c, schedule.Allgatherv, "ompi_bruck", "up to 81,920 elements in all")
	default:
		mpich(c, schedule.Allgatherv, "mpich_ring", "for large data")
	}
}

func ompiAllgatherv(c call) {
	const (
		gb, bruck, ring, neighbor, pair = "GB", "ompi_bruck", "mpich_ring", "ompi_neighborexchange", "pair"
		k                               = units.KiB
	)
	// A rule holds from so many ranks on. Its first name serves the smallest blocks, and each size brings in the next.
	rules := []struct {
		ranks int
		sizes []units.Bytes
		names []string
	}{
		{1024, []units.Bytes{4 * k}, []string{bruck, neighbor}},
		{512, []units.Bytes{512, k, 4 * k, 1024 * k}, []string{bruck, gb, bruck, neighbor, ring}},
		{256, []units.Bytes{k}, []string{bruck, ring}},
		{128, []units.Bytes{k, 64 * k}, []string{bruck, neighbor, ring}},
		{64, []units.Bytes{256, 4 * k}, []string{gb, bruck, ring}},
		{32, []units.Bytes{256, 8 * k}, []string{gb, bruck, ring}},
		{16, []units.Bytes{128, 256 * k}, []string{gb, bruck, ring}},
		{8, []units.Bytes{k}, []string{gb, bruck}},
		{3, []units.Bytes{256, 4 * k, 8 * k, 16 * k, 256 * k}, []string{gb, neighbor, ring, neighbor, bruck, neighbor}},
		{0, []units.Bytes{2 * k, 4 * k, 8 * k}, []string{ring, pair, ring, pair}},
	}
	for rules[0].ranks > c.N {
		rules = rules[1:]
	}
	mean := c.Bytes / units.Bytes(c.N)
	i, _ := slices.BinarySearch(rules[0].sizes, mean+1)
	Library().Choose(c, schedule.Allgatherv, rules[0].names[i], "Open MPI's rule for a mean block of %v", mean)
}

func alltoallv() entries {
	linear := catalog.CopyOwn(pattern.Direct{Order: pattern.Ascending, Batch: pattern.All}.Alltoall)
	rings := paced("ring", "shift", pattern.ShiftUp)
	rings[0].Help, rings[0].Build = "One Sendrecv at a time; pairwise for a power of two", catalog.CopyOwn(func(c call) {
		d := pattern.Direct{Batch: 1}
		if pattern.IsPowerOfTwo(c.N) {
			d.Order = pattern.Xor
		}
		d.Alltoall(c)
	})
	return slices.Concat(entries{
		{Name: "default", Like: "linear", Help: "In rank order", Build: linear},
		{Name: "ompi_basic_linear", Like: "linear", Help: "The same as default", Build: linear},
		{
			Name: "bruck", Like: "linear", Help: "Not Bruck's: four ranks at a time, from itself downward",
			Build: catalog.CopyOwn(pattern.Direct{Order: pattern.ShiftDown, Batch: 4, OwnTurn: true}.Alltoall),
		},
	}, paced("pair", "pairwise", pattern.Xor), rings, entries{
		{Name: "ompi", Help: "Open MPI 4.1's fixed rules, by ranks", Build: ompiAlltoallv},
		{Name: "mpich", Help: "Always bruck", Build: mpichAlways(schedule.Alltoallv, "bruck")},
	}, tableSelectors(schedule.Alltoallv))
}

func ompiAlltoallv(c call) {
	name := "ompi_basic_linear"
	if n := c.N; n < 4 || 64 <= n && n < 128 || 256 <= n && n < 1024 {
		name = "pair"
	}
	Library().Choose(c, schedule.Alltoallv, name, "Open MPI's rule for so many ranks")
}
