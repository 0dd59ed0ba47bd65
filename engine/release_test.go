package engine_test

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/support/enginetest"
	"github.com/toruscope/toruscope/engine/support/input"
)

// digest returns a hash of the values' printed forms.
func digest(values ...any) string {
	h := fnv.New64a()
	_, _ = fmt.Fprint(h, values...) // a hash never fails
	return fmt.Sprintf("%x", h.Sum64())
}

// The file holds random small experiments, over every model, protocol and kind of workload, with what release 0.1.0 gave:
// the time, a digest of every rank's ticks, and one of every link's bytes.
func TestBareRunsKeepTheDigitsOfTheFirstRelease(t *testing.T) {
	text, err := input.Read(os.DirFS("testdata"), "release-0.1.0.jsonl.gz")
	if err != nil {
		t.Fatal(err)
	}
	asJSON := func(v any) string {
		data, _ := json.Marshal(v)
		return string(data)
	}
	for line := range strings.Lines(text) {
		var want struct {
			Config, Goal, Ranks, Links string
			Seconds                    float64
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		files := fstest.MapFS{"x.goal": {Data: []byte(want.Goal)}}
		r := enginetest.Run(t, config.Source{Text: want.Config + "defaults = bare", FS: files})
		ticks := make([]int64, len(r.RankTimes))
		for i, time := range r.RankTimes {
			ticks[i] = int64(time)
		}
		if r.Summary.Seconds != want.Seconds || digest(ticks) != want.Ranks {
			t.Fatalf("the ranks' times differ; the last is %g s, and was %g s\n%s%s", r.Summary.Seconds, want.Seconds, want.Config, want.Goal)
		}
		if digest(asJSON(r.Links.Bytes), asJSON(r.Injected.Bytes), asJSON(r.Ejected.Bytes)) != want.Links {
			t.Fatalf("the links' bytes differ\n%s%s", want.Config, want.Goal)
		}
	}
}
