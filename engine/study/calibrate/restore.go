package calibrate

import (
	"slices"

	"github.com/toruscope/toruscope/engine/study/calibrate/lsq"
)

// conclude turns the best values into the fewest changes to the config, and returns its verdict on each key.
func (f *fitter) conclude() ([]Key, error) {
	given := make([]float64, len(f.parameters))
	for k, p := range f.parameters {
		given[k] = p.given
	}
	if err := f.restore(given); err != nil {
		return nil, err
	}
	if f.withoutCurve = f.best.Times; f.addCurve() {
		// The curve can only add time, so the other keys may have to make room under it.
		settled := f.best.X
		for k, p := range f.parameters {
			f.problem.Free[k] = p.leader < 0
		}
		var err error
		if f.best, err = f.problem.Descend(settled); err == nil {
			err = f.restore(settled)
		}
		if err != nil {
			return nil, err
		}
	}
	return f.verdicts()
}

// restore puts each free parameter back to its old value, the least preferred first, unless the fit is then clearly worse than the best.
func (f *fitter) restore(old []float64) error {
	best := f.best.Point
	for k := len(old) - 1; k >= 0; k-- {
		if !f.problem.Free[k] {
			continue
		}
		restored, err := f.holdIfAsGood(k, old[k], best)
		if err != nil {
			return err
		}
		f.problem.Free[k] = !restored
	}
	for k, free := range slices.Clone(f.problem.Free) {
		if !free {
			continue
		}
		if err := f.explainMove(k, old[k], best); err != nil {
			return err
		}
	}
	return nil
}

// holdIfAsGood moves parameter k to a value, with the other free ones making up for it, unless a rival clearly beats that.
func (f *fitter) holdIfAsGood(k int, value float64, rival lsq.Point) (bool, error) {
	x := slices.Clone(f.best.X)
	x[k], f.problem.Free[k] = value, false
	defer func() { f.problem.Free[k] = true }()

	// A slope says nothing of what lies past a kink, so only a simulation can refuse the plain move.
	tries := [][]float64{x}
	if hoped := f.problem.Solve(f.best, x); !f.beats(rival, hoped) {
		tries = [][]float64{hoped.X, x}
	}
	for _, x := range slices.CompactFunc(tries, slices.Equal) {
		at, err := f.problem.At(x)
		if err == nil && !f.beats(rival, at) {
			f.best, err = f.problem.Linearise(at, f.best)
			return true, err
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// explainMove says how well the data fix a parameter that had to move. If they only rule out its old value, as in
// "reducing is faster than 10 GB/s", it goes back towards that as far as they allow, and not off to an extreme.
func (f *fitter) explainMove(k int, old float64, best lsq.Point) error {
	p, u := &f.parameters[k], f.problem.Uncertainty(f.best, k)
	if x := f.best.X[k]; x < 2*u.StandardError && old > x && u.ConfoundedWith < 0 {
		moved := slices.Clone(f.best.X)
		for moved[k] = (x + old) / 2; moved[k] > max(2*x, 0.05); moved[k] = (x + moved[k]) / 2 {
			if f.beats(best, f.problem.Predict(f.best, moved)) {
				continue
			}
			if held, err := f.holdIfAsGood(k, moved[k], best); held || err != nil {
				p.remark = ""
				return err
			}
		}
	}
	p.remark = f.precision(k, u)
	return nil
}
