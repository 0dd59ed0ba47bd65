package export

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Inert keeps a name from a user's file from being run as a formula by a spreadsheet.
func Inert(name string) string {
	if strings.IndexAny(strings.TrimLeft(name, " "), "=+-@\t\r\n") == 0 {
		return "'" + name
	}
	return name
}

func whole[N ~int | ~int32 | ~int64](n N) string { return strconv.FormatInt(int64(n), 10) }

func decimal(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// WriteLinks writes a row for each direction of each working link, idle ones included.
func WriteLinks(out io.Writer, load result.Load) error {
	w := csv.NewWriter(out)
	err := w.Write([]string{"src", "dst", "port", "src_name", "dst_name", "bytes", "utilisation", "queue_seconds", "kind"})
	for a, end := topology.Arc(0), load.Counted(); err == nil && a < end; a++ {
		if link := load.Link(a); link.Dst != topology.NoSwitch {
			from, to := load.Ends(a)
			err = w.Write([]string{
				whole(link.Src), whole(link.Dst), whole(link.Port), Inert(from), Inert(to),
				whole(link.Bytes), decimal(link.Utilisation), decimal(link.QueueSeconds), string(link.Kind),
			})
		}
	}
	w.Flush()
	return w.Error()
}

// tally is an observer that sums what each rank did.
type tally struct {
	sim.NopObserver
	ranks []rankTally
}

type rankTally struct {
	busy           units.Time
	sent, received network.Traffic
}

func newTally(ranks int) *tally { return &tally{ranks: make([]rankTally, ranks)} }

func (t *tally) Busy(r program.Rank, from, to units.Time, _ network.Cause) {
	t.ranks[r].busy += to - from
}

func (t *tally) Posted(m *sim.Message) {
	if !m.Launch {
		t.ranks[m.Src].sent.Count(m.Bytes)
	}
}

func (t *tally) Received(m *sim.Message, _ units.Time) {
	if !m.Launch {
		t.ranks[m.Dst].received.Count(m.Bytes)
	}
}

func (t *tally) write(out io.Writer, r *result.Result) error {
	w := csv.NewWriter(out)
	err := w.Write([]string{
		"rank", "node", "node_name", "switch_name", "seconds", "busy_seconds", "wait_seconds",
		"sent_messages", "sent_bytes", "received_messages", "received_bytes",
	})
	for rank := 0; err == nil && rank < r.Summary.Ranks; rank++ {
		node, finish, sums := r.NodeOf[rank], r.RankTimes[rank], t.ranks[rank]
		err = w.Write([]string{
			whole(rank), whole(node), Inert(r.Machine.NodeName(node)), Inert(r.Machine.SwitchName(r.Machine.Hosts[node].Switch)),
			decimal(finish.Seconds()), decimal(sums.busy.Seconds()), decimal((finish - sums.busy).Seconds()),
			whole(sums.sent.Messages), whole(sums.sent.Bytes), whole(sums.received.Messages), whole(sums.received.Bytes),
		})
	}
	w.Flush()
	return w.Error()
}
