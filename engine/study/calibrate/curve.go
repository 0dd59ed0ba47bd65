package calibrate

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/measured"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
)

// curve is the key mpi.curve in a fit. It is not fitted but copied from a ping-pong, and it would follow that table
// whatever the other keys were. So they are fitted without it, and it takes only what they then leave unexplained.
type curve struct {
	value  string // empty for the config's own
	copied string // the measured ping-pong, if there is one
}

const (
	noCurve = "none"
	// curveNeeded is the error at some size of a ping-pong beyond which its curve is worth having.
	curveNeeded = 0.02
)

func hasCurve(cfg *config.Config) bool { return strings.Contains(cfg.Text(curveKey), ":") }

func (s *series) isPingPongBetweenNodes() bool {
	return s.Benchmark == measured.PingPong && s.Nodes == 2
}

// newCurve takes the first ping-pong between two nodes.
func newCurve(b *bench) (*curve, error) {
	c := &curve{}
	i := slices.IndexFunc(b.series, (*series).isPingPongBetweenNodes)
	switch {
	case i < 0 && !hasCurve(b.config):
		return nil, diag.Newf("%s is fitted to a ping-pong between two nodes, and no table is one", curveKey).
			Advise("add the output of osu_latency, or leave this key out")
	case i < 0:
		return c, nil
	case hasCurve(b.config):
		c.value = noCurve
	}
	rows := stable.SortedFunc(b.series[i].Rows, func(a, b measured.Row) int { return cmp.Compare(a.Bytes, b.Bytes) })
	var points []string
	for _, row := range slices.CompactFunc(rows, func(a, b measured.Row) bool { return a.Bytes == b.Bytes }) {
		size, time := strings.ReplaceAll(row.Bytes.String(), " ", ""), cmp.Or(row.Avg, row.Max)
		if exact, _ := units.ParseBytes(size); exact != row.Bytes {
			size = unit{size: 1}.format(float64(row.Bytes), 16)
		}
		points = append(points, size+":"+unitFor(config.TimeType, "", time).format(time, fittedDigits))
	}
	c.copied = "[" + strings.Join(points, ", ") + "]"
	return c, nil
}

// tryWithoutCurve drops a curve that the config has from another machine, where no ping-pong is there to replace it.
func (f *fitter) tryWithoutCurve() error {
	if f.curve == nil || f.curve.copied != "" {
		return nil
	}
	f.curve.value = noCurve
	better, err := f.descendIfBetter(f.best.X)
	if !better {
		f.curve.value = ""
	}
	return err
}

// addCurve copies the ping-pong if the other keys cannot follow it, and reports whether it has.
func (f *fitter) addCurve() bool {
	if f.curve == nil || f.curve.copied == "" {
		return false
	}
	for i, r := range f.readings {
		if f.trials[r.trial].series.isPingPongBetweenNodes() && math.Abs(f.best.Times[i]/r.measured-1) > curveNeeded {
			f.curve.value = f.curve.copied
			return true
		}
	}
	return false
}

func (f *fitter) judgeCurve() Key {
	given := f.config.Text(curveKey)
	key := Key{Key: curveKey, Before: given, After: cmp.Or(f.curve.value, given), Written: f.curve.value != "", Determined: true}
	switch {
	case f.curve.copied == "" && !key.Written:
		key.Determined, key.Remark = false, "no table is a ping-pong between two nodes"
	case key.After == f.curve.copied:
		key.Remark = "the ping-pong table itself"
	default:
		key.Remark = "the other keys do without one"
	}
	return key
}

// isCopied reports whether a time agrees with its measurement only because the config's curve holds that measurement.
// A curve can only add time, so a point that is well off still counts against the other keys.
func isCopied(cfg *config.Config, s *series, p Point) bool {
	if !s.isPingPongBetweenNodes() || cfg.UsesSSTProtocol() || math.Abs(p.Error) > 0.05 {
		return false
	}
	return slices.ContainsFunc(cfg.Protocol.Curve, func(c config.CurvePoint) bool {
		return c.Bytes == p.Bytes && math.Abs(c.Time.Seconds()/p.Measured-1) < 1e-3
	})
}
