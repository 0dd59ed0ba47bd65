package workload_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload"
)

// withSizes builds a workload beside the matrix m.csv, and has it proved.
func withSizes(t *testing.T, text string) ([]workload.Send, error) {
	t.Helper()
	cfg, found := config.Load(config.Source{Text: text, FS: input.Files{"m.csv": "0,1,2,3\n4,0,0,7\n8,9,0,0\n0,0,14,0\n"}})
	if cfg == nil {
		t.Fatal(found)
	}
	x, err := engine.Prepare(cfg)
	if err != nil {
		return nil, err
	}
	if v := x.Workload.Prove(); !v.Verified || x.Workload.Warnings != nil {
		t.Errorf("%s: %s %v", text, v.Text, x.Workload.Warnings)
	}
	return x.Workload.Sends()
}

func TestSizesReachTheMessages(t *testing.T) {
	const four = "workload.ranks = 4\nworkload.grid = [2,2]\n"
	for text, want := range map[string]string{
		"workload.collective = alltoallv\nworkload.sizes_file = m.csv":                           "0>1:1 0>2:2 0>3:3 1>3:7 1>0:4 2>0:8 2>1:9 3>2:14",
		four + "workload.sequence = alltoallv over=1\nworkload.sizes_file = m.csv":               "0>2:2 1>3:7 2>0:8",
		"workload.ranks = 4\nworkload.collective = gatherv\nworkload.sizes = [5, 1 KiB]":         "1>0:1024 2>0:5 3>0:1024",
		four + "workload.sequence = scatterv over=0 sizes=[1,2,3,4], gatherv over=0 sizes=[7,9]": "0>1:2 1>0:9 2>3:4 3>2:9",
		"workload.ranks = 2\nworkload.collective = reduce_scatter\nworkload.sizes = [8,24]":      "0>1:24 1>0:8",
	} {
		sends, err := withSizes(t, text)
		var got []string
		for _, s := range sends {
			got = append(got, fmt.Sprintf("%d>%d:%d", s.Src, s.Dst, s.Bytes))
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s:\n got %v, %v\nwant %s", text, got, err, want)
		}
	}
}

func TestSkewKeepsTheMean(t *testing.T) {
	totals := map[units.Bytes]bool{}
	for _, seed := range []int{1, 2, 1} {
		sends, err := withSizes(t, fmt.Sprint("workload.collective = alltoallv\nworkload.size = 10000\nworkload.skew = 4\nworkload.seed = ", seed))
		var total, largest units.Bytes
		for _, s := range sends {
			total, largest = total+s.Bytes, max(largest, s.Bytes)
		}
		if mean := total / (64 * 63); err != nil || mean < 9400 || mean > 10600 || largest < 39000 || largest > 40000 {
			t.Errorf("seed %d: the mean is %d and the largest %d: %v", seed, mean, largest, err)
		}
		totals[total] = true
	}
	if len(totals) != 2 {
		t.Errorf("two seeds give %d draws", len(totals))
	}
}

func TestSizesThatDoNotFit(t *testing.T) {
	for text, want := range map[string]string{
		"workload.collective = gatherv\nworkload.sizes = [1,2,3]":                          "for 3 ranks",
		"workload.collective = gatherv\nworkload.sizes_file = m.csv":                       "only an alltoallv",
		"workload.collective = gatherv\nworkload.sizes = [1,2]\nworkload.skew = 2":         "both give",
		"workload.sequence = allgather skew=2":                                             "one size",
		"workload.collective = alltoallv\nworkload.ranks = 5000\nworkload.skew = 2":        "limit",
		"workload.collective = alltoallv\nworkload.ranks = 8\nworkload.sizes_file = m.csv": "for 4 ranks",
	} {
		if _, err := withSizes(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}
