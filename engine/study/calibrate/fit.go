package calibrate

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/study/calibrate/lsq"
	"github.com/toruscope/toruscope/engine/support/words"
)

const (
	// Steps downhill: enough to compare two starts, and enough to finish.
	probeSteps, finalSteps = 4, 30
	// gain is the fraction by which a value must beat the config's to replace it.
	gain = 0.02
)

// fitter is a fit under way.
type fitter struct {
	*bench
	problem lsq.Problem
	knobs   []knob
	jumps   []jump
	curve   string // a setting, or ""
	best    lsq.Point
}

// jump is a key that changes times by jumps, and so is fitted by trying its values.
type jump struct {
	key, value string
	alike      []string // the values that fit as well as the best
}

// fit returns the settings that best fit the measurements, and adds its verdict on each key to the report.
func fit(ctx context.Context, b *bench, names []string, report *Report) ([]string, error) {
	f, err := newFitter(ctx, b, names)
	if err != nil {
		return nil, err
	}
	given := make([]float64, len(f.knobs))
	for i, k := range f.knobs {
		given[i] = k.read(f.config)
	}
	if f.best, err = f.explore(given); err != nil {
		return nil, err
	}
	for i := range f.jumps {
		if err := f.try(&f.jumps[i]); err != nil {
			return nil, err
		}
	}
	if f.best, err = f.problem.Descend(f.best, finalSteps); err != nil {
		return nil, err
	}
	if report.Keys, err = f.verdicts(); err != nil {
		return nil, err
	}
	var settings []string
	for _, k := range report.Keys {
		if k.Written {
			settings = append(settings, k.Key+"="+k.After)
		}
	}
	return settings, nil
}

func newFitter(ctx context.Context, b *bench, names []string) (*fitter, error) {
	keys, err := lookupKeys(b.config, names)
	if err != nil {
		return nil, err
	}
	f := &fitter{bench: b}
	f.problem.Residuals = func(x []float64) ([]float64, error) { return b.residuals(ctx, f.settings(x)) }
	for _, k := range keys {
		switch {
		case k.Name == curveKey:
			f.curve = b.pingPong()
			if f.curve == "" {
				return nil, diag.Newf("%s is fitted to a ping-pong between two nodes, and no table is one", curveKey).
					Advise("add the output of osu_latency, or leave this key out")
			}
		case steps(k.Name) != nil:
			f.jumps = append(f.jumps, jump{key: k.Name})
			b.expected += len(steps(k.Name)) * 2 * probeSteps * len(keys)
		default:
			f.knobs = append(f.knobs, newKnob(&k, b))
			f.problem.Least = append(f.problem.Least, f.knobs[len(f.knobs)-1].least())
		}
	}
	return f, nil
}

func (f *fitter) settings(x []float64) []string {
	var settings []string
	if f.curve != "" {
		settings = append(settings, curveKey+"="+f.curve)
	}
	for _, j := range f.jumps {
		if j.value != "" {
			settings = append(settings, j.key+"="+j.value)
		}
	}
	for i, k := range f.knobs {
		settings = append(settings, k.exact(x[i]))
	}
	return settings
}

func (f *fitter) probe(x []float64) (lsq.Point, error) {
	at, err := f.problem.At(x)
	if err != nil {
		return at, err
	}
	return f.problem.Descend(at, probeSteps)
}

// explore sets out both from x and from values that the data suggest, and returns the better.
// A limit that is far too high has no slope, so x alone might never lead to it.
func (f *fitter) explore(x []float64) (lsq.Point, error) {
	near, err := f.probe(x)
	if err != nil {
		return near, err
	}
	far, err := f.probe(slices.Repeat([]float64{0.5}, len(x)))
	if far.Cost < near.Cost {
		return far, err
	}
	return near, err
}

// try refits the knobs at each value of a key, and keeps the config's value unless another is clearly better.
func (f *fitter) try(j *jump) (err error) {
	values := steps(j.key)
	points, least := make([]lsq.Point, len(values)), 0
	for i := range values {
		j.value = values[i]
		if points[i], err = f.explore(f.best.X); err != nil {
			return err
		}
		if points[i].Cost < points[least].Cost {
			least = i
		}
	}
	for i := range values {
		if !beats(points[least], points[i]) {
			j.alike = append(j.alike, values[i])
		}
	}
	j.value = ""
	if beats(points[least], f.best) {
		j.value, f.best = values[least], points[least]
	}
	return nil
}

func beats(a, b lsq.Point) bool { return a.Cost+1e-5 < (1-gain)*b.Cost }

// verdicts says of each key what it is to be, and whether the data determine that.
func (f *fitter) verdicts() ([]Key, error) {
	slopes, err := f.problem.Slopes(f.best)
	if err != nil {
		return nil, err
	}
	var keys []Key
	for i, doubt := range lsq.Doubts(f.best, slopes) {
		key, err := f.judge(i, doubt)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	for _, j := range f.jumps {
		key := Key{Key: j.key, Before: f.config.Text(j.key), After: j.value, Written: j.value != "", Determined: len(j.alike) == 1}
		if !key.Written {
			key.After = key.Before
		}
		key.Remark = "the best of " + strings.Join(steps(j.key), ", ")
		if !key.Determined {
			key.Remark = words.Or(j.alike) + " fit alike"
		}
		keys = append(keys, key)
	}
	if f.curve != "" {
		keys = append(keys, Key{Key: curveKey, Before: f.config.Text(curveKey), After: f.curve, Written: true, Determined: true, Remark: "the ping-pong table itself"})
	}
	return keys, nil
}

func (f *fitter) judge(i int, doubt lsq.Doubt) (Key, error) {
	k, x := f.knobs[i], f.best.X[i]
	key := Key{Key: k.key, Before: f.config.Text(k.key), After: k.text(x), Written: true}
	switch {
	case doubt.Idle:
		// The fit may have moved it until it stopped mattering. If not, the config keeps its own value.
		back := slices.Clone(f.best.X)
		back[i] = k.read(f.config)
		at, err := f.problem.At(back)
		key.Remark = "near this value, no measured time depends on it"
		if err == nil && at.Cost <= f.best.Cost+1e-9 {
			f.best, key.After, key.Written, key.Remark = at, key.Before, false, "no measured time depends on it; left as it was"
		}
		return key, err
	case doubt.Twin >= 0:
		key.Remark = "these data cannot tell it from " + f.knobs[doubt.Twin].key
	case x < 2*doubt.Spread || math.IsInf(doubt.Spread, 0):
		key.Remark = fmt.Sprintf("anything from %s to %s fits about as well", k.text(k.least()), k.text(x+2*doubt.Spread))
	default:
		key.Determined, key.Remark = true, fmt.Sprintf("±%.1f%%", 100*doubt.Spread/x)
	}
	return key, nil
}
