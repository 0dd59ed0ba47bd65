package calibrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/toruscope/toruscope/engine/study/calibrate/lsq"
)

// verdicts says of each key what it is to be, and whether the data determine that. A key changes only if they do.
func (f *fitter) verdicts() ([]Key, error) {
	var keys []Key
	for k := range f.parameters {
		key, err := f.judge(k)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	for i := range f.stepped {
		key, err := f.judgeStepped(&f.stepped[i])
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	if f.curve != nil {
		keys = append(keys, f.judgeCurve())
	}
	undetermined := slices.DeleteFunc(slices.Clone(keys), func(k Key) bool { return k.Determined })
	return append(slices.DeleteFunc(keys, func(k Key) bool { return !k.Determined }), undetermined...), nil
}

func (f *fitter) judge(k int) (Key, error) {
	p := &f.parameters[k]
	x, set := f.position(f.best.X, k)
	given := f.effective.Text(p.Name)
	u := unitFor(p.Type, given, cmp.Or(p.value(x), numberIn(p.Type, given), p.value(1)))
	key := Key{Key: p.Name, Before: u.format(numberIn(p.Type, given), givenDigits), After: u.format(p.value(x), fittedDigits), Written: set}
	if key.Remark = p.remark; x == p.given {
		key.After = key.Before
	}
	if p.leader >= 0 {
		key.Determined, key.Remark = set || x != p.given, "it keeps its ratio to "+f.parameters[p.leader].Name
		return key, nil
	}
	uncertainty := f.problem.Uncertainty(f.best, k)
	switch {
	case key.Written:
		key.Determined = true
	case uncertainty.ConfoundedWith >= 0:
		key.Remark = "these data cannot tell it from " + f.parameters[uncertainty.ConfoundedWith].Name
	case x > 2*uncertainty.StandardError:
		key.Determined, key.Remark = true, f.precision(k, uncertainty)
	default:
		key.Remark = ""
	}
	if key.Remark != "" {
		return key, nil
	}
	var err error
	key.Remark, err = f.describeRange(k, uncertainty, u)
	return key, err
}

// precision returns the standard error of a parameter in words, or "" if that would say little, and a range says more.
func (f *fitter) precision(k int, u lsq.Uncertainty) string {
	switch x := f.best.X[k]; {
	case u.ConfoundedWith >= 0:
		return "fixed only together with " + f.parameters[u.ConfoundedWith].Name
	case x > 2*u.StandardError:
		return fmt.Sprintf("±%.1f%%", 100*u.StandardError/x)
	}
	return ""
}

// describeRange finds, by simulation, how far a parameter can go either way alone and still fit about as well.
func (f *fitter) describeRange(k int, uncertainty lsq.Uncertainty, u unit) (string, error) {
	p, x := &f.parameters[k], f.best.X[k]
	// A limit that no message reaches has no slope. At x = 4 it would take at least as long as some measured time.
	reach := min(0.9*f.scatter()/uncertainty.Effect, max(4, x))
	var ends [2]float64
	idle := uncertainty.Effect == 0
	for side, end := range [...]float64{max(x-reach, p.least()), x + reach} {
		ends[side] = p.value(x)
		for tries := 0; tries < 4 && end != x; tries, end = tries+1, x+(end-x)/4 {
			moved := slices.Clone(f.best.X)
			moved[k] = end
			at, err := f.problem.At(moved)
			if err != nil {
				return "", err
			}
			if idle = idle && slices.Equal(at.Times, f.best.Times); f.fitsAboutAsWell(at) {
				ends[side] = p.value(end)
				break
			}
		}
	}
	low, high := u.format(ends[0], 3), u.format(ends[1], 3)
	switch {
	case idle:
		return "no measured time depends on it", nil
	case low == high:
		return "near this value, no measured time depends on it much", nil
	case !p.isRate():
		return rangeRemark(low, high), nil
	case x <= reach+negligible && (ends[0] == 0 || ends[0] == p.value(p.least())):
		return "anything from " + high + " up fits about as well", nil
	}
	return rangeRemark(high, low), nil
}

func rangeRemark(low, high string) string {
	return "anything from " + low + " to " + high + " fits about as well"
}

// scatter returns the median error of the best fit, within 1% and 5%.
func (f *fitter) scatter() float64 {
	return min(max(f.errorsOf(f.best.Times).Median, 0.01), 0.05)
}

// fitsAboutAsWell reports whether no time is further from the best fit's than the measurements typically are.
func (f *fitter) fitsAboutAsWell(at lsq.Point) bool {
	scatter := f.scatter()
	for i, time := range at.Times {
		if math.Abs(time-f.best.Times[i]) > scatter*f.best.Times[i] {
			return false
		}
	}
	return true
}
