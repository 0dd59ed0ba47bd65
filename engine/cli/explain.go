package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/observe/explain"
	"github.com/toruscope/toruscope/engine/units"
)

func explainCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "explain" + experimentUsage,
		Short:   "Split a run's critical path among the keys responsible for it",
		Example: "  toruscope explain -p workload.size=4KiB -p switch.logp.hop_latency=200ns",
	}
	e := t.takeExperiment(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := e.load(args)
		if err != nil {
			return err
		}
		x, err := t.prepare(cfg)
		if err != nil {
			return err
		}
		update, done := t.progress("Simulating")
		r, report, err := x.Explain(cmd.Context(), engine.Options{Progress: update})
		done()
		if err != nil {
			return err
		}
		t.report(r.Diagnostics...)
		if e.json {
			return t.printJSON(report)
		}
		t.printNotes(report.Notes)
		t.printf("%s, %s: %v\n", r.Summary.Collective, r.Summary.Machine, units.Seconds(report.Seconds))
		printExplanation(t, report)
		return nil
	}
	return cmd
}

func printExplanation(t *terminal, report *explain.Report) {
	t.printf("\n")
	for _, sentence := range report.Sentences {
		t.printf("%s\n", sentence)
	}
	rows := [][]string{{strings.ToUpper(report.Subject()[:1]) + report.Subject()[1:], "Time", "Share"}}
	for _, c := range report.Causes {
		rows = append(rows, []string{c.Key, units.Seconds(c.Seconds).String(), fmt.Sprintf("%.1f%%", 100*c.Seconds/report.Seconds)})
	}
	printRows(t, rows)

	rows = [][]string{{"Network", "Kind", "Messages", "Bytes", "Why"}}
	for _, r := range report.Routes {
		rows = append(rows, []string{string(r.Network), r.Leg, fmt.Sprint(r.Messages), r.Bytes.String(), r.Why})
	}
	printRows(t, rows)

	rows = [][]string{{"No part in this run", "Why"}}
	for _, idle := range report.Idle {
		rows = append(rows, []string{idle.Key, idle.Reason})
	}
	printRows(t, rows)
}

// printRows prints a table, unless it has only its heading.
func printRows(t *terminal, rows [][]string) {
	if len(rows) > 1 {
		t.printf("\n")
		t.printTable(rows)
	}
}
