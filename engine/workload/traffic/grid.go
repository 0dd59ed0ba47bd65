package traffic

import (
	"slices"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// halo has each rank exchange with its two neighbours in each dimension of a periodic grid.
func halo(p Params) (Pattern, error) {
	grid, err := p.RankGrid()
	if err != nil {
		return nil, err
	}
	return oneStep(func(r int, s *program.Step) {
		stride := 1
		for _, k := range grid {
			x := r / stride % k
			up, down := r+((x+1)%k-x)*stride, r+((x+k-1)%k-x)*stride
			sendRecv(s, r, up, down, p.Size)
			sendRecv(s, r, down, up, p.Size)
			stride *= k
		}
	}), nil
}

// transpose has the rank at row i, column j of a grid send to the one at row j, column i.
func transpose(p Params) (Pattern, error) {
	columns, rows, err := p.matrix()
	if err != nil {
		return nil, err
	}
	return oneStep(func(r int, s *program.Step) {
		sendRecv(s, r, r%columns*rows+r/columns, r%rows*columns+r/rows, p.Size)
	}), nil
}

// matrix returns the grid of a transpose.
func (p Params) matrix() (columns, rows int, err error) {
	grid, err := p.grid(2)
	if err != nil {
		return 0, 0, err
	}
	if len(grid) != 2 {
		return 0, 0, diag.KeyErrorf("workload.grid", "a transpose needs a grid of 2 dimensions, not %d", len(grid))
	}
	return grid[0], grid[1], nil
}

// RankGrid returns the grid that was asked for, or else the machine's if the ranks fill it one to a switch, or else an even one of 3 dimensions.
func (p Params) RankGrid() ([]int, error) {
	if p.Grid == nil && covers(p.Shape, p.Ranks) {
		p.Grid = p.Shape
	}
	return p.grid(3)
}

// grid returns the grid that was asked for, or else an even one with so many dimensions.
func (p Params) grid(dims int) ([]int, error) {
	if p.Grid == nil {
		return evenGrid(p.Ranks, dims), nil
	}
	if !covers(p.Grid, p.Ranks) {
		return nil, diag.KeyErrorf("workload.grid", "the grid %v does not have %d ranks", p.Grid, p.Ranks).
			Advise("make its lengths multiply to that, as %v does", evenGrid(p.Ranks, len(p.Grid)))
	}
	return p.Grid, nil
}

func covers(grid []int, ranks int) bool {
	for _, k := range grid {
		if k < 1 || ranks%k != 0 {
			return false
		}
		ranks /= k
	}
	return ranks == 1
}

// evenGrid factors ranks into dims lengths, longest first, with the longest as short as it can be.
func evenGrid(ranks, dims int) []int {
	if dims <= 1 || ranks == 1 {
		return append([]int{ranks}, slices.Repeat([]int{1}, max(dims-1, 0))...)
	}
	var best []int
	for k := 1; k*k <= ranks; k++ {
		if ranks%k != 0 {
			continue
		}
		grid := append(evenGrid(ranks/k, min(dims, 3)-1), k)
		slices.Sort(grid)
		slices.Reverse(grid)
		if best == nil || slices.Compare(grid, best) < 0 {
			best = grid
		}
	}
	return append(best, slices.Repeat([]int{1}, dims-len(best))...)
}
