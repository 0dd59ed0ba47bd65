package sequence

import (
	"strings"
	"testing"
)

func spell(s *Sequence, o *Order) string {
	var calls []string
	for i := range o.Len() {
		c := s.Calls[o.At(i)]
		if c.Strands == nil {
			calls = append(calls, strings.Join(append([]string{c.Name}, c.Args...), " "))
			continue
		}
		var strands []string
		for _, strand := range c.Strands {
			strands = append(strands, spell(s, &strand))
		}
		calls = append(calls, "<"+strings.Join(strands, "|")+">")
	}
	return strings.Join(calls, ";")
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"a & b":               "<a|b>",
		"2 x (a&2 x b), c":    "<a|b;b>;<a|b;b>;c",
		"(a, b & (c & d), e)": "<a;b|<c|d>;e>",
		"a over=0,1, b over = [0, 2] grid=[2,2,2], (c over=1)": "a over=0,1;b over=[0, 2] grid=[2,2,2];c over=1",
		"a over=0,b":                        "a over=0;b",
		"a":                                 "a",
		"2 x (a, 2*b), c,":                  "a;b;b;a;b;b;c",
		"2x (a, 2 × (b, c))":                "a;b;c;b;c;a;b;c;b;c",
		"compute 2 µs, bcast 4 KiB lr":      "compute 2µs;bcast 4KiB lr",
		"allreduce 8 rdb radix = 4, b 8 B":  "allreduce 8 rdb radix=4;b 8B",
		"[bcast segment = 8 KiB, halo 1 s]": "bcast segment=8KiB;halo 1s",
	} {
		s, err := Parse(text, 1)
		if err != nil || spell(s, &s.Order) != want {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "a call is missing",
		"2 x (a":                     "not closed",
		"a) b":                       `found ")"`,
		"a, b & c":                   "side by side",
		"(a &)":                      "a call is missing",
		"a size=1,5MB":               "decimal mark",
		"0 x a":                      "number of repeats",
		"compute 1,5us":              "decimal mark",
		"99999 x (99999 x a)":        "limit",
		strings.Repeat("(", 99):      "limit",
		strings.Repeat("a, ", 2_000): "limit",
	} {
		if _, err := Parse(text, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("10 x (compute 50 us, 3*halo 64KiB, (allreduce 8B knomial radix=4 over=0,1 & a)), barrier")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse(text, 2)
		if err != nil {
			return
		}
		total := 0
		for _, c := range s.Calls {
			if !c.InStrand {
				total += c.Times
			}
		}
		if total != s.Len() || s.At(total-1) != len(s.Calls)-1 {
			t.Errorf("%d calls counted, %d in the sequence", total, s.Len())
		}
	})
}
