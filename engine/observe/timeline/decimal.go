package timeline

import (
	"strconv"

	"github.com/toruscope/toruscope/engine/units"
)

// Round returns t to the nearest nanosecond, the resolution of traces.
func Round(t units.Time) units.Time {
	return (t + units.Nanosecond/2) / units.Nanosecond * units.Nanosecond
}

// AppendNanoseconds writes t to the nearest nanosecond, with so many decimals: 9 gives seconds, and 3 microseconds.
func AppendNanoseconds(b []byte, t units.Time, decimals int) []byte {
	one := int64(1)
	for range decimals {
		one *= 10
	}
	ns := int64(Round(t) / units.Nanosecond)
	b = strconv.AppendInt(b, ns/one, 10)
	point := len(b)
	b = strconv.AppendInt(b, one+ns%one, 10) // the leading 1 holds the zeros, and then becomes the point
	b[point] = '.'
	return b
}
