package measured

import (
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
)

// maxCount keeps the product of nodes and ranks per node in range.
const maxCount = 1 << 30

// text returns the cell in column k, or "" if there is none or it says that it has no value.
func (c *row) text(k int) string {
	if k < 0 || k >= len(c.cells) || !hasValue(c.cells[k]) {
		return ""
	}
	return c.cells[k]
}

func hasValue(cell string) bool {
	switch strings.ToLower(cell) {
	case "n/a", "#n/a", "na", "nan", "null", "-":
		return false
	}
	return true
}

func (c *row) fail(k int, err error) {
	if c.err == nil && err != nil {
		d := diag.From(err)
		d.Message = "under \"" + c.columns[k].name + "\", " + d.Message
		c.err = d
	}
}

func (c *row) count(r role) int {
	text := c.text(c.first[r])
	if text == "" {
		return 0
	}
	n, err := units.ParseInt(ungroup(text))
	if err == nil && (n < 1 || n > maxCount) {
		n, err = 0, diag.Newf("%s is outside the limits of 1 to %d", text, maxCount)
	}
	c.fail(c.first[r], err)
	return int(n)
}

func (c *row) size() units.Bytes {
	k := c.first[size]
	text := c.text(k)
	if text == "" {
		return 0
	}
	if unit := c.columns[k].unit; endsInDigit(text) && unit != "" && !strings.HasPrefix(strings.ToUpper(unit), "B") {
		text = decimalPoint(text) + unit
	} else {
		text = decimalPoint(ungroup(text))
	}
	bytes, err := units.ParseBytes(text)
	c.fail(k, err)
	return bytes
}

// time returns the seconds in column k. If that holds a bandwidth, they are the time that bytes take.
func (c *row) time(k int, bytes units.Bytes) float64 {
	text := c.text(k)
	if text == "" {
		return 0
	}
	text = decimalPoint(text)
	if endsInDigit(text) {
		unit := c.columns[k].unit
		if unit == "" {
			unit = c.text(c.first[unitColumn])
		}
		if unit == "" {
			c.fail(k, diag.Newf("%s has no unit", text).Advise(`put one in the heading, as in "%s (us)"`, c.columns[k].name))
			return 0
		}
		text += unit
	}
	if rate, err := units.ParseBandwidth(text); err == nil {
		if rate == 0 {
			return 0
		}
		return float64(bytes) / float64(rate)
	}
	seconds, err := units.ParseSeconds(text)
	c.fail(k, err)
	return seconds
}

func endsInDigit(text string) bool { return text != "" && isNumber(text[len(text)-1:]) }

// ungroup removes the separators from a whole number such as 1,024 or 1.048.576, where they cannot be decimal marks.
func ungroup(text string) string {
	groups := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",.' ’", r) })
	for i, group := range groups {
		if strings.Trim(group, "0123456789") != "" || i > 0 && len(group) != 3 || len(group) > 3 {
			return text
		}
	}
	return strings.Join(groups, "")
}

// decimalPoint rewrites 6,21 and 1.234,5 and 1,234.5 with a decimal point alone.
// It leaves 1,234, which could be either, for the number's parser to refuse.
func decimalPoint(text string) string {
	for _, separator := range [...]string{" ", "'", "’"} {
		text = strings.ReplaceAll(text, separator, "")
	}
	comma, point := strings.LastIndex(text, ","), strings.LastIndex(text, ".")
	if comma < 0 {
		return text
	}
	if point > comma {
		return strings.ReplaceAll(text, ",", "")
	}
	decimals := len(text[comma+1:]) - len(strings.TrimLeft(text[comma+1:], "0123456789"))
	if point < 0 && decimals == 3 && comma <= 3 && text[0] != '0' || strings.Count(text, ",") > 1 {
		return text
	}
	return strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
}
