package units_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/units"
)

// parser reads a quantity of some dimension, in base units.
type parser func(string) (float64, error)

func inBaseUnits[T ~int64 | ~float64](parse func(string) (T, error)) parser {
	return func(text string) (float64, error) {
		x, err := parse(text)
		return float64(x), err
	}
}

var (
	ticks     = inBaseUnits(units.ParseTime)
	size      = inBaseUnits(units.ParseBytes)
	bandwidth = inBaseUnits(units.ParseBandwidth)
	frequency = inBaseUnits(units.ParseFrequency)
	integer   = inBaseUnits(units.ParseInt)
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		parse parser
		want  float64
		texts string
	}{
		{ticks, 2e10, "2us|2 µs|2 μs|2e-6s|2e-6|2 USEC|2microseconds|0.002ms|2000 ns|2E6ps|+2us|2\u00a0us"},
		{size, 4096, "4096|4 KiB|4kiB|4096B|4096 bytes|4 kibibytes|0x1000|4_096|32 Kibit"},
		{size, 8000, "8KB|8kB|8 Kbytes|8KBytes|8e3|0.008MB"},
		{size, 1 << 20, "1MiB|1,048,576"},
		{bandwidth, 1e12, "1TB/s|1TBps|8 Tbps|8Tb/s|8 terabits per second|1 tbytes/sec|1e12|1000 GB / s|8 Tbit/s|1TB/S"},
		{bandwidth, 1 << 27, "1Gib/s|1gibps|128MiB/s|1 gibibits/second"},
		{bandwidth, 1 << 40, "1TiB/s"},
		{bandwidth, 12.5e9, "100Gb/s|100gb/s|12.5GB/s|12.5gB/s"},
		{frequency, 2.5e9, "2.5GHz|2.5Ghz|2500 mhz|2.5e9"},
		{integer, 10, "10|010|0xa|1e1|10.0| 10 "},
	} {
		for text := range strings.SplitSeq(c.texts, "|") {
			if got, err := c.parse(text); got != c.want || err != nil {
				t.Errorf("%q = %v, %v; want %v", text, got, err, c.want)
			}
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		parse      parser
		text, want string
	}{
		{ticks, "1,5us", "ambiguous: the comma may be a decimal mark or a separator; write 1.5us or 15us"},
		{ticks, "1m", "write 1ms or 1min"},
		{size, "1m", "1MB (powers of 1000) or 1MiB"},
		{size, "1,024", "write 1024, or use a point and a unit"},
		{size, "4kb", "write 4kB for bytes"},
		{bandwidth, "10G", "10GB/s (bytes) or 10Gb/s (bits)"},
		{bandwidth, "10GBPS", "ambiguous"},
		{bandwidth, "5GB", "is a size, but a bandwidth is needed"},
		{ticks, "5GB/s", "is a bandwidth, but a time"},
		{size, "2GHz", "is a frequency"},
		{frequency, "2ns", "is a time"},
		{ticks, "2 \ufffds", "UTF-8"},
		{ticks, "2 parsecs", "unknown unit"},
		{ticks, "-1ns", "negative"},
		{ticks, "NaN", "number"},
		{ticks, "", "number"},
		{ticks, "1e3s", "limit of 450 s"},
		{ticks, "1e999", "limit"},
		{size, "1e30", "limit"},
		{bandwidth, "1e30", "limit"},
		{bandwidth, "1e-30", "limit"},
		{integer, "2.5", "whole"},
		{integer, "99999999999999999999", "limit"},
		{integer, "8KB", "plain number"},
	} {
		if _, err := c.parse(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

// SST/macro multiplies by the unit and then by 1e16, and truncates, so some round times lose a tick.
func TestTimesLoseTheTicksThatSSTMacroLoses(t *testing.T) {
	short := 0
	for n := 1; n <= 1000; n++ {
		got, _ := units.ParseTime(fmt.Sprint(n, "us"))
		if want := units.Time(float64(float64(n)*1e-6) * 1e16); got != want {
			t.Fatalf("%dus = %d ticks, want %d", n, got, want)
		}
		if got < units.Time(n)*units.Microsecond {
			short++
		}
	}
	if short == 0 {
		t.Error("no time was truncated")
	}
}

func TestString(t *testing.T) {
	for want, value := range map[string]fmt.Stringer{
		"0 s": units.Time(0), "17.9456 µs": units.Time(179456e6), "1 µs": units.Microsecond - 1, "450 s": units.MaxTime,
		"0 B": units.Bytes(0), "1500 B": units.Bytes(1500), "64 KiB": 64 * units.KiB, "64 KB": units.Bytes(64000),
		"100 GB": units.Bytes(1e11), "1.5 MiB": 1536 * units.KiB, "12.5 GB/s": units.Bandwidth(12.5e9), "2.1 GHz": units.Frequency(2.1e9),
	} {
		if got := value.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestExactIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		want := units.Time(random.Int64N(10 << random.IntN(46)))
		if got, err := units.ParseTime(want.Exact()); got != want {
			t.Fatalf("%d ticks became %q and then %d, %v", want, want.Exact(), got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2 µs", "1,5us", "8 Tbps", "4KiB", "0x10", "1e", "1m", "2.1Ghz", "1\u212ab"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []parser{ticks, size, bandwidth, frequency} {
			if x, err := parse(text); err == nil && !(x >= 0 && x <= float64(units.MaxTime)) {
				t.Errorf("%q = %v", text, x)
			}
		}
	})
}
