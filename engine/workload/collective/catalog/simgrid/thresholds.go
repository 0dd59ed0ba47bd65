package simgrid

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// thresholds is a selector's table. A line such as
//
//	allgather 2 8 rdb 32769 ring
//
// says that with 2 ranks a node and up to 8 ranks, an allgather runs rdb below 32,769 bytes and ring from there on.
// The first line that fits is taken. The lines for 1 rank a node also serve every number that has none of its own.
type thresholds string

// choose returns the name that the table gives a call of some size, and the reason in words.
func (t thresholds) choose(c call, collective schedule.Collective, size units.Bytes) (name, why string) {
	perNode := 1
	if nodes := c.Nodes(); nodes.Even() {
		perNode = nodes.Size(0)
	}
	row := t.row(collective, perNode, c.N)
	if row == nil {
		row = t.row(collective, 1, c.N)
	}
	why = "at every size"
	for ; len(row) > 1; row = row[2:] {
		limit, _ := strconv.ParseInt(row[1], 10, 64) // a test reads every line
		if size < units.Bytes(limit) {
			return row[0], fmt.Sprintf("below %d bytes", limit)
		}
		why = fmt.Sprintf("from %d bytes", limit)
	}
	return row[0], why
}

// row returns the names and sizes of the line for a job, or nil.
func (t thresholds) row(collective schedule.Collective, perNode, ranks int) []string {
	start := fmt.Sprintf("%s %d ", collective, perNode)
	for line := range strings.Lines(string(t)) {
		if rest, found := strings.CutPrefix(line, start); found {
			most, row, _ := strings.Cut(rest, " ")
			if n, err := strconv.Atoi(most); err != nil || ranks <= n { // the last line says "any"
				return strings.Fields(row)
			}
		}
	}
	return nil
}
