package calibrate

import (
	"math"
	"slices"

	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
)

// contest names the points that differ only in algorithm.
type contest struct {
	collective, geometry string
	ranks, nodes         int
	bytes                units.Bytes
}

func (r *Report) compare(b *bench, runs []result.Summary) {
	var all []Point
	contests, first := map[contest][]Point{}, 0
	for i := range b.trials {
		t := &b.trials[i]
		s := &b.series[t.series]
		if i > 0 && t.series != b.trials[i-1].series {
			first = len(r.Series)
		}
		for k, reading := range b.readings(t, &runs[i]) {
			p := Point{t.row.Bytes, reading.measured, reading.simulated, reading.simulated/reading.measured - 1}
			at := slices.IndexFunc(r.Series[first:], func(s Series) bool { return s.Statistic == reading.statistic })
			if at < 0 {
				at, r.Series = len(r.Series)-first, append(r.Series, Series{Title: s.title(), Statistic: reading.statistic})
			}
			r.Series[first+at].Points = append(r.Series[first+at].Points, p)
			all = append(all, p)
			if c := (contest{s.Benchmark, s.Geometry, s.Ranks, s.Nodes, p.Bytes}); k == 0 {
				contests[c] = append(contests[c], p)
			}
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

func summarise(points []Point) Errors {
	sizes := make([]float64, len(points))
	for i, p := range points {
		sizes[i] = math.Abs(p.Error)
	}
	stable.Sort(sizes)
	quantile := func(q float64) float64 {
		i, part := math.Modf(q * float64(len(sizes)-1))
		return sizes[int(i)] + float64(part*(sizes[min(int(i)+1, len(sizes)-1)]-sizes[int(i)]))
	}
	return Errors{len(sizes), quantile(0.5), quantile(0.9), quantile(1)}
}
