package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/study/sweep"
	"github.com/toruscope/toruscope/engine/study/tune"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/site/figure"
	"github.com/toruscope/toruscope/site/figure/chart"
	"github.com/toruscope/toruscope/site/widget"
)

// reading sorts a table's rows into the curves of the chart, which are also the colours of the map.
type reading struct {
	*sweep.Table
	x     string      // the key along the bottom: the size if it varies, else the last
	timed []sweep.Row // those that have a time
	names []string    // of the curves
	curve []int       // by timed row
}

func read(t *sweep.Table) reading {
	r := reading{Table: t, x: t.Keys[len(t.Keys)-1]}
	r.timed = slices.DeleteFunc(slices.Clone(t.Rows), func(row sweep.Row) bool { return row.Error != "" })
	fastest := map[string]float64{}
	for _, row := range r.timed {
		x := r.value(row, r.x)
		fastest[x] = min(cmp.Or(fastest[x], row.Seconds), row.Seconds)
	}
	// The curves that somewhere come nearest to the fastest are first, and so get the distinct colours.
	names, gap := make([]string, len(r.timed)), map[string]float64{}
	for i, row := range r.timed {
		name := cmp.Or(strings.Replace(t.Label(row, r.x, sweep.RadixKey), "algorithm=", "", 1), row.Algorithm, row.Collective)
		behind := max(row.Seconds/max(fastest[r.value(row, r.x)], 1e-300), 1)
		if gap[name] == 0 {
			r.names = append(r.names, name)
		}
		names[i], gap[name] = name, min(cmp.Or(gap[name], behind), behind)
	}
	stable.SortFunc(r.names, func(a, b string) int { return cmp.Compare(gap[a], gap[b]) })
	index := map[string]int{}
	for i, name := range r.names {
		index[name] = i
	}
	for _, name := range names {
		r.curve = append(r.curve, index[name])
	}
	return r
}

// caveats says which of the sweep's runs no figure of it can show.
func (r reading) caveats() (caveats figure.Caveats) {
	if len(r.Rows) < r.Points {
		caveats = append(caveats, "Only "+widget.Count(len(r.Rows))+" of "+widget.Counted(r.Points, "run")+" have been made.")
	}
	if failed := len(r.Rows) - len(r.timed); failed > 0 {
		caveats = append(caveats, widget.Counted(failed, "run")+" gave no time.")
	}
	return caveats
}

func (r reading) value(row sweep.Row, key string) string {
	if i := slices.Index(r.Keys, key); i >= 0 {
		return row.Values[i]
	}
	return ""
}

// axis returns the bottom axis, and how to read a value for it.
func (r reading) axis() (figure.Axis, func(string) (float64, error)) {
	key, _ := config.Lookup(r.x)
	axis := figure.Axis{Label: strings.TrimPrefix(r.x, "workload."), Unit: figure.Count, Log: true}
	switch key.Type {
	case config.SizeType:
		axis.Unit = figure.Bytes
		return axis, asFloat(units.ParseBytes)
	case config.BandwidthType:
		axis.Unit = figure.BytesPerSecond
		return axis, asFloat(units.ParseBandwidth)
	case config.TimeType:
		axis.Unit = figure.Seconds
		return axis, units.ParseSeconds
	}
	return axis, units.ParseNumber
}

func asFloat[T ~int64 | ~float64](parse func(string) (T, error)) func(string) (float64, error) {
	return func(text string) (float64, error) {
		x, err := parse(text)
		return float64(x), err
	}
}

// mostCurves is as many as have colours of their own.
const mostCurves = 10

// rowChart is a chart whose points are runs of the sweep.
type rowChart struct {
	*chart.Chart
	points [][]sweep.Point // as Series; nil for one that shows no runs
}

// newTimeChart has a curve for each algorithm, at its best radix for each size. It returns nil if no value along the bottom is a number.
func newTimeChart(t *sweep.Table) *rowChart {
	r := read(t)
	axis, parse := r.axis()
	best, numeric := make([]map[float64]sweep.Row, min(len(r.names), mostCurves)), false
	for i, row := range r.timed {
		x, err := parse(r.value(row, r.x))
		curve := r.curve[i]
		if err != nil || curve >= mostCurves {
			continue
		}
		if best[curve] == nil {
			best[curve] = map[float64]sweep.Row{}
		}
		if old, seen := best[curve][x]; !seen || row.Seconds < old.Seconds {
			best[curve][x] = row
		}
		numeric, axis.Log = true, axis.Log && x > 0
	}
	if !numeric {
		return nil
	}
	c := &rowChart{Chart: &chart.Chart{Name: "Time by " + axis.Label, X: axis, Y: figure.Axis{Label: "time", Unit: figure.Seconds, Log: true}}}
	c.Caveats = r.caveats()
	if leftOut := len(r.names) - len(best); leftOut > 0 {
		c.Caveats = append(c.Caveats, "Left out: "+widget.Counted(leftOut, "slower curve")+".")
	}
	if r.x != sweep.RadixKey && slices.Contains(t.Keys, sweep.RadixKey) {
		c.Caveats = append(c.Caveats, "Each point is at its fastest radix.")
	}
	for curve, rows := range best {
		c.add(r, curve, rows)
	}
	return c
}

func (c *rowChart) add(r reading, curve int, rows map[float64]sweep.Row) {
	series := chart.Series{Name: r.names[curve], Style: chart.LineAndDots, Hue: curve}
	var points []sweep.Point
	for _, x := range stable.Keys(rows) {
		series.Points = append(series.Points, chart.Point{X: x, Y: rows[x].Seconds, Detail: r.Label(rows[x], r.x)})
		points = append(points, rows[x].Point)
	}
	c.Series, c.points = append(c.Series, series), append(c.points, points)
}

// winnerMap shows the fastest algorithm at each size: over all radices in its first row, and at each radix below.
type winnerMap struct {
	*chart.Grid
	points []sweep.Point // as Cells
}

// newWinnerMap returns nil if there is nothing to choose between.
func newWinnerMap(t *sweep.Table) *winnerMap {
	r := read(t)
	hasRadices := r.x != sweep.RadixKey && slices.Contains(t.Keys, sweep.RadixKey)
	if len(r.names) < 2 && !hasRadices || len(r.timed) == 0 {
		return nil
	}
	label := strings.TrimPrefix(r.x, "workload.")
	m := &winnerMap{Grid: &chart.Grid{Name: "The fastest by " + label, XLabel: label, Rows: []string{"best"}, Categories: r.names, Caveats: r.caveats()}}
	if hasRadices {
		m.Name, m.YLabel = m.Name+" and radix", "radix"
	}
	rivals := map[[2]int][]int{}
	var places [][2]int
	enter := func(column, row, i int) {
		place := [2]int{column, row}
		if rivals[place] = append(rivals[place], i); len(rivals[place]) == 1 {
			places = append(places, place)
		}
	}
	for i, row := range r.timed {
		x := r.value(row, r.x)
		if r.x == sweep.SizeKey {
			x = row.Size.String()
		}
		column := placeOf(&m.Columns, x)
		if enter(column, 0, i); hasRadices {
			enter(column, placeOf(&m.Rows, cmp.Or(r.value(row, sweep.RadixKey), "none")), i)
		}
	}
	for _, place := range places {
		m.add(r, place, rivals[place])
	}
	return m
}

func placeOf(names *[]string, name string) int {
	if i := slices.Index(*names, name); i >= 0 {
		return i
	}
	*names = append(*names, name)
	return len(*names) - 1
}

func (m *winnerMap) add(r reading, place [2]int, rivals []int) {
	stable.SortFunc(rivals, func(a, b int) int { return cmp.Compare(r.timed[a].Seconds, r.timed[b].Seconds) })
	winner := r.timed[rivals[0]]
	cell := chart.Cell{
		Column: place[0], Row: place[1], Category: r.curve[rivals[0]], Text: figure.Seconds.Format(winner.Seconds),
		Detail: []string{r.Label(winner, r.x)},
	}
	if len(rivals) > 1 && winner.Seconds > 0 {
		second := r.timed[rivals[1]]
		behind := second.Seconds/winner.Seconds - 1
		cell.Faint = behind <= tune.NearTie
		cell.Detail = append(cell.Detail, fmt.Sprintf("Next: %s, +%.1f%%", r.Label(second, r.x), 100*behind))
	}
	m.Cells, m.points = append(m.Cells, cell), append(m.points, winner.Point)
}
