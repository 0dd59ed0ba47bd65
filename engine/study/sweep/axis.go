package sweep

import (
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
)

// The keys that sweeps treat specially.
const (
	SizeKey      = "workload.size"
	AlgorithmKey = "workload.algorithm"
	RadixKey     = "workload.radix"
	LoadKey      = "workload.load"
)

// Axis is a key and the values that it takes.
type Axis struct {
	Key    string
	Values []string
}

// ParseAxis reads "key=values". Values have commas between them, and each is a value as in a config, or
// a range: FROM..TO, FROM..TO*FACTOR or FROM..TO+STEP. A plain range counts whole numbers and doubles quantities.
func ParseAxis(text string) (Axis, error) {
	name, list, _ := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	key, known := config.Lookup(name)
	if !known {
		var names []string
		for _, k := range config.Keys() {
			names = append(names, k.Name)
		}
		d := diag.Newf("the key %.60q is unknown", name)
		if nearest := diag.Nearest(name, names); nearest != "" {
			return Axis{}, d.Advise("did you mean %s?", nearest)
		}
		return Axis{}, d.Advise("write a key of the config, as in workload.size=8..1MiB")
	}
	axis := Axis{Key: key.Name}
	for _, item := range splitList(list) {
		values, err := expand(key.Type, item)
		if err != nil {
			d := diag.From(err)
			return Axis{}, diag.Newf("%s: %s", key.Name, d.Message).Advise("%s", d.Advice)
		}
		axis.Values = append(axis.Values, values...)
		if len(axis.Values) > MaxPoints {
			return Axis{}, tooMany()
		}
	}
	if axis.Values == nil {
		return Axis{}, diag.Newf("%s has no values", key.Name).Advise("write %s=A,B,C or %[1]s=FROM..TO", key.Name)
	}
	return axis, nil
}

// ParseAxes reads several axes.
func ParseAxes(texts ...string) (axes []Axis, err error) {
	for _, text := range texts {
		axis, err := ParseAxis(text)
		if err != nil {
			return nil, err
		}
		axes = append(axes, axis)
	}
	return axes, nil
}

func tooMany() *diag.Diagnostic {
	return diag.Newf("the sweep has more points than the limit of %d", MaxPoints)
}

// splitList cuts at the commas that are outside brackets and quotes.
func splitList(text string) (items []string) {
	start, depth, quoted := 0, 0, false
	for i, c := range text + "," {
		switch c {
		case '"':
			quoted = !quoted
		case '[', '(':
			depth++
		case ']', ')':
			depth--
		}
		if i == len(text) || c == ',' && depth <= 0 && !quoted {
			if item := strings.Trim(text[start:i], " \t\""); item != "" {
				items = append(items, item)
			}
			start = i + 1
		}
	}
	return items
}
