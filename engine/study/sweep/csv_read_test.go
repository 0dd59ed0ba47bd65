package sweep

import (
	"reflect"
	"strings"
	"testing"
)

func TestKeysAreFoundAfterTheirColumnsHaveMoved(t *testing.T) {
	table, moved := swept(t, "workload.ranks = 4\nworkload.algorithm = ring", "workload.size=1KiB,2KiB"), ""
	for line := range strings.Lines(written(t, table, CSV)) {
		key, rest, _ := strings.Cut(strings.TrimSpace(line), ",")
		moved += rest + "," + key + ",my remark\n"
	}
	got, err := Read("moved.csv", moved)
	if err != nil || !reflect.DeepEqual(got.Keys, table.Keys) || !reflect.DeepEqual(got.Rows, table.Rows) {
		t.Errorf("got %+v, %v; want %+v", got, err, table)
	}
}
