package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
)

// SeedKey is the key whose values are draws of one experiment, and not different experiments.
const SeedKey = "workload.seed"

// Distribution sums up the times of the rows that differ only in their seed.
type Distribution struct {
	Label  string  `json:"label"` // the values of the other keys
	Seeds  int     `json:"seeds"`
	Min    float64 `json:"min_seconds"`
	P10    float64 `json:"p10_seconds"`
	Median float64 `json:"median_seconds"`
	P90    float64 `json:"p90_seconds"`
	Max    float64 `json:"max_seconds"`

	Rows []Row `json:"-"` // ascending by time
}

// Distributions returns those of a table in the order of the sweep, or nil if it has no two seeds to compare.
func (t *Table) Distributions() (all []Distribution) {
	if !slices.Contains(t.Keys, SeedKey) || t.OpenLoop {
		return nil
	}
	index := map[string]int{}
	for _, row := range t.Rows {
		if row.Error != "" {
			continue
		}
		label := t.Label(row, SeedKey)
		if _, seen := index[label]; !seen {
			index[label], all = len(all), append(all, Distribution{Label: label})
		}
		all[index[label]].Rows = append(all[index[label]].Rows, row)
	}
	for i := range all {
		d := &all[i]
		stable.SortFunc(d.Rows, func(a, b Row) int { return cmp.Compare(a.Seconds, b.Seconds) })
		d.Seeds, d.Min, d.P10, d.Median, d.P90, d.Max = len(d.Rows), d.quantile(0), d.quantile(0.1), d.quantile(0.5), d.quantile(0.9), d.quantile(1)
	}
	if !slices.ContainsFunc(all, func(d Distribution) bool { return d.Seeds > 1 }) {
		return nil
	}
	return all
}

// quantile interpolates between the two nearest times.
func (d *Distribution) quantile(q float64) float64 {
	at := q * float64(len(d.Rows)-1)
	below, above := d.Rows[int(at)].Seconds, d.Rows[min(int(at)+1, len(d.Rows)-1)].Seconds
	return below + float64((above-below)*(at-float64(int(at))))
}

// String returns a sentence with the median and the spread.
func (d Distribution) String() string {
	time := func(seconds float64) units.Time { return units.Time(seconds * float64(units.Second)) }
	return fmt.Sprintf("Over %d seeds%s, the last rank's finish has a median of %v, with 80%% from %v to %v and all from %v to %v.",
		d.Seeds, strings.TrimSuffix(" at "+d.Label, " at "), time(d.Median), time(d.P10), time(d.P90), time(d.Min), time(d.Max))
}
