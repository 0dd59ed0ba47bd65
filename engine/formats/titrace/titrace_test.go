package titrace

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/units"
)

const (
	rank0 = "0 init\n0 irecv -555 -444 4 0\n0 isend 1 7 1e3\n0 wait -555 0 -444\n0 send -666 0 1\n0 allreduce 4 50 1 \n0 alltoallv 3 1 2 4 1 3 0 0\n"
	rank1 = "1 init\n1 sendRecv 4 0 1000 0 0 6\n1 allreduce 4 50 1\n1 alltoallv 7 3 4 6 2 4 0 0\n"
)

func read(name string) (string, error) {
	return input.Read(input.Files{"a": rank0, "b": rank1, "all": rank0 + rank1}, name)
}

func parse(text string) (*Trace, error) { return Parse("t", text, read) }

func TestRanksAreCountedOnlyInWhatMayBeATrace(t *testing.T) {
	for text, want := range map[string]int{rank0 + rank1: 2, "a\nb": 2, "# index\nall": 2, "a": 1, "": 0, "some\nother\ntext": 0, "1000000 init": 0} {
		if got := Ranks(text, read); got != want {
			t.Errorf("%q has %d ranks, want %d", text, got, want)
		}
	}
}

func TestEveryFormReadsAlike(t *testing.T) {
	want := []Action{
		{Kind: Irecv, Peer: -1, Tag: -1, Amount: 32, Line: 2},
		{Kind: Isend, Peer: 1, Tag: 7, Amount: 1000, Line: 3},
		{Kind: Wait, Index: 0, Line: 4},
		{Kind: Collective, Index: 0, Line: 6},
		{Kind: Compute, Amount: 50, Line: 6},
		{Kind: Collective, Index: 1, Line: 7},
	}
	for _, text := range []string{rank0 + rank1, "a\nb", "# index\n\nall\n", strings.ToUpper(strings.ReplaceAll(rank0+rank1, " ", "\t"))} {
		trace, err := parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := trace.Ranks[0].Actions; !reflect.DeepEqual(got, want) {
			t.Errorf("%q: rank 0 does %+v", text, got)
		}
		if trace.Calls[0].Size != 16 || !reflect.DeepEqual(trace.Calls[1].Matrix, [][]units.Bytes{{8, 16}, {24, 32}}) {
			t.Errorf("%q: the calls are %+v", text, trace.Calls)
		}
	}
}

func TestErrorsHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "t: the file is empty",
		"a\nmissing":                "t:2:1:",
		"b\na":                      "b:1:1: the index has this file as rank 0's",
		"1 init":                    "t: the trace has no lines for rank 0",
		"0 send 1 0 8":              "t:1:8: there is no rank 1",
		"0 send 0 0":                "t:1:11: the line ends where a count",
		"0 send 0 0 8 99":           "t:1:14: datatype 99 is a derived one",
		"0 compute 1,5":             "t:1:11: expected a number of flops",
		"0 barrier now":             "t:1:11: expected the end of the line",
		"0 jump":                    "t:1:3: expected an action",
		"0 barrier\n1 init":         "t:1:1: rank 1 never joins this barrier",
		"0 bcast 8 0\n1 bcast 8 1":  "t:2:3: this does not match the bcast",
		"0 init\n2000000000 init\n": "t:2:1: this rank is above the limit",
	} {
		if _, err := parse(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(rank0 + rank1)
	f.Add("a\nb\n")
	f.Add("0 scatterv 1 1 0 0 0\n0 reducescatter 4 0\n0 recv 0 0 -1\n0 waitall 1")
	f.Fuzz(func(t *testing.T, text string) {
		trace, err := parse(text)
		if err != nil && !errors.As(err, new(*diag.Diagnostic)) {
			t.Fatalf("not a diagnostic: %v", err)
		}
		if err == nil && Ranks(text, read) != len(trace.Ranks) {
			t.Fatalf("counted %d ranks of %d", Ranks(text, read), len(trace.Ranks))
		}
	})
}
