// Package detours reads a trace of operating-system noise, as Netgauge measures it and LogGOPSim replays it.
// Each line has the start and the length of a detour, in nanoseconds, and a comment starts with #.
package detours

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
)

// Detour is a time in which the processor was taken away.
type Detour struct{ Start, Length units.Time }

// Parse returns the detours that end within a limit, in order, and how many it left out. Lines of words may stand above them.
func Parse(file, text string, limit units.Time) (list []Detour, leftOut int, err error) {
	at, last := diag.Position{File: file}, -1.0
	for line := range strings.Lines(text) {
		at.Line++
		line, _, _ = strings.Cut(line, "#")
		fields := strings.FieldsFunc(line, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`,;"`, c) })
		if len(fields) == 0 {
			continue
		}
		start, length := nanoseconds(fields[0]), nanoseconds(fields[len(fields)-1])
		switch {
		case last < 0 && unicode.IsLetter([]rune(fields[0])[0]) && (length < 0 || len(fields) > 3): // a title or a heading
			continue
		case len(fields) != 2 || start < 0 || length < 0:
			return nil, 0, diag.Errorf(at, "%.60q is not the start and the length of a detour", strings.TrimSpace(line)).
				Advise("write two numbers of nanoseconds, with a point for any decimals")
		case start < last:
			return nil, 0, diag.Errorf(at, "this detour starts before the one above it").Advise("put the starts in the first column, in ascending order")
		case (start+length)*float64(units.Nanosecond) > float64(limit):
			leftOut++
		default:
			list = append(list, Detour{units.Time(start) * units.Nanosecond, units.Time(length) * units.Nanosecond})
		}
		last = start
	}
	if list == nil {
		return nil, 0, diag.Errorf(diag.Position{File: file}, "this file has no detour within the limit of %v from its start", limit).
			Advise("write a start and a length on each line, in nanoseconds from 0")
	}
	return list, leftOut, nil
}

// nanoseconds rounds a field to whole ones, as LogGOPSim does. It returns -1 for anything but a time.
func nanoseconds(field string) float64 {
	x, err := strconv.ParseFloat(field, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return -1
	}
	return math.Round(x)
}
