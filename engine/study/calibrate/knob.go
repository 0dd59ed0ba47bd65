package calibrate

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
)

const curveKey = "mpi.curve"

// steps are the values to try for the keys that change a time by jumps.
func steps(key string) []string {
	switch key {
	case "mpi.eager_limit", "node.app1.mpi.max_eager_msg_size":
		return strings.Fields("0 256 1KiB 4KiB 8KiB 16KiB 32KiB 64KiB 256KiB")
	case "node.nic.injection.ports", "node.nic.ejection.ports":
		return strings.Fields("1 2 3 4 6 8")
	}
	return nil
}

func fittable(k *config.Key) bool {
	machine := strings.HasPrefix(k.Name, "switch.") || strings.HasPrefix(k.Name, "mpi.") || strings.HasPrefix(k.Name, "node.") && (!strings.HasPrefix(k.Name, "node.app") || strings.Contains(k.Name, ".mpi."))
	return machine && k.Inert == "" && (k.Type == config.TimeType || k.Type == config.BandwidthType || k.Name == curveKey || steps(k.Name) != nil)
}

// Fittable returns the keys that can be fitted under the model that a fit of cfg uses.
func Fittable(cfg *config.Config) []config.Key {
	if fitted, err := cfg.With("switch.name=" + string(Model(cfg))); err == nil {
		cfg = fitted
	}
	var keys []config.Key
	for _, s := range cfg.Settings() {
		if k, ok := config.Lookup(s.Key); ok && fittable(&k) {
			keys = append(keys, k)
		}
	}
	return keys
}

// knob is a time or a bandwidth as the fitter sees it: a multiple of a typical time, or time per byte.
// Simulated times are close to linear in both.
type knob struct {
	key       string
	scale     float64
	bandwidth bool
	optional  bool // a bandwidth that may be unlimited
}

// leastPerByte bounds a bandwidth, at a rate that makes it as good as unlimited.
const leastPerByte = 1e-4

func newKnob(k *config.Key, b *bench) knob {
	shortest, perByte := math.Inf(1), math.Inf(1)
	for _, t := range b.trials {
		time := cmp.Or(t.row.Avg, t.row.Max)
		shortest, perByte = min(shortest, time), min(perByte, time/float64(max(b.series[t.series].blockAt(t.row.Bytes), 1)))
	}
	if k.Type == config.TimeType {
		return knob{key: k.Name, scale: shortest / 4}
	}
	return knob{key: k.Name, scale: perByte / 2, bandwidth: true, optional: slices.Contains(k.Choices, "unlimited")}
}

func (k knob) least() float64 {
	if k.bandwidth {
		return leastPerByte
	}
	return 0
}

// read returns the knob's position in a config.
func (k knob) read(cfg *config.Config) float64 {
	if !k.bandwidth {
		seconds, _ := units.ParseSeconds(cfg.Text(k.key)) // the config has checked it
		return seconds / k.scale
	}
	if rate, _ := units.ParseBandwidth(cfg.Text(k.key)); rate > 0 { // "unlimited" is 0
		return max(1/float64(rate)/k.scale, leastPerByte)
	}
	return leastPerByte
}

// exact returns the setting for a position, with all the digits that slopes need.
func (k knob) exact(x float64) string {
	if k.bandwidth {
		return k.key + "=" + strconv.FormatFloat(k.rate(x), 'g', -1, 64)
	}
	return k.key + "=" + strconv.FormatFloat(k.seconds(x), 'g', -1, 64)
}

func (k knob) rate(x float64) float64    { return min(max(1/(x*k.scale), 1e3), 1e15) }
func (k knob) seconds(x float64) float64 { return min(x*k.scale, 1) }

// text returns the value for a position as a person would write it.
func (k knob) text(x float64) string {
	switch {
	case !k.bandwidth:
		return formatTime(k.seconds(x))
	case k.optional && x <= leastPerByte:
		return "unlimited"
	}
	return strings.ReplaceAll(units.Bandwidth(units.Round(k.rate(x), 4)).String(), " ", "")
}

func formatTime(seconds float64) string {
	return strings.NewReplacer(" ", "", "µ", "u").Replace(units.Seconds(units.Round(seconds, 4)).String())
}

// lookupKeys returns the keys of some names, each once. A name may be any ending that fits one fittable key, such as "send_overhead".
func lookupKeys(cfg *config.Config, names []string) ([]config.Key, error) {
	known := Fittable(cfg)
	var all []string
	for _, k := range known {
		all = append(all, k.Name)
	}
	var keys []config.Key
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		fits := slices.DeleteFunc(slices.Clone(all), func(key string) bool { return !strings.HasSuffix("."+key, "."+name) })
		switch {
		case len(fits) > 1:
			return nil, diag.Newf("%q is ambiguous", name).Advise("write %s", words.Or(fits))
		case len(fits) == 0:
			if near := diag.Nearest(name, all); near != "" {
				all = []string{near}
			}
			return nil, diag.Newf("%q is not a key that can be fitted under switch.name = %s", name, cfg.Switch.Model).Advise("use %s", words.Or(all))
		case !slices.ContainsFunc(keys, func(k config.Key) bool { return k.Name == fits[0] }):
			keys = append(keys, known[slices.Index(all, fits[0])])
		}
	}
	return keys, nil
}
