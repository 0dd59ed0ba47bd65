package workload

import (
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// MaxListed is the limit on the messages, and on the steps, of a workload that is listed or exported.
const MaxListed = 20_000_000

// Send is one message of a listing.
type Send struct {
	Src, Dst program.Rank
	Bytes    units.Bytes
	Tag      program.Tag
	Number   int32 // its place in the listing
	Step     int32 // from 1
	Phase    string
}

func (w *Workload) checkListable() error {
	if size := max(w.Estimate.Messages, w.Estimate.Steps); size > MaxListed {
		return diag.KeyErrorf("workload.ranks", "the schedule has about %d messages or steps, above the limit of %d for listing them", size, MaxListed).
			Advise("use fewer ranks")
	}
	return nil
}

// Sends lists the MPI messages, by sender and in the order of posting, without simulating. Where that order depends on
// timing, it is the one in which every operation completes at once. A message to oneself is listed; a local copy is not.
func (w *Workload) Sends() ([]Send, error) {
	if err := w.checkListable(); err != nil {
		return nil, err
	}
	p := w.NewProgram()
	sends := make([]Send, 0, w.Estimate.Messages)
	for r := range program.Rank(w.Ranks) {
		step := int32(0)
		for _, s := range program.Walk(p, r) {
			step++
			for _, op := range s.Ops {
				if op.Kind == program.Send && op.Protocol != program.Launch {
					sends = append(sends, Send{r, op.Peer, op.Bytes, op.Tag, int32(len(sends)), step, s.Phase})
				}
			}
		}
	}
	return sends, nil
}
