package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/figure"
)

func verdict(pinned, current *app.Run) string {
	before, after := pinned.Result.Summary.Seconds, current.Result.Summary.Seconds
	if a, b := pinned.Result.Summary.Point, current.Result.Summary.Point; a != nil && b != nil && pinned != current {
		return fmt.Sprintf("The current run accepts a load of %.3g against %.3g, with a mean latency of %s against %s.",
			b.Accepted, a.Accepted, figure.Seconds.Format(b.MeanLatency), figure.Seconds.Format(a.MeanLatency))
	}
	times := figure.Seconds.Format(after) + " against " + figure.Seconds.Format(before) + "."
	switch {
	case pinned == current:
		return "This run is pinned. Change anything, and the new run appears beside it."
	case before == after:
		return "Both runs take " + figure.Seconds.Format(after) + "."
	case before == 0 || after == 0:
		return "The current run takes " + times
	case before >= 2*after:
		return fmt.Sprintf("The current run is %.1f times as fast: %s", before/after, times)
	case after >= 2*before:
		return fmt.Sprintf("The current run takes %.1f times as long: %s", after/before, times)
	case after < before:
		return "The current run takes " + figure.Fraction.Format(1-after/before) + " less time: " + times
	}
	return "The current run takes " + figure.Fraction.Format(after/before-1) + " more time: " + times
}

// differences lists the keys that either run sets and whose values differ, and then the files that differ.
// It compares values and not text, so that comments, order and the nesting of scopes do not count.
func differences(pinned, current *app.Run) [][]string {
	var rows [][]string
	a, b := pinned.Config, current.Config
	listed := map[string]bool{}
	for _, s := range slices.Concat(a.Settings(), b.Settings()) {
		if s.Origin != config.FromDefault && !listed[s.Key] && a.Text(s.Key) != b.Text(s.Key) {
			listed[s.Key], rows = true, append(rows, []string{s.Key, valueOf(a, s.Key), valueOf(b, s.Key)})
		}
	}
	for _, name := range stable.Keys(pinned.Source.Files) {
		if text, kept := current.Source.Files[name]; kept && text != pinned.Source.Files[name] {
			rows = append(rows, []string{name, "as pinned", "edited"})
		}
	}
	return rows
}

func valueOf(c *config.Config, key string) string {
	switch text := c.Text(key); {
	case c.IsSet(key):
		return text
	case text == "":
		return "not set"
	default:
		return text + " (default)"
	}
}

func figures(pinned, current *result.Summary) [][]string {
	var rows [][]string
	add := func(name string, unit figure.Unit, of func(*result.Summary) float64) {
		before, after, change := of(pinned), of(current), ""
		if before != 0 && after != before {
			change = fmt.Sprintf("%+.1f%%", 100*(after/before-1))
		}
		rows = append(rows, []string{name, unit.Format(before), unit.Format(after), change})
	}
	if pinned.Point != nil && current.Point != nil {
		add("Mean latency", figure.Seconds, func(s *result.Summary) float64 { return s.MeanLatency })
		add("99th percentile", figure.Seconds, func(s *result.Summary) float64 { return s.P99Latency })
		add("Accepted load", figure.Count, func(s *result.Summary) float64 { return s.Accepted })
	} else {
		add("Time", figure.Seconds, func(s *result.Summary) float64 { return s.Seconds })
		add("Average over ranks", figure.Seconds, func(s *result.Summary) float64 { return s.AvgSeconds })
	}
	add("Messages", figure.Count, func(s *result.Summary) float64 { return float64(s.Messages) })
	add("Bytes", figure.Bytes, func(s *result.Summary) float64 { return float64(s.Bytes) })
	add("Busiest link", figure.Bytes, func(s *result.Summary) float64 { return float64(busiest(s).Bytes) })
	add("Its utilisation", figure.Fraction, func(s *result.Summary) float64 { return busiest(s).Utilisation })
	return append(rows, []string{"Its place", busiest(pinned).Name, busiest(current).Name, ""})
}

func busiest(s *result.Summary) *result.Link { return cmp.Or(s.Busiest, &result.Link{Name: "none"}) }
