package workload

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/whole"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/engine/workload/program"
	"github.com/toruscope/toruscope/engine/workload/traffic"
)

// callOver makes the call in every group that lies along the dimensions settings.Over of the grid of ranks.
func (b *builder) callOver(settings config.Workload) (call, error) {
	b.use("grid")
	grid, err := traffic.Params{Ranks: b.ranks, Grid: settings.Grid, Shape: b.layout.Shape}.RankGrid()
	if err != nil {
		return call{}, err
	}
	over := slices.Sorted(slices.Values(settings.Over))
	for i, d := range over {
		if d >= len(grid) {
			return call{}, diag.KeyErrorf("workload.over", "the grid %s has no dimension %d", spellGrid(grid), d).
				Advise("dimensions count from 0 to %d; workload.grid sets them", len(grid)-1)
		}
		if i > 0 && d == over[i-1] {
			return call{}, diag.KeyErrorf("workload.over", "dimension %d is named twice", d)
		}
	}
	if settings.Grid == nil {
		b.notef("workload.grid is not set, so the ranks form the grid %s.", spellGrid(grid))
	}
	members := linesAlong(grid, over)
	settings.Grid = nil // a pattern sees its group's part of the grid
	for _, d := range over {
		settings.Grid = append(settings.Grid, grid[d])
	}
	c, err := groupCall(b.layout, members, func(layout collective.Layout) (call, error) { return b.callOn(layout, settings) })
	if err != nil {
		d := diag.From(err)
		d.Message = fmt.Sprintf("in a group of %s, %s", words.Count(len(members[0]), "rank"), d.Message)
		return call{}, d
	}
	b.notef("The %s along %s of the grid %s runs in %s of %s.", c.name, spellDimensions(over), spellGrid(grid),
		words.Count(len(members), "group"), words.Count(len(members[0]), "rank"))
	return c, nil
}

// linesAlong lists the groups of ranks that differ only in some dimensions of a grid, whose first dimension runs fastest.
func linesAlong(grid, over []int) (members [][]program.Rank) {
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

func spellGrid(grid []int) string { return strings.ReplaceAll(fmt.Sprint(grid), " ", ",") }

func spellDimensions(over []int) string {
	if len(over) == 1 {
		return fmt.Sprint("dimension ", over[0])
	}
	return "dimensions " + spellGrid(over)
}
