package sweep

import (
	"fmt"
	"testing"

	"github.com/toruscope/toruscope/engine/study/sweep"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/site/figure/figuretest"
)

func TestFiguresShowTheFastest(t *testing.T) {
	table := &sweep.Table{Keys: []string{sweep.AlgorithmKey, sweep.RadixKey, sweep.SizeKey}}
	add := func(algorithm, radix string, seconds ...float64) {
		for i, s := range seconds {
			size := units.KiB << i
			table.Add(sweep.Row{Point: sweep.Point{Index: len(table.Rows), Values: []string{algorithm, radix, size.String()}}, Size: size, Seconds: s})
		}
	}
	add("knomial", "2", 2, 5)
	add("knomial", "4", 1, 6)
	add("ring", "", 3, 4.9)

	times := newTimeChart(table)
	if got := fmt.Sprint(times.points); got != "[[{2 [knomial 4 1 KiB]} {1 [knomial 2 2 KiB]}] [{4 [ring  1 KiB]} {5 [ring  2 KiB]}]]" {
		t.Errorf("the curves are %s", got)
	}
	winners, best := newWinnerMap(table), ""
	for i, cell := range winners.Cells {
		if cell.Row == 0 {
			best += fmt.Sprintln(winners.Columns[cell.Column], winners.Categories[cell.Category], winners.points[i].Index, cell.Faint)
		}
	}
	if best != "1 KiB knomial 2 false\n2 KiB ring 5 true\n" || fmt.Sprint(winners.Rows) != "[best 2 4 none]" {
		t.Errorf("the rows are %v, and the best\n%s", winners.Rows, best)
	}
	table.Points = 8
	if got := fmt.Sprint(newTimeChart(table).Caveats); got != "[Only 6 of 8 runs have been made. Each point is at its fastest radix.]" {
		t.Errorf("the chart of a stopped sweep says %s", got)
	}
	figuretest.Check(t, "sweep-times", times.Chart)
	figuretest.Check(t, "sweep-winners", winners.Grid)
}
