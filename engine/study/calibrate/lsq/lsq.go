// Package lsq fits a few bounded parameters of a simulation to measured times, by least squares on their logarithms.
//
// Simulated times are piecewise linear in latencies and in times per byte. So each step measures the slope of every
// time, finds the best parameters for that linear model, and simulates there. A handful of steps is enough, which
// matters since each costs many simulations. gonum's general minimisers see only the sum, and would add 62 kB to the page.
package lsq

import (
	"math"
	"slices"
)

const (
	// knee is the error at which the loss turns from quadratic to linear, so that a few points
	// that no values can fit do not drag the rest.
	knee = 0.05
	// leastTolerance is the relative difference below which two times count as one.
	leastTolerance = 1e-3
	// maxSteps bounds a descent.
	maxSteps = 12
)

// Problem is a fit. Parameters are scaled so that 1 is a typical size, and are never negative.
type Problem struct {
	Measured []float64
	// Simulate returns a time for each measured one. Unless wanted is nil, it may leave out those that are not wanted.
	Simulate func(x []float64, wanted []bool) ([]float64, error)
	Least    []float64 // the lower bound of each parameter
	Free     []bool    // the parameters that may move
}

// Point is a set of parameters and how well it fits.
type Point struct {
	X, Times []float64
	Cost     float64 // near the mean size of the errors if they are large, and 10 × their mean square if small
}

// Linear is a point, and the linear model of the times around it.
type Linear struct {
	Point
	Slopes [][]float64 // of each time, by parameter; nil for one that has never been free
}

// At simulates x.
func (p *Problem) At(x []float64) (Point, error) {
	times, err := p.Simulate(x, nil)
	if err != nil {
		return Point{}, err
	}
	return p.point(x, times), nil
}

func (p *Problem) point(x, times []float64) Point {
	cost := 0.0
	for i := range times {
		cost += soften(p.residual(times, i)) - knee
	}
	return Point{x, times, cost / float64(len(times))}
}

// residual is the logarithm of simulated over measured, so that too fast and too slow count alike at every size.
func (p *Problem) residual(times []float64, i int) float64 {
	return math.Log(p.positive(times, i) / p.Measured[i])
}

// positive returns a time that has a logarithm. An eager root that costs nothing takes no time, and a fit must be able to start there.
func (p *Problem) positive(times []float64, i int) float64 { return max(times[i], 1e-3*p.Measured[i]) }

func soften(residual float64) float64 { return math.Sqrt(float64(residual*residual) + knee*knee) }

// nudge is the relative step for slopes. It sees over the kinks that are small beside the errors.
func (at Point) nudge() float64 { return min(max(at.Cost, 0.02), 0.2) }

// tolerance is the relative error within which a time is taken to lie on the linear piece that predicted it.
// Slopes need be no better than the fit is.
func (at Point) tolerance() float64 { return min(max(at.Cost/3, leastTolerance), 0.05) }

// predict returns the times that the model gives at x.
func (l Linear) predict(x []float64) []float64 {
	times := slices.Clone(l.Times)
	for k, slopes := range l.Slopes {
		for i, slope := range slopes {
			times[i] += float64(slope * (x[k] - l.X[k]))
		}
	}
	return times
}

// Linearise measures the slopes of the free parameters at a point. A time that one of the known models
// predicts is still on that model's linear piece, so it keeps those slopes and is not simulated again.
func (p *Problem) Linearise(at Point, known ...Linear) (Linear, error) {
	return p.linearise(at, at.tolerance(), known)
}

// LineariseVariant is Linearise after a change to the simulation itself. A time that has moved at all may then have other slopes.
func (p *Problem) LineariseVariant(at Point, known ...Linear) (Linear, error) {
	return p.linearise(at, leastTolerance, known)
}

func (p *Problem) linearise(at Point, tolerance float64, known []Linear) (Linear, error) {
	l := Linear{at, make([][]float64, len(at.X))}
	predicted := make([][]float64, len(known))
	for m, model := range known {
		predicted[m] = model.predict(at.X)
	}
	for k := range at.X {
		if !p.Free[k] {
			if len(known) > 0 {
				l.Slopes[k] = known[0].Slopes[k]
			}
			continue
		}
		slopes, wanted := make([]float64, len(at.Times)), make([]bool, len(at.Times))
		for i, time := range at.Times {
			wanted[i] = true
			for m := 0; m < len(known) && wanted[i]; m++ {
				if known[m].Slopes[k] != nil && math.Abs(predicted[m][i]-time) <= tolerance*time {
					slopes[i], wanted[i] = known[m].Slopes[k][i], false
				}
			}
		}
		if err := p.measureSlopes(at, k, slopes, wanted); err != nil {
			return l, err
		}
		l.Slopes[k] = slopes
	}
	return l, nil
}

func (p *Problem) measureSlopes(at Point, k int, slopes []float64, wanted []bool) error {
	if !slices.Contains(wanted, true) {
		return nil
	}
	x, h := slices.Clone(at.X), float64(at.nudge()*max(at.X[k], 0.1))
	x[k] += h
	times, err := p.Simulate(x, wanted)
	for i := range times {
		if wanted[i] {
			slopes[i] = (times[i] - at.Times[i]) / h
		}
	}
	return err
}

// Descend takes steps downhill from x until they no longer gain.
func (p *Problem) Descend(x []float64, known ...Linear) (Linear, error) {
	at, err := p.At(x)
	if err != nil {
		return Linear{}, err
	}
	l, err := p.Linearise(at, known...)
	for step := 0; step < maxSteps && err == nil; step++ {
		if at, err = p.step(l); err != nil || !gains(at, l.Point) {
			break
		}
		if at.Cost > 0.99*l.Cost { // new slopes would cost many simulations, and gain little
			l.Point = at
			break
		}
		l, err = p.Linearise(at, append([]Linear{l}, known...)...)
	}
	return l, err
}

func gains(next, last Point) bool { return next.Cost < float64(0.999*last.Cost)-1e-7 }

// step simulates the best point of a linear model. If that is past a kink and no better, it tries nearer ones.
func (p *Problem) step(l Linear) (Point, error) {
	stiffness := leastStiffness
	for range 4 {
		hoped := p.solve(l, l.X, stiffness)
		if !gains(hoped, l.Point) {
			break
		}
		next, err := p.At(hoped.X)
		if err != nil || gains(next, l.Point) {
			return next, err
		}
		stiffness = max(4*stiffness, (l.Cost-hoped.Cost)/distance(l.X, hoped.X))
	}
	return l.Point, nil
}
