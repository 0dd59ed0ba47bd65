package calibrate

import "slices"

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
		if err := f.makeRoomUnderCurve(); err != nil {
			return nil, err
		}
	}
	return f.verdicts()
}

// makeRoomUnderCurve fits again, since a curve can only add time. The keys that have changed already
// move first, and the others only if that clearly gains.
func (f *fitter) makeRoomUnderCurve() (err error) {
	settled, changed := f.best.X, slices.Clone(f.problem.Free)
	if f.best, err = f.problem.Descend(settled); err != nil {
		return err
	}
	first := f.best
	for k, p := range f.parameters {
		f.problem.Free[k] = p.leader < 0
	}
	if f.best, err = f.problem.Descend(first.X, first); err != nil {
		return err
	}
	if !f.beats(f.best.Point, first.Point) {
		if f.best, err = f.problem.Linearise(first.Point, first, f.best); err != nil { // verdicts need the slopes of all
			return err
		}
		f.problem.Free = changed
	}
	return f.restore(settled)
}

// restore puts each free parameter back to its old value, the least preferred first, unless the fit is then clearly worse.
func (f *fitter) restore(old []float64) error {
	for k := len(old) - 1; k >= 0; k-- {
		if !f.problem.Free[k] {
			continue
		}
		restored, err := f.holdIfAsGood(k, old[k])
		if err != nil {
			return err
		}
		f.problem.Free[k] = !restored
	}
	for k, free := range slices.Clone(f.problem.Free) {
		if !free {
			continue
		}
		if err := f.explainMove(k); err != nil {
			return err
		}
	}
	return nil
}

// holdIfAsGood moves parameter k to a value, with the other free ones making up for it, unless that is clearly worse.
func (f *fitter) holdIfAsGood(k int, value float64) (bool, error) {
	if f.best.X[k] == value {
		return true, nil
	}
	x := slices.Clone(f.best.X)
	x[k], f.problem.Free[k] = value, false
	defer func() { f.problem.Free[k] = true }()

	var tries [][]float64
	if hoped := f.problem.Solve(f.best, x); !f.beats(f.best.Point, hoped) {
		tries = append(tries, hoped.X)
	}
	if len(tries) > 0 || f.parameters[k].isRate() { // another limit may take over, which no slope shows
		tries = append(tries, x)
	}
	for _, x := range slices.CompactFunc(tries, slices.Equal) {
		at, err := f.problem.At(x)
		if err == nil && !f.beats(f.best.Point, at) {
			f.best, err = f.problem.Linearise(at, f.best)
			return true, err
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// explainMove says how well the data fix a parameter that had to move. If they only rule out the config's value, as in
// "reducing is faster than 10 GB/s", it goes back towards that as far as they allow, and not off to an extreme.
func (f *fitter) explainMove(k int) error {
	p, u, x := &f.parameters[k], f.problem.Uncertainty(f.best, k), f.best.X[k]
	p.remark = f.precision(k, u)
	if x >= 2*u.StandardError || p.given <= x || u.ConfoundedWith >= 0 && !p.isRate() {
		return nil
	}
	moved := slices.Clone(f.best.X)
	for moved[k] = (x + p.given) / 2; moved[k] > max(2*x, 0.05); moved[k] = (x + moved[k]) / 2 {
		// Real times scatter, so they cannot show that a rate is unlimited: a finite one must do if it hardly moves them.
		if p.isRate() && !f.exact() && f.fitsAboutAsWell(f.problem.Predict(f.best, moved)) {
			at, err := f.problem.At(moved)
			if err != nil || f.fitsAboutAsWell(at) {
				f.best.Point, p.remark = at, ""
				return err
			}
		} else if !f.beats(f.best.Point, f.problem.Predict(f.best, moved)) {
			if held, err := f.holdIfAsGood(k, moved[k]); held || err != nil {
				p.remark = ""
				return err
			}
		}
	}
	return nil
}
