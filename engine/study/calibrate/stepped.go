package calibrate

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/study/calibrate/lsq"
	"github.com/toruscope/toruscope/engine/support/stable"
)

// steppedKey is a key that changes times in steps, such as a protocol's limit. It has no slope, so it is fitted by trying its values.
type steppedKey struct {
	config.Key
	value string // empty for the config's own
}

// valuesToTry returns the values of a stepped key in ascending order, and nil for any other key.
func valuesToTry(key string) []string {
	switch {
	case hasEnding(key, "eager_limit", "max_eager_msg_size"):
		return strings.Fields("0 256 512 1KiB 2KiB 4KiB 8KiB 16KiB 32KiB 64KiB 128KiB 256KiB")
	case hasEnding(key, "max_vshort_msg_size"):
		return strings.Fields("64 128 256 512 1KiB 2KiB 4KiB 8KiB")
	case hasEnding(key, "ports"):
		return strings.Fields("1 2 3 4 6 8")
	}
	return nil
}

// trySteppedKeys tries each in turn, until none gains. A change to one moves the parameters, and so may change what suits any.
func (f *fitter) trySteppedKeys() error {
	for i, untried := 0, len(f.stepped); untried > 0 && i < 2*len(f.stepped) && !f.exact(); i++ {
		changed, err := f.tryValues(&f.stepped[i%len(f.stepped)])
		if err != nil {
			return err
		}
		if untried--; changed {
			untried = len(f.stepped)
		}
	}
	return nil
}

// tryValues estimates for each value of a key how well the parameters could then fit, and descends from the two most promising.
func (f *fitter) tryValues(s *steppedKey) (changed bool, err error) {
	// A cost of zero would hide which protocol a message has used, and so which slopes it has.
	x := slices.Clone(f.best.X)
	for k := range x {
		if f.problem.Free[k] {
			x[k] = max(x[k], 0.1)
		}
	}
	type option struct {
		value string
		model lsq.Linear
		hoped lsq.Point
	}
	var options []option
	known, kept := []lsq.Linear{f.best}, s.value
	for _, value := range f.nearestFirst(s) {
		s.value = value
		at, err := f.problem.At(x)
		if err != nil {
			return false, err
		}
		if slices.ContainsFunc(options, func(o option) bool { return slices.Equal(o.model.Times, at.Times) }) {
			continue
		}
		l, err := f.problem.LineariseVariant(at, known...)
		if err != nil {
			return false, err
		}
		known, options = append(known, l), append(options, option{value, l, f.problem.Solve(l, x)})
	}
	stable.SortFunc(options, func(a, b option) int { return cmp.Compare(a.hoped.Cost, b.hoped.Cost) })
	for _, o := range options[:min(2, len(options))] {
		if s.value = o.value; f.beats(o.hoped, f.best.Point) {
			better, err := f.descendIfBetter(o.hoped.X, o.model)
			if err != nil {
				return false, err
			}
			if better {
				kept, changed = o.value, true
			}
		}
	}
	if s.value = kept; numberIn(s.Type, kept) == f.givenNumber(s) {
		s.value = ""
	}
	return changed, nil
}

func (f *fitter) givenNumber(s *steppedKey) float64 { return numberIn(s.Type, f.config.Text(s.Name)) }

// nearestFirst returns the values of a key by their distance from the config's, so that of several that fit alike the nearest wins.
func (f *fitter) nearestFirst(s *steppedKey) []string {
	given := f.givenNumber(s)
	distance := func(value string) float64 { return math.Abs(numberIn(s.Type, value) - given) }
	return stable.SortedFunc(valuesToTry(s.Name), func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
}

// judgeStepped finds how far to either side of a key's value the others fit alike.
func (f *fitter) judgeStepped(s *steppedKey) (Key, error) {
	chosen, value := s.value, f.givenNumber(s)
	defer func() { s.value = chosen }()
	if chosen != "" {
		value = numberIn(s.Type, chosen)
	}
	ends, values := [2]float64{value, value}, valuesToTry(s.Name)
	for side := range ends {
		slices.Reverse(values) // downwards, and then upwards
		for _, s.value = range values {
			next := numberIn(s.Type, s.value)
			if side == 0 && next >= value || side == 1 && next <= value {
				continue
			}
			at, err := f.problem.At(f.best.X)
			if err != nil {
				return Key{}, err
			}
			if !f.fitsAboutAsWell(at) {
				break
			}
			ends[side] = next
		}
	}
	if given := f.givenNumber(s); ends[0] <= given && given <= ends[1] { // the data do not ask for a change
		chosen, value = "", given
	}
	u := unitFor(s.Type, f.config.Text(s.Name), cmp.Or(value, f.givenNumber(s)))
	key := Key{Key: s.Name, Before: u.format(f.givenNumber(s), givenDigits), After: u.format(value, givenDigits), Written: chosen != ""}
	key.Determined, key.Remark = key.Written || ends[0] == ends[1], "the best of the usual values"
	if ends[0] < ends[1] {
		key.Remark = rangeRemark(u.format(ends[0], givenDigits), u.format(ends[1], givenDigits))
	}
	return key, nil
}
