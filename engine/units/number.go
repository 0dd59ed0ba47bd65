package units

import (
	"math"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// ParseNumber reads a finite number that has no unit.
func ParseNumber(text string) (float64, error) {
	q, err := split(text)
	if err != nil {
		return 0, err
	}
	if q.unit != "" {
		return 0, diag.Newf("%q is not a plain number", text).Advise("write the number alone, without %q", q.unit)
	}
	return q.value, nil
}

// ParseInt reads a whole number, in decimal or after "0x" in hexadecimal.
func ParseInt(text string) (int64, error) {
	text = strings.TrimSpace(text)
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, nil
	}
	x, err := ParseNumber(text)
	switch q := (quantity{digits: text}); {
	case err != nil:
		return 0, err
	case q.mayBeGrouped():
		return 0, q.ambiguousPoint()
	case x != math.Trunc(x):
		return 0, diag.Newf("%q is not a whole number", text)
	case math.Abs(x) > maxExact:
		return 0, diag.Newf("%s is past the limit of %d", text, int64(maxExact))
	}
	return int64(x), nil
}

// maxExact is the largest whole number below which a float64 holds them all.
const maxExact = 1 << 53

// quantity is a text cut into its number and its unit.
type quantity struct {
	text, digits, unit string
	value              float64
}

func split(text string) (quantity, error) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(strings.ToLower(text), "0x") {
		if n, err := strconv.ParseUint(text[2:], 16, 53); err == nil {
			return quantity{text: text, digits: text, value: float64(n)}, nil
		}
	}
	end := numberEnd(text)
	q := quantity{text: text, digits: text[:end], unit: strings.Join(strings.Fields(text[end:]), "")}
	if groups := strings.Split(q.digits, ","); len(groups) > 1 && !thousands(groups) {
		d := diag.Newf("%q is ambiguous: the comma may be a decimal mark or a separator", text)
		if withPoint := (quantity{digits: strings.Replace(q.digits, ",", ".", 1)}); q.unit == "" && withPoint.mayBeGrouped() {
			return q, d.Advise("write %s, or use a point and a unit", strings.ReplaceAll(text, ",", "")) // a point alone would be as ambiguous
		}
		return q, d.Advise("write %s or %s", strings.Replace(text, ",", ".", 1), strings.ReplaceAll(text, ",", ""))
	}
	var err error
	q.value, err = strconv.ParseFloat(strings.ReplaceAll(strings.ReplaceAll(q.digits, ",", ""), "_", ""), 64)
	switch {
	case math.IsInf(q.value, 0):
		return q, diag.Newf("%s is past the limit of %.1e", q.digits, math.MaxFloat64)
	case err != nil:
		return q, diag.Newf("%q does not begin with a number", text)
	}
	return q, nil
}

// numberEnd returns the length of the sign, digits and exponent that text begins with.
func numberEnd(text string) int {
	skip := func(i int, set string) int { return len(text) - len(strings.TrimLeft(text[i:], set)) }
	end := skip(skip(0, "+-"), "0123456789.,_")
	if end < len(text) && text[end]|0x20 == 'e' {
		digits := skip(end+1, "+-")
		if after := skip(digits, "0123456789"); after > digits {
			return after
		}
	}
	return end
}

// thousands reports whether commas can only be separators, as in 1,048,576. In 1,024 they could be either.
func thousands(groups []string) bool {
	for _, group := range groups[1:] {
		if len(group) != 3 {
			return false
		}
	}
	return len(groups) > 2
}

// mayBeGrouped reports whether a point may separate thousands, as in 65.536.
func (q quantity) mayBeGrouped() bool {
	before, after, _ := strings.Cut(q.digits, ".")
	return len(after) == 3 && strings.Trim(after, "0123456789") == "" && len(before) <= 3 && strings.TrimLeft(before, "+0") != ""
}

func (q quantity) ambiguousPoint() error {
	return diag.Newf("%q is ambiguous: the point may be a decimal mark or a separator", q.digits).
		Advise("write %s, or a whole number without a point", strings.Replace(q.digits, ".", "", 1))
}
