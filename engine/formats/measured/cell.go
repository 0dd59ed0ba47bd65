package measured

import (
	"strings"
	"unicode"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
)

// maxCount keeps the product of nodes and ranks per node in range.
const maxCount = 1 << 30

// row reads the cells of one record, and keeps the first error.
type row struct {
	*section
	record
	mark decimalMark
	err  error
}

// text returns the cell in column k, or "" if there is none or it says that it has no value.
func (c *row) text(k int) string {
	if k < 0 || k >= len(c.cells) || !hasValue(c.cells[k]) {
		return ""
	}
	return c.cells[k]
}

func hasValue(cell string) bool {
	switch strings.ToLower(cell) {
	case "n/a", "#n/a", "na", "nan", "-nan", "null", "-":
		return false
	}
	return true
}

// saysNoTime reports whether a cell of a benchmark's output stands where a time could not be had.
func saysNoTime(cell string) bool {
	return !hasValue(cell) || strings.HasPrefix(cell, "out-of-mem") || strings.HasPrefix(cell, "time-out") || strings.HasPrefix(cell, "int-overflow")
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
	if c.countsBytes(text) {
		text = ungroup(text)
	} else if endsInDigit(text) {
		text += c.columns[k].unit
	}
	text, err := c.mark.standard(text)
	c.fail(k, err)
	bytes, err := units.ParseBytes(text)
	c.fail(k, err)
	return bytes
}

// countsBytes reports whether a size is in single bytes, and so a whole number.
func (h *heading) countsBytes(cell string) bool {
	unit := h.columns[h.first[size]].unit
	return endsInDigit(cell) && (unit == "" || strings.HasPrefix(strings.ToUpper(unit), "B"))
}

// time returns the seconds in column k. If that holds a bandwidth, they are the time that bytes take.
// A word such as "timeout" or "failed" is no time, and comes back as 0.
func (c *row) time(k int, bytes units.Bytes) float64 {
	text := c.text(k)
	if !strings.ContainsFunc(text, unicode.IsDigit) || text == "#DIV/0!" {
		return 0
	}
	text, err := c.mark.standard(text)
	c.fail(k, err)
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
