package job

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/workload"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// maxDrawn is the limit on the messages of a diagram.
const maxDrawn = 20_000

// Miniature is the workload on a few ranks.
type Miniature struct {
	Collective, Algorithm string // what a selector chose for the real ranks, if there is one
	Radix                 int
	Ranks, PerNode        int
	Sends                 []workload.Send
	Carried               [][]collective.Span // by send; nil unless the workload is one collective
	Verdict               workload.Verdict
}

// Steps makes the miniature with so many ranks.
var Steps = onBase("steps", func(_ context.Context, base *engine.Base, ranks int) (*Miniature, error) {
	full, err := base.Prepare()
	if err != nil {
		return nil, err
	}
	cfg, err := shrink(full, ranks)
	if err != nil {
		return nil, err
	}
	x, err := engine.Prepare(cfg)
	if err != nil {
		return nil, err
	}
	w := x.Workload
	if w.Estimate.Messages > maxDrawn {
		return nil, diag.Newf("on %d ranks this is %d messages, above the limit of %d for a diagram", ranks, w.Estimate.Messages, maxDrawn).
			Advise("use fewer ranks, segments or repeats")
	}
	m := &Miniature{Collective: w.Collective, Algorithm: w.Algorithm, Radix: w.Radix, Ranks: w.Ranks, PerNode: cfg.Workload.PPN, Verdict: w.Prove()}
	if w.Plan != nil {
		m.Carried = carried(w.Plan, w.Ranks)
	}
	m.Sends, err = w.Steps()
	return m, err
})

// shrink copies what the first job runs, and nothing of its machine but that nodes hold several ranks.
func shrink(x *engine.Experiment, ranks int) (*config.Config, error) {
	settings, scope := x.Config.WorkloadOf(0)
	if settings.File != "" || len(x.Config.Asked(scope)) == 0 && x.Workload.Jobs[0].Plan == nil {
		return nil, diag.Newf("a replay or an application has no diagram").Advise("the timeline shows its messages")
	}
	keys := []string{fmt.Sprint("workload.ranks=", ranks), fmt.Sprint("workload.ppn=", min(x.Config.Workload.PPN, max(ranks/2, 1), 4))}
	for _, name := range x.Config.Asked(scope) {
		if value := x.Config.Text(scope + "." + name); value != "" && name != "grid" && (name != "root" || settings.Root < ranks) {
			keys = append(keys, "workload."+name+"="+value)
		}
	}
	if plan := x.Workload.Jobs[0].Plan; plan != nil {
		keys = append(keys, "workload.algorithm="+cmp.Or(plan.Chosen, plan.Algorithm))
		if plan.Radix > 0 {
			keys = append(keys, fmt.Sprint("workload.radix=", plan.Radix))
		}
	}
	return config.Parse("", keys...)
}

// carried lists the data of each message, in the order of Workload.Sends.
func carried(plan *collective.Plan, ranks int) (all [][]collective.Span) {
	for r := range program.Rank(ranks) {
		plan.List(r, func(s *program.Step, spans [][]collective.Span) {
			for i, op := range s.Ops {
				if op.Kind == program.Send && op.Peer != r {
					all = append(all, append([]collective.Span(nil), spans[i]...))
				}
			}
		})
	}
	return all
}

// GOALFile is a workload as GOAL, and what that could not express.
type GOALFile struct {
	Text     string
	Warnings []*diag.Diagnostic
}

// ExportGOAL exports the whole workload.
var ExportGOAL = onBase("export goal", func(_ context.Context, base *engine.Base, _ bool) (GOALFile, error) {
	x, err := base.Prepare()
	if err != nil {
		return GOALFile{}, err
	}
	const most = 2_000_000 // some 200 MB of text
	if n := x.Workload.Estimate.Messages; n > most {
		return GOALFile{}, diag.Newf("about %d messages are above the page's limit of %d for an export", n, most).Advise("use the schedule command")
	}
	var text strings.Builder
	warnings, err := x.Workload.WriteGOAL(&text, x.Config.Node.Proc)
	return GOALFile{text.String(), warnings}, err
})
