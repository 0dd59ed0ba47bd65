package calibrate

import (
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/units"
)

const unlimited = "unlimited"

// unit writes all the values of one key in a report, so that they can be compared at a glance.
type unit struct {
	kind config.Type
	name string
	size float64 // in base units
}

// unitFor returns the unit of the config's own text, unless that has none or would leave the new value too many zeros.
func unitFor(kind config.Type, given string, value float64) unit {
	u := unit{kind: kind, name: strings.TrimLeft(given, "0123456789.+ ")}
	if u.size = numberIn(kind, "1"+u.name); u.name != "" && !strings.ContainsAny(u.name, "0123456789") && u.size > 0 && numberIn(kind, given) > 0 &&
		(value == 0 || value >= u.size/100 && value < u.size*1e5) {
		return u
	}
	switch kind {
	case config.TimeType:
		u.name = strings.ReplaceAll(units.Seconds(max(value, 1e-9)).String(), "µ", "u")
	case config.BandwidthType:
		u.name = units.Bandwidth(value).String()
	case config.FrequencyType:
		u.name = units.Frequency(value).String()
	case config.SizeType:
		u.name = units.Bytes(value).String()
	default:
		return unit{kind, "", 1}
	}
	_, u.name, _ = strings.Cut(u.name, " ")
	u.size = numberIn(kind, "1"+u.name)
	return u
}

// format writes a value in base units to so many digits.
func (u unit) format(value float64, digits int) string {
	if value == 0 && (u.kind == config.BandwidthType || u.kind == config.FrequencyType) {
		return unlimited
	}
	return strconv.FormatFloat(units.Round(value/u.size, digits), 'f', -1, 64) + u.name
}

// The digits of a fitted value, and enough to write the config's own again.
const fittedDigits, givenDigits = 4, 9
