package apps

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
)

// options are the whole numbers of a command line such as "-pex 4 -nx 100", by name without the hyphen.
type options map[string]int

// gridOptions give the ranks along each dimension.
var gridOptions = [...]string{"pex", "pey", "pez"}

// read replaces the defaults in o with what the job's command line gives.
func (o options) read(j *Job) error {
	key, args := j.key("argv"), strings.Fields(j.Argv)
	for i := 0; i < len(args); i += 2 {
		name := strings.TrimLeft(args[i], "-")
		if _, known := o[name]; !known && name != "print" {
			return diag.KeyErrorf(key, "%s has no option %.40q", j.Builtin(), args[i]).
				Advise("use -%s", strings.ReplaceAll(words.Or(slices.Sorted(maps.Keys(o))), ", ", ", -"))
		}
		value, err := strconv.ParseUint(strings.Join(args[i+1:min(i+2, len(args))], ""), 10, 31)
		if err != nil {
			return diag.KeyErrorf(key, "%s needs a whole number after it, from 0 to the limit of 2147483647", args[i])
		}
		o[name] = int(value)
	}
	return nil
}

// grid returns the ranks along so many dimensions. Those that the options leave over lie along the first.
func (o options) grid(j *Job, dimensions int) ([]int, error) {
	grid, ranks := make([]int, dimensions), 1.0
	for d, name := range slices.Backward(gridOptions[:dimensions]) {
		if grid[d] = o[name]; d == 0 && grid[d] == 0 {
			grid[d] = int(float64(j.ranks()) / max(ranks, 1))
		}
		ranks *= float64(grid[d])
	}
	if ranks != float64(j.ranks()) {
		return nil, diag.KeyErrorf(j.key("argv"), "the grid of ranks %s does not hold the job's %d", config.FormatInts(grid), j.ranks()).
			Advise("make the product of -%s that number", strings.Join(gridOptions[:dimensions], ", -"))
	}
	return grid, nil
}

// doubles returns the size of an array whose sides are some options.
func (o options) doubles(names ...string) units.Bytes {
	size := float64(doubleSize)
	for _, name := range names {
		size *= float64(o[name])
	}
	return units.Bytes(min(size, 1<<53)) // a run refuses far less
}

func (o options) sleep() units.Time { return units.Time(o["sleep"]) * units.Nanosecond }

// gridSize returns the ranks of the grid in a command line, or 0 if that gives no -pex.
func gridSize(argv string) int {
	args, ranks := strings.Fields(argv), 1
	if !slices.Contains(args, "-pex") {
		return 0
	}
	for i := 1; i < len(args); i++ {
		if side, err := strconv.ParseUint(args[i], 10, 31); err == nil && slices.Contains(gridOptions[:], strings.TrimLeft(args[i-1], "-")) {
			ranks = min(ranks*int(side), config.MaxRanks+1)
		}
	}
	return ranks
}
