package units

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/toruscope/toruscope/engine/diag"
)

// Each parser multiplies and divides in the order that SST/macro does: the last bit
// of a value decides its truncation to ticks, and a tick decides which of two events is first.
// Their errors are *diag.Diagnostic without a position. None accepts a negative value.

// ParseTime reads a time such as "2us", "2 µs" or "2e-6s". A bare number is in seconds.
func ParseTime(text string) (Time, error) {
	x, err := ParseSeconds(text)
	return Seconds(x), err
}

// ParseSeconds is ParseTime before the truncation to ticks.
func ParseSeconds(text string) (float64, error) {
	q, err := measure(text, aTime, timeUnit)
	if err != nil {
		return 0, err
	}
	if q.value > MaxTime.Seconds() {
		return 0, diag.Newf("%s is past the limit of %v on simulated time", q.text, MaxTime)
	}
	return q.value, nil
}

// ParseBytes reads a size such as "4096", "64KB" (64,000) or "4 KiB", and drops the part of a byte that "0.1KiB" leaves.
func ParseBytes(text string) (Bytes, error) {
	q, err := measure(text, aSize, func(unit string) float64 { return dataUnit(unit) / 8 })
	switch {
	case err != nil:
		return 0, err
	case strings.HasSuffix(q.unit, "b"):
		return 0, diag.Newf("%q is ambiguous: a small b means bits, but sizes are in bytes", q.text).
			Advise("write %sB for bytes, or %sit for bits", q.text[:len(q.text)-1], q.text)
	case q.value > maxExact:
		return 0, diag.Newf("%s is past the limit of %v", q.text, Bytes(maxExact))
	case q.unit != "" && dataUnit(q.unit) != 8:
	case q.mayBeGrouped():
		return 0, q.ambiguousPoint()
	case q.value != math.Trunc(q.value):
		return 0, diag.Newf("%q is not a whole number of bytes", q.text).Advise("add a unit, such as KiB or MiB")
	}
	return Bytes(q.value), nil
}

// ParseBandwidth reads a rate such as "10GB/s" (bytes) or "100 Gbps" (bits). A bare number is in bytes per second.
func ParseBandwidth(text string) (Bandwidth, error) {
	q, err := measure(text, aBandwidth, func(unit string) float64 { return bandwidthUnit(unit) / 8 })
	if err != nil {
		return 0, err
	}
	if prefix, ok := strings.CutSuffix(q.unit, "BPS"); ok {
		return 0, diag.Newf("%q is ambiguous: in capitals it may mean bits or bytes", q.text).
			Advise("write %[1]s%[2]sb/s for bits, or %[1]s%[2]sB/s for bytes", q.digits, prefix)
	}
	return Bandwidth(q.value), q.checkRate("bytes")
}

// ParseFrequency reads a frequency such as "2.1GHz". A bare number is in hertz.
func ParseFrequency(text string) (Frequency, error) {
	q, err := measure(text, aFrequency, frequencyUnit)
	if err != nil {
		return 0, err
	}
	return Frequency(q.value), q.checkRate("cycles")
}

// checkRate keeps the period of a rate between one tick and one second. Zero passes: it may stand for no limit.
func (q quantity) checkRate(of string) error {
	if q.value != 0 && (q.value < 1 || q.value > float64(Second)) {
		return diag.Newf("%s is outside the limits of 1 to 1e16 %s a second", q.text, of)
	}
	return nil
}

// dimension is a kind of quantity, as messages name it.
type dimension string

const (
	aTime      dimension = "a time"
	aSize      dimension = "a size"
	aBandwidth dimension = "a bandwidth"
	aFrequency dimension = "a frequency"
)

// measure returns the quantity in text with its value in base units, which factor gives for each unit that it knows.
func measure(text string, want dimension, factor func(unit string) float64) (quantity, error) {
	q, err := split(text)
	switch {
	case err != nil:
		return q, err
	case q.value < 0:
		return q, diag.Newf("%s is negative, which %s cannot be", q.text, want)
	case q.unit == "":
		return q, nil
	}
	f := factor(q.unit)
	if f == 0 {
		return q, q.wrongUnit(want)
	}
	q.value *= f
	return q, nil
}

func (q quantity) wrongUnit(want dimension) error {
	if have := dimensionOf(q.unit); have != "" {
		return diag.Newf("%q is %s, but %s is needed here", q.text, have, want).Advise("use a unit such as %s", want.examples())
	}
	if readings := want.readings(q.unit); readings != nil {
		return diag.Newf("%q is ambiguous: %q is a prefix without a unit", q.text, q.unit).
			Advise("write %s%s", q.digits, strings.Join(readings, " or "+q.digits))
	}
	if strings.ContainsRune(q.unit, utf8.RuneError) {
		return diag.Newf("the unit of %q has a character that is not UTF-8", q.text).Advise("write u for µ, or save the file as UTF-8")
	}
	return diag.Newf("%q has the unknown unit %q", q.text, q.unit).Advise("use a unit such as %s", want.examples())
}

func dimensionOf(unit string) dimension {
	switch {
	case timeUnit(unit) != 0:
		return aTime
	case bandwidthUnit(unit) != 0:
		return aBandwidth
	case frequencyUnit(unit) != 0:
		return aFrequency
	case dataUnit(unit) != 0:
		return aSize
	}
	return ""
}

func (d dimension) examples() string {
	switch d {
	case aTime:
		return "ns, us, ms or s"
	case aSize:
		return "B, KB, KiB or MiB"
	case aBandwidth:
		return "GB/s (bytes) or Gb/s (bits)"
	default:
		return "MHz or GHz"
	}
}

// readings returns the units that a bare prefix may stand for, or nil if it is no prefix.
func (d dimension) readings(prefix string) []string {
	lower := strings.ToLower(prefix)
	letter := strings.ToUpper(lower[:1])
	switch {
	case d == aTime && lower == "m":
		return []string{"ms", "min"}
	case d == aTime && fraction(lower) != 0:
		return []string{lower + "s"}
	case d == aTime || multiple(lower) == 0:
		return nil
	case d == aSize:
		return []string{letter + "B (powers of 1000)", letter + "iB (powers of 1024)"}
	case d == aBandwidth:
		return []string{letter + "B/s (bytes)", letter + "b/s (bits)"}
	}
	return []string{letter + "Hz"}
}

// ParseShare reads a part of a whole, as 25% or as 0.25.
func ParseShare(text string) (float64, error) {
	number, percent := strings.CutSuffix(text, "%")
	share, err := ParseNumber(strings.TrimSpace(number))
	if percent {
		share /= 100
	}
	return share, err
}
