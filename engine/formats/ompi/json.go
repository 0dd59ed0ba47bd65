package ompi

import (
	"encoding/json"
	"slices"

	"github.com/toruscope/toruscope/engine/units"
)

// JSONSince is the first release that reads rules as JSON.
const JSONSince = "6.0"

type jsonFile struct {
	Comment     string                  `json:"comment"` // Open MPI passes over the fields that it does not know
	Version     int                     `json:"rule_file_version"`
	Module      string                  `json:"module"`
	Collectives map[string][]jsonBySize `json:"collectives"`
}

type jsonBySize struct {
	Least int        `json:"comm_size_min"`
	Most  int        `json:"comm_size_max"`
	Rules []jsonRule `json:"rules"`
}

type jsonRule struct {
	From units.Bytes  `json:"msg_size_min"`
	To   *units.Bytes `json:"msg_size_max,omitempty"` // inclusive; absent from the last
	// The number, since 6.0 has renamed an algorithm, and drops a rule whose name it does not know.
	Algorithm int         `json:"alg"`
	FanOut    int         `json:"faninout"`
	Segment   units.Bytes `json:"seg_size"`
	Name      string      `json:"comment"`
}

// JSON returns the rules in the format that states both bounds of the communicator's size and of each message size.
func (t Tuning) JSON(comment string) (string, error) {
	groups, err := t.groups()
	if err != nil {
		return "", err
	}
	file := jsonFile{comment, 3, "tuned", map[string][]jsonBySize{}}
	for _, g := range groups {
		rules := make([]jsonRule, len(g.rows))
		for i, r := range slices.Backward(g.rows) {
			rules[i] = jsonRule{From: r.from, Algorithm: r.algorithm, FanOut: r.fanOut, Segment: r.segment, Name: r.name}
			if i+1 < len(rules) {
				rules[i].To = new(rules[i+1].From - 1)
			}
		}
		file.Collectives[g.Name] = []jsonBySize{{t.Ranks, t.Ranks, rules}}
	}
	text, err := json.MarshalIndent(file, "", "  ")
	return string(text) + "\n", err
}
