package calibrate

import (
	"math"
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
)

// contest names the points that differ only in algorithm.
type contest struct {
	collective, geometry string
	ranks, nodes         int
	bytes                units.Bytes
}

// compare sets the times that cfg gives beside the bench's measurements.
func (r *Report) compare(b *bench, cfg *config.Config, times []float64) {
	var all []Point
	contests, first := map[contest][]Point{}, 0
	for i, reading := range b.readings {
		t := b.trials[reading.trial]
		s := t.series
		if i > 0 && s != b.trials[b.readings[i-1].trial].series {
			first = len(r.Series)
		}
		p := b.point(i, times)
		p.Copied = isCopied(cfg, s, p)
		at := slices.IndexFunc(r.Series[first:], func(s Series) bool { return s.Statistic == reading.statistic })
		if at < 0 {
			at, r.Series = len(r.Series)-first, append(r.Series, Series{Title: s.title(), Statistic: reading.statistic})
		}
		r.Series[first+at].Points = append(r.Series[first+at].Points, p)
		all = append(all, p)
		if c := (contest{s.Benchmark, s.Geometry, s.Ranks, s.Nodes, p.Bytes}); i == 0 || b.readings[i-1].trial != reading.trial {
			contests[c] = append(contests[c], p)
		}
	}
	for i := range r.Series {
		r.Series[i].Errors = summarise(r.Series[i].Points)
	}
	r.Errors = summarise(all)
	for _, points := range contests {
		r.Picks.count(points)
	}
}

// point returns reading i beside its simulated time.
func (b *bench) point(i int, times []float64) Point {
	r := b.readings[i]
	return Point{Bytes: b.trials[r.trial].row.Bytes, Measured: r.measured, Simulated: times[i], Error: times[i]/r.measured - 1}
}

func (b *bench) errorsOf(times []float64) Errors {
	points := make([]Point, len(times))
	for i := range points {
		points[i] = b.point(i, times)
	}
	return summarise(points)
}

// count leaves out a contest whose entries all ran alike, as when one algorithm falls back on the other.
// Where several tie for the fastest simulated time, the one measured slowest is taken as the pick.
func (p *Picks) count(points []Point) {
	pick, fastest, differ := points[0], points[0].Measured, false
	for _, q := range points[1:] {
		differ = differ || q.Simulated != points[0].Simulated
		if q.Simulated < pick.Simulated || q.Simulated == pick.Simulated && q.Measured > pick.Measured {
			pick = q
		}
		fastest = min(fastest, q.Measured)
	}
	if differ {
		p.Cases++
	}
	if differ && pick.Measured <= 1.1*fastest {
		p.Good++
	}
}

// summarise leaves out the points that are copied into a curve.
func summarise(points []Point) (e Errors) {
	var sizes []float64
	for _, p := range points {
		if p.Copied {
			e.Copied++
			continue
		}
		if sizes = append(sizes, math.Abs(p.Error)); math.Abs(p.Error) >= e.Worst {
			e.Worst, e.WorstAt = math.Abs(p.Error), p.Bytes
		}
	}
	if e.Points = len(sizes); e.Points == 0 {
		return e
	}
	stable.Sort(sizes)
	quantile := func(q float64) float64 {
		i, part := math.Modf(q * float64(len(sizes)-1))
		return sizes[int(i)] + float64(part*(sizes[min(int(i)+1, len(sizes)-1)]-sizes[int(i)]))
	}
	e.Median, e.P90 = quantile(0.5), quantile(0.9)
	return e
}
