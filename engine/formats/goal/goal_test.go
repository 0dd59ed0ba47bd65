package goal

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/diag"
)

const sample = `num_ranks 2
rank 0 {
a: calc 100
b: send 8b to 1 tag 7
c: recv 8b from -1 tag -1
b requires a
c irequires b
}
rank 1 {
a: recv 8b from 0 tag 7
b: send 8b to 0 tag 4000000000
b requires a
}
`

func mustParse(t testing.TB, text string) *Schedule {
	t.Helper()
	s, err := Parse("x.goal", text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func written(t testing.TB, s *Schedule) string {
	t.Helper()
	var b strings.Builder
	if err := s.Write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestSpellingsReadAlike(t *testing.T) {
	want := written(t, mustParse(t, sample))
	for name, text := range map[string]string{
		"as written":     want,
		"upper case":     strings.ToUpper(sample),
		"tabs":           strings.ReplaceAll(sample, " ", "\t"),
		"hard spaces":    strings.ReplaceAll(sample, " ", "\u00a0"),
		"comments":       "/* a\ntitle */" + strings.ReplaceAll(sample, "\n", " // note\n"),
		"brace alone":    strings.ReplaceAll(sample, " {", "\n{"),
		"spaced unit":    strings.ReplaceAll(sample, "8b", "8 b"),
		"no last line":   strings.TrimSpace(sample),
		"forward labels": strings.Replace(sample, "a: recv 8b from 0 tag 7\nb: send 8b to 0 tag 4000000000\nb requires a", "b requires a\na: recv 8b from 0 tag 7\nb: send 8b to 0 tag 4000000000", 1),
	} {
		if s := mustParse(t, text); written(t, s) != want || len(s.Warnings) > 0 || !Detect(text) {
			t.Errorf("%s: read as\n%s%v", name, written(t, s), s.Warnings)
		}
	}
}

func TestErrorsHaveTheirPlace(t *testing.T) {
	block := func(body string) string { return "num_ranks 2\nrank 1 {}\nrank 0 {\n" + body + "\n}" }
	for text, want := range map[string]string{
		"":                                       "1:1: the file ends where",
		"num_ranks 0":                            "1:11: a schedule needs",
		"num_ranks 99999999999999999999":         "1:11: 99999999999999999999 is above the limit",
		"num_ranks 1 rank 0 { calc 1":            "1:28: the file ends where",
		"num_ranks 1 rank 0 {} rank 0 {}":        "1:28: rank 0 has a second block",
		"num_ranks 2\nrank 0 {\nsend 1b to 1\n}": "3:1: rank 1 has no block",
		block("send 8b to 2"):                    "4:12: there is no rank 2",
		block("send 8b to -1"):                   "4:12: there is no rank -1",
		block("send 8kb to 1"):                   "4:6: expected a size",
		block("calc 1,5"):                        "4:6: expected a whole number",
		block("a: calc 1\na: calc 1"):            `5:1: the label "a" is used twice`,
		block("a: calc 1\na requires b"):         `5:12: rank 0 has no operation labelled "b"`,
		block("x: calc 1\na: calc 1\nx requires a\na irequires a"): "5:1: this operation depends on itself",
	} {
		_, err := Parse("x.goal", text)
		if err == nil || !strings.HasPrefix(err.Error(), "x.goal:"+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestWideTagsAndCPUsSurviveWriting(t *testing.T) {
	const text = `num_ranks 1

rank 0 {
l1: send 1b to 0 tag 5000003000 cpu 2
l2: send 1b to 0 tag 705035704
l3: recv 1b from 0 tag 18446744073709551615
l4: recv 1b from 0 tag 4294967290
l5: calc 7 cpu 255
}
`
	s := mustParse(t, text)
	if ops := s.Graphs[0].Ops; written(t, s) != text || ops[0].Tag == ops[1].Tag { // whose low 32 bits are equal
		t.Errorf("read as %+v, and written as\n%s", ops, written(t, s))
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("num_ranks 1 /* */ rank 0 { l1: calc 0 cpu 1\nl2 requires l1\nl2: calc 1 }")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse("x.goal", text)
		if d := new(diag.Diagnostic); err != nil && !errors.As(err, &d) {
			t.Fatalf("not a diagnostic: %v", err)
		}
		if err == nil && len(s.Graphs) < 100 && written(t, mustParse(t, written(t, s))) != written(t, s) {
			t.Error("writing and reading changed the schedule")
		}
	})
}

func BenchmarkParse(b *testing.B) {
	var text strings.Builder
	const ranks = 256
	fmt.Fprintln(&text, "num_ranks", ranks)
	for r := range ranks {
		fmt.Fprintf(&text, "rank %d {\nl1: calc 10\n", r)
		for i := 2; i < ranks; i++ {
			fmt.Fprintf(&text, "l%d: send 4096b to %d tag 0\nl%d requires l%d\n", i, (r+i)%ranks, i, i-1)
		}
		fmt.Fprintln(&text, "}")
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		mustParse(b, text.String())
	}
}
