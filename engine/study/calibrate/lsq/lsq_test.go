package lsq

import (
	"math"
	"testing"
)

// line fits log(model(x, size)) to log(3 + size/2) at sizes 1, 2, 4, ..., with one point made three times too large.
func line(t *testing.T, start []float64, model func(x []float64, size float64) float64) (Point, []Doubt) {
	t.Helper()
	p := Problem{Least: make([]float64, len(start)), Residuals: func(x []float64) ([]float64, error) {
		var r []float64
		for size := 1.0; size < 5000; size *= 2 {
			r = append(r, math.Log(max(model(x, size), 1e-9)/(3+size/2)))
		}
		r[6] -= math.Log(3)
		return r, nil
	}}
	at, _ := p.At(start)
	at, err := p.Descend(at, 50)
	if err != nil {
		t.Fatal(err)
	}
	slopes, _ := p.Slopes(at)
	return at, Doubts(at, slopes)
}

func TestFindsValuesDespiteAnOutlier(t *testing.T) {
	at, doubts := line(t, []float64{100, 0.001}, func(x []float64, size float64) float64 { return x[0] + x[1]*size })
	if math.Abs(at.X[0]-3) > 0.05 || math.Abs(at.X[1]-0.5) > 0.01 || doubts[0].Twin >= 0 || doubts[1].Spread > 0.1 {
		t.Errorf("got %v, %+v", at.X, doubts)
	}
}

func TestKeepsToBounds(t *testing.T) {
	at, _ := line(t, []float64{1, 1}, func(x []float64, size float64) float64 { return 5 + x[0] + x[1]*size })
	if at.X[0] != 0 {
		t.Errorf("got %v, want the first held at 0", at.X)
	}
}

func TestNamesWhatTheDataCannotFix(t *testing.T) {
	at, doubts := line(t, []float64{1, 1, 1, 7}, func(x []float64, size float64) float64 { return x[0] + 2*x[1] + x[2]*size })
	if doubts[0].Twin != 1 || doubts[1].Twin != 0 || doubts[2].Twin != -1 || !doubts[3].Idle || at.X[3] != 7 {
		t.Errorf("got %v, %+v", at.X, doubts)
	}
}
