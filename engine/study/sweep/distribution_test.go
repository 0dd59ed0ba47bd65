package sweep_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/study/sweep"
)

func TestSeedsGiveADistribution(t *testing.T) {
	table := &sweep.Table{ID: "x", Points: 10, Keys: []string{sweep.AlgorithmKey, sweep.SeedKey}}
	for i, seconds := range []float64{5, 1, 4, 2, 3, 10, 10, 10, 10, 30} {
		point := sweep.Point{Index: i, Values: []string{[]string{"ring", "knomial"}[i/5], strconv.Itoa(i % 5)}}
		table.Add(sweep.Row{Point: point, Seconds: seconds, Repeat: 1})
	}
	for format, wants := range map[sweep.Format][]string{
		sweep.OSU:  {"5 seeds at algorithm=ring, the last rank's finish has a median of 3 s, with 80% from 1.4 s to 4.6 s and all from 1 s to 5 s", "median of 10 s"},
		sweep.JSON: {`"median_seconds": 3,`, `"max_seconds": 30`},
	} {
		var text strings.Builder
		err := table.Write(&text, format)
		for _, want := range wants {
			if err != nil || strings.Count(text.String(), want) != 1 {
				t.Errorf("%v: want %q once in\n%s", err, want, text.String())
			}
		}
	}
}
