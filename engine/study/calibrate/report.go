package calibrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
)

// Report is what a study found.
type Report struct {
	Keys   []Key    `json:"keys,omitempty"`
	Series []Series `json:"series"`
	Errors Errors   `json:"errors"`
	// WithoutCurve are the errors of a fit before it copied a curve, if most of its points are copied.
	WithoutCurve Errors `json:"without_curve,omitzero"`
	Picks        Picks  `json:"picks,omitzero"`
	Notes        notes  `json:"notes,omitempty"`

	// Calibrated says that a fit has earned the key calibration. If a fit has not, Shortfall says why, and what to try.
	Calibrated bool   `json:"calibrated"`
	Shortfall  string `json:"shortfall,omitempty"`
	// Settings, each "key=value", and the keys to be Removed are what makes the config the fitted one.
	Settings []string `json:"settings,omitempty"`
	Removed  []string `json:"removed,omitempty"`
}

// Key is the outcome for one fitted key.
type Key struct {
	Key        string `json:"key"`
	Before     string `json:"before"`
	After      string `json:"after"`
	Written    bool   `json:"written"`    // it is among the Settings
	Determined bool   `json:"determined"` // by these measurements; if not, it keeps its value
	Remark     string `json:"remark"`     // its standard error, or why it is not determined
}

// Brief shortens a value of the key to fit a table.
func (k Key) Brief(value string) string {
	if k.Key == curveKey && strings.Contains(value, ":") {
		return fmt.Sprintf("%d points", strings.Count(value, ":"))
	}
	return value
}

// Verdict says how far the value can be trusted.
func (k Key) Verdict() string {
	if k.Determined {
		return k.Remark
	}
	return "not determined: " + k.Remark
}

// Statistic says which rank's time a point is.
type Statistic string

// The statistics, as OSU defines them.
const (
	Avg Statistic = "avg"
	Min Statistic = "min"
	Max Statistic = "max"
)

// Series is one statistic of one table.
type Series struct {
	Title     string    `json:"title"`
	Statistic Statistic `json:"statistic"`
	Points    []Point   `json:"points"`
	Errors    Errors    `json:"errors"`
}

// Point is a measured time and the simulated one, in seconds.
type Point struct {
	Bytes     units.Bytes `json:"bytes"` // as in the table
	Measured  float64     `json:"measured"`
	Simulated float64     `json:"simulated"`
	Error     float64     `json:"error"`            // simulated ÷ measured − 1
	Copied    bool        `json:"copied,omitempty"` // into mpi.curve, so that it agrees whatever the model
}

// ErrorText returns the error for a table, as in "+2.5%".
func (p Point) ErrorText() string {
	if p.Copied {
		return "copied"
	}
	return fmt.Sprintf("%+.1f%%", 100*p.Error)
}

// Errors sums up the sizes of some points' errors.
type Errors struct {
	Points  int         `json:"points"`
	Median  float64     `json:"median"`
	P90     float64     `json:"p90"`
	Worst   float64     `json:"worst"`
	WorstAt units.Bytes `json:"worst_bytes"`
	Copied  int         `json:"copied,omitempty"` // further points, which mpi.curve holds and the rest leaves out
}

// String gives the errors in a few words.
func (e Errors) String() string {
	errors := fmt.Sprintf("median error %.1f%%, 90th percentile %.1f%%, worst %.1f%% at %v", 100*e.Median, 100*e.P90, 100*e.Worst, e.WorstAt)
	switch {
	case e.Points == 0:
		return "copied into " + curveKey
	case e.Copied > 0:
		return fmt.Sprintf("%d copied into %s; of the other %d, %s", e.Copied, curveKey, e.Points, errors)
	}
	return errors
}

// Picks counts the sizes at which several algorithms were measured, and
// those where the one simulated fastest was measured within 10% of the fastest.
type Picks struct {
	Cases int `json:"cases"`
	Good  int `json:"good"`
}

// Summary gives the errors in a few sentences.
func (r *Report) Summary() string {
	var sentences notes
	if e := r.Errors; e.Points > 0 {
		worst := r.Series[slices.IndexFunc(r.Series, func(s Series) bool { return s.Errors.Points > 0 && s.Errors.Worst == e.Worst })]
		sentences.add("Over %s, the median error is %.1f%%, the 90th percentile %.1f%% and the worst %.1f%% (%s, at %v).",
			words.Count(e.Points, "time"), 100*e.Median, 100*e.P90, 100*e.Worst, worst.Title, worst.Errors.WorstAt)
	}
	if r.Errors.Copied > 0 {
		sentences.add("Not counted: %s copied into %s.", words.Count(r.Errors.Copied, "time"), curveKey)
	}
	if r.WithoutCurve.Points > 0 {
		sentences.add("Without that curve: %v.", r.WithoutCurve)
	}
	if p := r.Picks; p.Cases > 0 {
		sentences.add("The algorithm simulated fastest was within 10%% of the fastest measured in %d of %d cases.", p.Good, p.Cases)
	}
	return strings.Join(sentences, " ")
}

// notes are sentences for the user, each said once.
type notes []string

func (n *notes) add(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}
