package titrace

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/units"
)

const (
	rank0 = "0 init\n0 irecv -555 -444 4 0\n0 isend 1 7 1e3\n0 wait -555 0 -444\n0 send -666 0 1\n0 allreduce 4 50 1 \n0 alltoallv 3 1 2 4 1 3 0 0\n"
	rank1 = "1 init\n1 send 0 0 4 0\n1 recv 0 7 1000 6\n1 allreduce 4 50 1\n1 alltoallv 7 3 4 6 2 4 0 0\n"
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
		{Kind: Recv, Mode: Request, Peer: -1, Tag: -1, Amount: 32, Line: 2},
		{Kind: Send, Mode: Request, Peer: 1, Tag: 7, Amount: 1000, Line: 3},
		{Kind: Collective, Call: 0, Line: 6},
		{Kind: Compute, Amount: 50, Line: 6},
		{Kind: Collective, Call: 1, Line: 7},
	}
	for _, text := range []string{rank0 + rank1, "a\nb", "# index\n\nall\n", strings.ToUpper(strings.ReplaceAll(rank0+rank1, " ", "\t"))} {
		trace, err := parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := trace.Ranks[0]; !reflect.DeepEqual(got.Actions, want) || !reflect.DeepEqual(got.Waits, []Wait{{Before: 2, For: 0}}) {
			t.Errorf("%q: rank 0 does %+v", text, got)
		}
		if trace.Calls[0].Size != 16 || !reflect.DeepEqual(trace.Calls[1].Matrix, [][]units.Bytes{{8, 16}, {24, 32}}) {
			t.Errorf("%q: the calls are %+v", text, trace.Calls)
		}
	}
}

func TestWaitsAndTestsFindTheirRequests(t *testing.T) {
	// Each c is a computation, which marks a place. A wait is written as the actions before which and for which it is.
	short := strings.NewReplacer("c", "compute 1", "A", "irecv 0 1 8", "B", "irecv 0 2 8", "a?", "test 0 0 1", "a!", "wait 0 0 1", "b!", "wait 0 0 2",
		"I", "ibarrier", "i?", "test -333 -333 -779", "i!", "wait -333 -333 -779")
	for lines, want := range map[string]string{
		"A, a?, c, a?, c":                           "[{2 0}]",
		"A, a?, c, a!, c":                           "[{2 0}]",
		"A, a?, c, a?, A, a?, c, a!, c":             "[{2 0} {4 2}]",
		"A, a?, A, c, a!, c, a!, c":                 "[{3 0} {4 1}]",
		"A, A, a?, c, a?, c":                        "[{3 0} {3 1}]",
		"A, a?, c, B, waitall 2, c":                 "[{3 0} {3 2}]",
		"A, a?, c, B, waitall 1, c":                 "[{1 0} {3 2}]",
		"A, B, testall, c, testall, c, A, a!, c":    "[{3 0} {3 1} {5 4}]",
		"A, B, testany, c, A, testany, c, testany":  "[{2 0} {5 1} {5 3}]",
		"A, B, waitAny 2, waitAny 2, A, c, a!, c":   "[{6 4}]",
		"I, A, waitall 1, c, i!, c":                 "[{2 1} {3 0}]",
		"I, A, waitall 2, c, I, c, i?, c, i?, c":    "[{2 0} {2 1} {6 3}]",
		"Start 0 2 8 1, c, wait 0 0 2, c":           "[{2 0}]",
		"ibsend 0 1 8, c, a!, bsend 0 1 8, waitall": "[]",
	} {
		text := ""
		for line := range strings.SplitSeq(lines, ", ") {
			if len(line) <= 2 {
				line = short.Replace(line)
			}
			text += "0 " + line + "\n"
		}
		trace, err := parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(trace.Ranks[0].Waits); got != want {
			t.Errorf("%s: got %s, want %s", lines, got, want)
		}
	}
}

func TestCollectivesAsSimGridWritesThem(t *testing.T) {
	for text, want := range map[string]string{
		"0 gather 500 500 0 1 1\n1 gather 500 0 1 1":    "gather 2000 to 0",
		"0 igather 1 1 1 -1\n1 igather 1 1 1 1 1":       "gather 4 to 1",
		"0 gather 0 7 0 -1 0\n1 gather 7 0 0 -1":        "gather 56 to 0",
		"0 gather 1 1 0 1\n1 gather 1 1 0 1":            "gather 4 to 0", // by hand, with one datatype
		"0 scatter 7 0 1 -1\n1 scatter 0 7 0 -1 1":      "scatter 28 to 0",
		"0 alltoall 0 1 1\n1 alltoall 0 1 1":            "alltoall 0 to 0",
		"0 allgather 0 7 -1 1\n1 allgather 0 7 -1 1":    "allgather 28 to 0",
		"0 reducescatter 0 0 1\n1 reducescatter 0 0 1":  "reduce_scatter 0 to 0 [8 8]",
		"0 gatherv 1 1 2 0 1 1\n1 gatherv 2 0 0 0 1 -1": "gatherv 0 to 0 [4 8]",
	} {
		trace, err := parse(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		c := trace.Calls[0]
		if got := strings.TrimSuffix(fmt.Sprintf("%s %d to %d %d", c.Name, c.Size, c.Root, c.Blocks), " []"); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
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
	f.Add("0 ibarrier\n0 Start 0 1 8 1\n0 testany\n0 waitAny 2\n0 Get 0 0 1 1\n0 Win_fence\n0 sendRecv 1 0 1 0\n0 test 0 0 -779")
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
