package traffic

import (
	"slices"

	"github.com/toruscope/toruscope/engine/support/whole"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Lines lists the groups of ranks that differ only in some dimensions of a grid, whose first dimension runs fastest.
func Lines(grid, over []int) (members [][]program.Rank) {
	// A rank is the first rank of its group plus the offset of its member.
	firsts, offsets := []program.Rank{0}, []program.Rank{0}
	for d, side := range grid {
		list, stride := &firsts, whole.Product(grid[:d])
		if slices.Contains(over, d) {
			list = &offsets
		}
		for x, lower := 1, *list; x < side; x++ {
			for _, r := range lower {
				*list = append(*list, r+program.Rank(x*stride))
			}
		}
	}
	for _, first := range firsts {
		ranks := make([]program.Rank, len(offsets))
		for member, offset := range offsets {
			ranks[member] = first + offset
		}
		members = append(members, ranks)
	}
	return members
}
