package ompi

import (
	"strings"
	"testing"
)

func TestFile(t *testing.T) {
	tuning := Tuning{Ranks: 8, Rules: []Rule{
		{"bcast", 0, "knomial", 3, 0}, {"bcast", 4096, "chain", 2, 1024},
		{"alltoall", 0, "modified_bruck", 0, 0}, {"alltoall", 100, "pairwise", 0, 0},
	}}
	text, err := tuning.File()
	var numbers []string
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		numbers = append(numbers, strings.TrimSpace(line))
	}
	const want = "2|7 4|8 1|0 0 0 0|8 2|0 7 0 0|4096 2 2 1024|9 2|0 7 0 0|4096 2 2 1024|9 1|0 0 0 0|" +
		"3 4|8 1|0 0 0 0|8 2|0 3 0 0|800 2 0 0|9 2|0 3 0 0|800 2 0 0|9 1|0 0 0 0"
	if err != nil || strings.Join(numbers, "|") != want {
		t.Errorf("%v\n%s", err, text)
	}
	if parameters, _ := tuning.Parameters("f"); parameters[len(parameters)-1] != (Parameter{"coll_tuned_bcast_algorithm_knomial_radix", "3"}) {
		t.Errorf("the parameters are %v", parameters)
	}
}

func TestWhatOpenMPIWouldSwallowIsRefused(t *testing.T) {
	for _, rule := range []Rule{{"bcast", 8, "binomial", 0, 0}, {"bcast", 0, "swing", 0, 0}, {"scan", 0, "linear", 0, 0}} {
		if _, err := (Tuning{8, []Rule{rule}}).File(); err == nil {
			t.Errorf("%v is written", rule)
		}
	}
	if _, err := (Tuning{8, []Rule{{"bcast", 0, "knomial", 2, 0}, {"bcast", 8, "knomial", 4, 0}}}).Parameters("f"); err == nil {
		t.Error("two k-nomial radices are accepted")
	}
}

func TestJSONStatesBothBounds(t *testing.T) {
	tuning := Tuning{Ranks: 7, Rules: []Rule{{"allgather", 0, "bruck", 0, 0}, {"allgather", 1024, "sparbit", 0, 0}}}
	text, err := tuning.JSON("a")
	const want = `{"comment":"a","rule_file_version":3,"module":"tuned","collectives":{"allgather":[{"comm_size_min":7,"comm_size_max":7,"rules":[` +
		`{"msg_size_min":0,"msg_size_max":7167,"alg":2,"faninout":2,"seg_size":0,"comment":"bruck"},` +
		`{"msg_size_min":7168,"alg":7,"faninout":0,"seg_size":0,"comment":"sparbit"}]}]}}`
	if err != nil || strings.Join(strings.Fields(text), "") != want {
		t.Errorf("%v\n%s", err, text)
	}
	if release, algorithm := tuning.Needs(); release != "5.0" || algorithm != "allgather sparbit" {
		t.Errorf("it needs %s, for %s", release, algorithm)
	}
}
