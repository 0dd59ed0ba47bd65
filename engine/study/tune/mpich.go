package tune

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/formats/mpich"
	"github.com/toruscope/toruscope/engine/support/seal"
)

func (r *Report) mpichTuning() mpich.Tuning {
	t := mpich.Tuning{Ranks: r.Ranks}
	for _, row := range r.Ranges() {
		t.Rules = append(t.Rules, mpich.Rule{Collective: row.Collective, From: row.Size, Algorithm: row.Algorithm, Radix: row.Radix, Segment: row.Segment})
	}
	return t
}

func (r *Report) mpichFiles(path string) ([]File, error) {
	t := r.mpichTuning()
	needs := r.Library.need(t.Needs())
	selection, err := t.File(strings.Join(append(r.paragraphs(needs, "It takes effect only with the variables in "+MPICHShell+"."), seal.Blank), " "))
	shell := fmt.Sprintf("export %s=%s\n", mpich.FileVariable, shellQuote(path))
	for _, name := range t.DeviceVariables() {
		shell += "export " + name + "=0\n"
	}
	return []File{
		r.commented(MPICHShell, needs, "Source this file in the job script. It names the selection file, and takes the collectives tuned from the device layer.", shell),
		{MPICHJSON, selection, needs.release},
	}, err
}

func (r *Report) noteMPICHLimits() {
	for _, rule := range r.mpichTuning().Unreachable() {
		r.Notes = append(r.Notes, fmt.Sprintf("MPICH cannot compare sizes beyond 2 GiB in all, so the file does not change to %s %s at %v.",
			rule.Collective, rule.Algorithm, rule.From))
	}
	if i := slices.IndexFunc(r.Rows, func(row Row) bool { return row.Gain*(1+NearTie) < 1 }); i >= 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("MPICH's default for %s, %s, is faster at some sizes than all that a file can name. To keep it, leave that collective out.",
			r.Rows[i].Collective, r.Rows[i].Default.Algorithm))
	}
}
