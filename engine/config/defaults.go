package config

import (
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/units"
)

// Defaults names a set of default values.
type Defaults string

// The sets.
const (
	// Realistic is one plausible machine, which every network model reads.
	Realistic Defaults = "realistic"
	// Bare is the peers' values: a cost that SST/macro or SimGrid lacks is zero, and each model has its peer's protocol.
	Bare Defaults = "bare"
)

// DefaultsKey is the key that chooses among them.
const DefaultsKey = "defaults"

func (c *Config) defaultsKeys() []Key {
	return []Key{{Name: DefaultsKey, Value: choice(&c.Defaults, Realistic, Bare),
		Default: "bare if node.name or calibration is set, else realistic", derive: c.impliedDefaults,
		Help: "The values of the keys that are not set: realistic is one plausible cluster under every model, and bare gives the times of SST/macro and SimGrid."}}
}

// impliedDefaults knows SST/macro's files by node.name, or by node.model as its older ones have it. A calibration that
// names no defaults is from a release that had only the bare ones.
func (c *Config) impliedDefaults() string {
	if c.IsSet("node.name") || c.IsSet("calibration") {
		return string(Bare)
	}
	return string(Realistic)
}

// Default is what a key comes to if it is not set.
type Default struct {
	// Text is a value, or "$other.key" for the value of that key.
	Text string
	// derive replaces a fixed Text, which then describes it in words. It returns a value or "$other.key",
	// and may read every key that is set or has a fixed default, and the derived ones above it.
	derive func() string
}

func fixed(text string) Default { return Default{Text: text} }

func derived(words string, derive func() string) Default { return Default{words, derive} }

// following is the value of the first of some keys that is set, or else a fixed one.
func (c *Config) following(otherwise string, keys ...string) Default {
	return derived(fixed(otherwise).String()+", or as "+strings.Join(keys, " or ")+" if that is set", c.firstSet(otherwise, keys...))
}

// isValue says whether the default needs no other key.
func (d Default) isValue() bool { return d.derive == nil && !strings.HasPrefix(d.Text, "$") }

// String returns the default for people to read.
func (d Default) String() string {
	if other, ok := strings.CutPrefix(d.Text, "$"); ok {
		return "as " + other
	}
	if d.Text == "" {
		return "none"
	}
	return d.Text
}

// defaultUnder returns the default of k in one of the sets.
func (k *Key) defaultUnder(set Defaults) Default {
	if set == Realistic && k.Realistic.Text != "" {
		return k.Realistic
	}
	return Default{k.Default, k.derive}
}

// DefaultText returns the defaults of a key for people to read.
func (k *Key) DefaultText() string {
	if k.Realistic.Text == "" {
		return k.defaultUnder(Bare).String()
	}
	return k.Realistic.String() + " (bare: " + k.defaultUnder(Bare).String() + ")"
}

// bytesText writes a number of bytes that has been worked out, and may be absurdly large, as a value.
func bytesText(bytes float64) string { return strconv.FormatInt(int64(min(bytes, 1<<50)), 10) }

// rateText writes a rate that has been worked out as a value.
func rateText(rate units.Bandwidth) string {
	return strconv.FormatFloat(float64(rate)/1e9, 'f', -1, 64) + "GB/s"
}
