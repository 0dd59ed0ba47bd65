package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/toruscope/toruscope/engine/cli/output"
	"github.com/toruscope/toruscope/engine/study/sweep"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/support/version"
)

// earlierSweep is what an output file holds before it is written.
type earlierSweep struct {
	id    sweep.ID
	table *sweep.Table // nil in OSU's layout, which cannot be read back
	text  string
}

// readEarlier returns nil unless a file holds the results of some sweep. It does not count the file as an input.
func readEarlier(file string) *earlierSweep {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || file == output.Stdout {
		return nil
	}
	text, err := input.Read(folder{[]string{"."}, new(output.Files)}, file)
	if err != nil {
		return nil
	}
	if table, err := sweep.Read(file, text); err == nil {
		return &earlierSweep{table.ID, table, text}
	}
	if id, ours := sweep.IdentifyOSU(text); ours {
		return &earlierSweep{id, nil, text}
	}
	return nil
}

// claimForSweep takes a file for o.table, and adds the rows that an earlier run of the same sweep left there.
func (o *sweepOutput) claimForSweep(file string, s *sweep.Sweep, restart bool) error {
	earlier, files := readEarlier(file), &o.terminal.files
	same := earlier != nil && earlier.id == s.ID
	copyName := ""
	if earlier != nil && !same && !files.Force {
		copyName = earlier.copyName(file, s)
	}
	if err := files.Claim(file, sweepKind(earlier, same || copyName != "")); err != nil {
		return err
	}
	switch {
	case copyName != "":
		return o.keepCopy(file, copyName, earlier)
	case same && earlier.table != nil && !restart:
		return o.table.Merge(file, earlier.table)
	}
	return nil
}

// copyName returns where to keep results that another release wrote for what seems to be
// the same sweep, or "" if they are not such. Their times may not hold now, so they cannot be resumed.
func (e *earlierSweep) copyName(file string, s *sweep.Sweep) string {
	if e.id.Release() == version.Number || e.table != nil && !s.Fits(e.table) {
		return ""
	}
	return file + "." + filepath.Base(e.id.Release())
}

func (o *sweepOutput) keepCopy(file, copyName string, earlier *earlierSweep) error {
	t := o.terminal
	isCopy := func(start string) bool { return start == earlier.text }
	if err := t.files.Claim(copyName, output.Kind{Name: "a copy of " + file, Wrote: isCopy}); err != nil {
		return err
	}
	t.say(fmt.Sprintf("%s is from Toruscope %s, whose times may not hold now. It is kept as %s, and every point runs again.", file, earlier.id.Release(), copyName))
	return t.files.Write(copyName, output.Text(earlier.text))
}

// claimForMerge takes the file of -o, if the merged table has all that it holds.
func (o *sweepOutput) claimForMerge() error {
	earlier := readEarlier(o.file)
	own := false
	switch {
	case earlier == nil:
	case earlier.table != nil:
		own = earlier.id == o.table.ID && !slices.ContainsFunc(earlier.table.Rows, func(row sweep.Row) bool { return !o.table.Has(row.Point) })
	case len(o.table.Rows) == o.table.Points:
		own = earlier.id == o.table.ID || earlier.id == "" && earlier.id.Release() == o.table.ID.Release()
	}
	kind := sweepKind(earlier, own)
	if earlier != nil && earlier.id == o.table.ID {
		kind.Name = "a part of what is being merged"
	}
	return o.terminal.files.Claim(o.file, kind)
}

func sweepKind(earlier *earlierSweep, own bool) output.Kind {
	kind := output.Kind{Name: "the results of a sweep", Wrote: func(string) bool { return own }}
	if earlier != nil {
		kind.Name = "from this sweep: its config, its files, its values or the program's release differ"
	}
	return kind
}
