// Package lsq fits a few bounded parameters to residuals by the Levenberg-Marquardt method.
//
// Simulated times are piecewise linear in latencies and in times per byte, so a method that uses
// the slope of every residual needs a handful of steps, each of which costs many simulations.
// gonum's general minimisers see only the sum, and would add 62 kB to the page.
package lsq

import (
	"math"
	"slices"
)

const (
	// knee is the residual at which the loss turns from quadratic to linear, so that a few points
	// that no values can fit do not drag the rest.
	knee = 0.05
	// nudge is the relative step for slopes: wide enough to see over the small kinks of a simulation.
	nudge = 0.02
)

// Problem is a fit. Parameters are scaled so that 1 is a typical size, and are never negative.
type Problem struct {
	Residuals func(x []float64) ([]float64, error)
	Least     []float64 // the lower bound of each parameter
}

// Point is a set of parameters and how well it fits.
type Point struct {
	X, Residuals []float64
	Cost         float64 // near the mean of the residuals' sizes
}

// At evaluates x.
func (p Problem) At(x []float64) (Point, error) {
	r, err := p.Residuals(x)
	cost := 0.0
	for _, e := range r {
		cost += soften(e) - knee
	}
	return Point{x, r, cost / float64(max(len(r), 1))}, err
}

func soften(residual float64) float64 { return math.Sqrt(float64(residual*residual) + knee*knee) }

// Descend takes up to steps steps downhill from a point, and stops early when they no longer gain.
func (p Problem) Descend(at Point, steps int) (Point, error) {
	damping := 1e-3
	for range steps {
		slopes, err := p.Slopes(at)
		if err != nil {
			return at, err
		}
		before := at.Cost
		for tries := 0; tries < 6 && at.Cost == before; tries++ {
			next, err := p.At(p.step(at, slopes, damping))
			if err != nil {
				return at, err
			}
			if next.Cost < before {
				at, damping = next, damping/10
			} else {
				damping = max(damping*10, 1e-3)
			}
		}
		if before-at.Cost <= float64(1e-3*before)+1e-9 {
			break
		}
	}
	return at, nil
}

// Slopes returns, for each parameter, the slope of every residual.
func (p Problem) Slopes(at Point) ([][]float64, error) {
	slopes := make([][]float64, len(at.X))
	for k := range slopes {
		x, h := slices.Clone(at.X), float64(nudge*max(at.X[k], 0.1))
		x[k] += h
		r, err := p.Residuals(x)
		if err != nil {
			return nil, err
		}
		for i := range r {
			r[i] = (r[i] - at.Residuals[i]) / h
		}
		slopes[k] = r
	}
	return slopes, nil
}

// step minimises the linearised loss within the bounds, by sweeping the parameters one at a time.
// Sweeps cost nothing beside a simulation, and need no special case for bounds or for parameters that do nothing.
func (p Problem) step(at Point, slopes [][]float64, damping float64) []float64 {
	n := len(at.X)
	normal, gradient := make([][]float64, n), make([]float64, n)
	for j := range n {
		normal[j] = make([]float64, n)
		for i, r := range at.Residuals {
			weighted := slopes[j][i] / soften(r)
			gradient[j] += float64(weighted * r)
			for k := range n {
				normal[j][k] += float64(weighted * slopes[k][i])
			}
		}
		normal[j][j] *= 1 + damping
	}
	move := make([]float64, n)
	for range 2000 {
		for j := range n {
			if normal[j][j] > 1e-12 {
				move[j] = max(move[j]-(gradient[j]+dot(normal[j], move))/normal[j][j], p.Least[j]-at.X[j])
			}
		}
	}
	for j := range move {
		move[j] = max(move[j]+at.X[j], p.Least[j])
	}
	return move
}

func dot(a, b []float64) float64 {
	sum := 0.0
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}
