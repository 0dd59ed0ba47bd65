package mpich

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/units"
)

func fileOf(t *testing.T, tuning Tuning, comment string) string {
	t.Helper()
	text, err := tuning.File(comment)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestAFileCoversEveryCollectiveAndBoundsItsRules(t *testing.T) {
	tuning := Tuning{1024, []Rule{
		{"allgather", 0, "k_brucks", 4, 0}, {"allgather", units.KiB, "ring", 0, 0}, {"allgather", 4 * units.MiB, "recursive_doubling", 0, 0},
		{"bcast", 0, "binomial", 0, 0}, {"bcast", 64, "pipelined_chain", 0, units.KiB},
	}}
	text := fileOf(t, tuning, "")
	var collectives map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &collectives); err != nil || len(collectives) != 44 || strings.Count(text, `"collective=`) != 44 {
		t.Fatalf("%d collectives: %v", len(collectives), err)
	}
	for _, want := range []string{"comm_size<=1023", "comm_size<=1024", "total_msg_size<=1048575", "avg_msg_size<=63", "k=4", "chunk_size=1024"} {
		if !strings.Contains(text, `"`+want+`"`) {
			t.Errorf("the file lacks %s", want)
		}
	}
	if beyond := tuning.Unreachable(); len(beyond) != 1 || beyond[0] != tuning.Rules[2] || strings.Contains(text, "4294967295") {
		t.Errorf("of the bound at 4 GiB, %v is left out", beyond)
	}
	if release, algorithm := tuning.Needs(); release != "4.2" || algorithm != "bcast pipelined_chain" {
		t.Errorf("it needs %s, for %s", release, algorithm)
	}
}

func TestNoKeyIsRepeatedInItsObject(t *testing.T) {
	for _, b := range builtIns() {
		for _, a := range Algorithms(b.name) {
			text := fileOf(t, Tuning{8, []Rule{{b.name, 0, a.Name, 2, 0}, {b.name, 9, a.Name, 2, 0}, {b.name, 2049, a.Name, 2, 0}}}, "")
			var parsed any
			err := json.Unmarshal([]byte(text), &parsed)
			if again, _ := json.Marshal(parsed); err != nil || strings.Count(string(again), "{") != strings.Count(text, "{") {
				t.Errorf("with %s %s, parsing drops a branch: %v", b.name, a.Name, err)
			}
		}
	}
}

func TestAFileNeverFillsItsLastPage(t *testing.T) {
	short := len(fileOf(t, Tuning{}, ""))
	if n := len(fileOf(t, Tuning{}, strings.Repeat("x", 4096-short%4096))); n%4096 == 0 {
		t.Errorf("the file has %d bytes", n)
	}
}

func TestRulesThatMPICHWouldNotReadAreRefused(t *testing.T) {
	for _, rule := range []Rule{{"gather", 0, "binomial", 0, 0}, {"bcast", 0, "ring", 0, 0}, {"bcast", 8, "binomial", 0, 0}} {
		if _, err := (Tuning{4, []Rule{rule}}).File(""); err == nil {
			t.Errorf("%v was written", rule)
		}
	}
}
