package lsq

import "slices"

// leastStiffness keeps parameters where they are if moving them gains nothing, as when two have the same effect.
const leastStiffness = 1e-6

// Solve returns the best point of a linear model that the free parameters can reach from x. It simulates nothing.
func (p *Problem) Solve(l Linear, x []float64) Point { return p.solve(l, x, leastStiffness) }

// Predict returns x as a linear model sees it.
func (p *Problem) Predict(l Linear, x []float64) Point { return p.point(x, l.predict(x)) }

// solve minimises the model's cost plus stiffness × the distance from start, by Gauss-Newton steps.
func (p *Problem) solve(l Linear, start []float64, stiffness float64) Point {
	total := func(at Point) float64 { return at.Cost + float64(stiffness*distance(start, at.X)) }
	at := p.Predict(l, start)
	for range 40 {
		move, next := p.newtonMove(l, at, start, stiffness), at
		for part := 1.0; part > 0.01 && total(next) >= total(at); part /= 2 {
			x := slices.Clone(at.X)
			for k := range x {
				x[k] = max(x[k]+float64(part*move[k]), p.Least[k])
			}
			next = p.Predict(l, x)
		}
		if total(next) >= float64((1-1e-4)*total(at)) {
			break
		}
		at = next
	}
	return at
}

// distance is the square of the distance between two sets of parameters. Large ones count in proportion.
func distance(from, to []float64) (sum float64) {
	for k := range from {
		d := (to[k] - from[k]) / max(from[k], 1)
		sum += float64(d * d)
	}
	return sum
}

// newtonMove returns the move that minimises the quadratic form of solve's objective at a point.
func (p *Problem) newtonMove(l Linear, at Point, start []float64, stiffness float64) []float64 {
	n := len(at.X)
	curvature, gradient, lowest := make([][]float64, n), make([]float64, n), make([]float64, n)
	for j := range n {
		curvature[j] = make([]float64, n)
		curvature[j][j] = 2 * stiffness / float64(max(start[j], 1)*max(start[j], 1))
		gradient[j], lowest[j] = curvature[j][j]*(at.X[j]-start[j]), p.Least[j]-at.X[j]
	}
	slopes := make([]float64, n) // of one residual
	for i := range at.Times {
		r := p.residual(at.Times, i)
		weight := 1 / (soften(r) * float64(len(at.Times)))
		for j := range n {
			if p.Free[j] && l.Slopes[j] != nil {
				slopes[j] = l.Slopes[j][i] / p.positive(at.Times, i)
			}
		}
		for j := range n {
			gradient[j] += float64(weight * slopes[j] * r)
			for k := range n {
				curvature[j][k] += float64(weight * slopes[j] * slopes[k])
			}
		}
	}
	return boundedMinimum(curvature, gradient, lowest)
}

// boundedMinimum minimises ½xᵀAx + gᵀx with x ≥ lowest, which is at most 0. It is the active-set method: walk
// towards the minimum, pin the first variable that meets its bound, and release one that pulls away from it.
func boundedMinimum(a [][]float64, g, lowest []float64) []float64 {
	x, pinned := make([]float64, len(g)), make([]bool, len(g))
	for range 4 * len(g) {
		goal, part, blocked := minimum(a, g, x, pinned), 1.0, -1
		for j := range x {
			if reach := (lowest[j] - x[j]) / (goal[j] - x[j]); !pinned[j] && goal[j] < lowest[j] && reach < part {
				part, blocked = reach, j
			}
		}
		for j := range x {
			x[j] += float64(part * (goal[j] - x[j]))
		}
		if blocked >= 0 {
			x[blocked], pinned[blocked] = lowest[blocked], true
			continue
		}
		released := 0
		for released < len(x) && (!pinned[released] || g[released]+dot(a[released], x) >= 0) {
			released++
		}
		if released == len(x) {
			break
		}
		pinned[released] = false
	}
	return x
}

// minimum solves Ax = −g for the variables that are not pinned. A is positive definite, so elimination needs no pivoting.
func minimum(a [][]float64, g, x []float64, pinned []bool) []float64 {
	n := len(g)
	rows := make([][]float64, n) // each with its right-hand side
	for j := range rows {
		if rows[j] = append(slices.Clone(a[j]), -g[j]); pinned[j] {
			clear(rows[j])
			rows[j][j], rows[j][n] = 1, x[j]
		}
	}
	for j, pivot := range rows {
		for i, row := range rows {
			if factor := row[j] / pivot[j]; i != j && factor != 0 {
				for k := range row {
					row[k] -= float64(factor * pivot[k])
				}
			}
		}
	}
	solution := make([]float64, n)
	for j, row := range rows {
		solution[j] = row[n] / row[j]
	}
	return solution
}

func dot(a, b []float64) float64 {
	sum := 0.0
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}
