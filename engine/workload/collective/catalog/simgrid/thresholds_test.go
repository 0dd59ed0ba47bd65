package simgrid

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

func TestThresholdsAscendAndNameAlgorithms(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(string(impiThresholds)) + string(mvapich2Thresholds)) {
		words := strings.Fields(line)
		known, last := Library().Entries(schedule.Collective(words[0])), 0
		for i, word := range words[3:] {
			if size, _ := strconv.Atoi(word); i%2 == 1 {
				if size <= last {
					t.Errorf("%s follows %d in %s", word, last, line)
				}
				last = size
				continue
			}
			for name := range strings.SplitSeq(word, "/") {
				if !slices.ContainsFunc(known, func(e catalog.Entry) bool { return e.Name == name }) {
					t.Errorf("there is no %s %s", words[0], name)
				}
			}
		}
	}
}
