package calibrate

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/units"
)

// Report is what a study found.
type Report struct {
	Keys   []Key    `json:"keys,omitempty"`
	Series []Series `json:"series"`
	Errors Errors   `json:"errors"`
	Picks  Picks    `json:"picks,omitzero"`
	Notes  []string `json:"notes,omitempty"`
	// Settings, each "key=value", are what makes the config the calibrated one.
	Settings []string `json:"settings,omitempty"`
}

// Key is the outcome for one fitted key.
type Key struct {
	Key        string `json:"key"`
	Before     string `json:"before"`
	After      string `json:"after"`
	Written    bool   `json:"written"`    // it is among the Settings
	Determined bool   `json:"determined"` // by these measurements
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
	Error     float64     `json:"error"` // simulated ÷ measured − 1
}

// Errors sums up the sizes of some points' errors.
type Errors struct {
	Points int     `json:"points"`
	Median float64 `json:"median"`
	P90    float64 `json:"p90"`
	Worst  float64 `json:"worst"`
}

// Picks counts the sizes at which several algorithms were measured, and
// those where the one simulated fastest was measured within 10% of the fastest.
type Picks struct {
	Cases int `json:"cases"`
	Good  int `json:"good"`
}

// Summary gives the errors in a sentence or two.
func (r *Report) Summary() string {
	e := r.Errors
	text := fmt.Sprintf("Over %d times, the median error is %.1f%%, the 90th percentile %.1f%% and the worst %.1f%%.", e.Points, 100*e.Median, 100*e.P90, 100*e.Worst)
	if p := r.Picks; p.Cases > 0 {
		text += fmt.Sprintf(" The algorithm simulated fastest was within 10%% of the fastest measured in %d of %d cases.", p.Good, p.Cases)
	}
	return text
}

// Apply returns the text of a config with the settings written in. Comments and layout stay. Its includes are in fsys.
func (r *Report) Apply(text string, fsys fs.FS) string {
	for _, setting := range r.Settings {
		key, value, _ := strings.Cut(setting, "=")
		if key == curveKey {
			value = fold(value)
		}
		text = config.Set(text, fsys, key, value)
	}
	return text
}

// fold breaks a list into lines of five items.
func fold(list string) string {
	var lines []string
	for items := range slices.Chunk(strings.Split(list, ", "), 5) {
		lines = append(lines, strings.Join(items, ", "))
	}
	return strings.Join(lines, ",\n    ")
}

func (r *Report) set(settings ...string) { r.Settings = append(r.Settings, settings...) }

func (r *Report) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}
