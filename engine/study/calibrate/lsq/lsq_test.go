package lsq

import (
	"math"
	"slices"
	"testing"
)

// line fits model(x, size) to 3 + size/2 at sizes 1, 2, 4, ..., with one point made three times too large.
// It also returns how many times it simulated.
func line(t *testing.T, start []float64, model func(x []float64, size float64) float64) (*Problem, Linear, int) {
	t.Helper()
	p, simulated := &Problem{Least: make([]float64, len(start)), Free: slices.Repeat([]bool{true}, len(start))}, 0
	for i := range 13 {
		p.Measured = append(p.Measured, 3+math.Ldexp(0.5, i))
	}
	p.Measured[6] *= 3
	p.Simulate = func(x []float64, wanted []bool) ([]float64, error) {
		times := make([]float64, len(p.Measured))
		for i := range times {
			if wanted == nil || wanted[i] {
				times[i] = model(x, math.Ldexp(1, i))
				simulated++
			}
		}
		return times, nil
	}
	l, err := p.Descend(start)
	if err != nil {
		t.Fatal(err)
	}
	return p, l, simulated
}

func TestFindsValuesDespiteAnOutlier(t *testing.T) {
	p, l, simulated := line(t, []float64{100, 0.001}, func(x []float64, size float64) float64 { return x[0] + x[1]*size })
	if u := p.Uncertainty(l, 1); math.Abs(l.X[0]-3) > 0.05 || math.Abs(l.X[1]-0.5) > 0.01 || u.ConfoundedWith >= 0 || u.StandardError > 0.1 {
		t.Errorf("got %v, %+v", l.X, u)
	}
	if rounds := simulated / len(p.Measured); rounds > 5 {
		t.Errorf("a linear model took %d rounds of simulation, though its slopes never change", rounds)
	}
}

func TestCrossesAKink(t *testing.T) {
	_, l, _ := line(t, []float64{40, 4}, func(x []float64, size float64) float64 { return max(x[0], 3+x[1]*size) })
	if l.X[0] > 3.6 || math.Abs(l.X[1]-0.5) > 0.01 {
		t.Errorf("got %v", l.X)
	}
}

func TestKeepsToBounds(t *testing.T) {
	_, l, _ := line(t, []float64{1, 1}, func(x []float64, size float64) float64 { return 5 + x[0] + x[1]*size })
	if l.X[0] != 0 {
		t.Errorf("got %v, want the first held at 0", l.X)
	}
}

func TestNamesWhatTheDataCannotFix(t *testing.T) {
	p, l, _ := line(t, []float64{1, 1, 1, 7}, func(x []float64, size float64) float64 { return x[0] + 2*x[1] + x[2]*size })
	for k, want := range []int{1, 0, -1, -1} {
		if u := p.Uncertainty(l, k); u.ConfoundedWith != want || (u.Effect == 0) != (k == 3) || l.X[3] != 7 {
			t.Errorf("parameter %d: %+v at %v", k, u, l.X)
		}
	}
}
