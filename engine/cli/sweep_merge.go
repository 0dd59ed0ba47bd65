package cli

import (
	"github.com/spf13/cobra"

	"github.com/toruscope/toruscope/engine/diag"
)

func mergeCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "merge FILE...",
		Short:   "Join the results of a sweep's shards, or change their format",
		Example: "  toruscope sweep merge shard-*.csv -o results.csv",
		Args:    cobra.MinimumNArgs(1),
	}
	output := takeSweepOutput(t, cmd)
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	partial := cmd.Flags().Bool("partial", false, "write what there is, even if points are missing")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if err := output.settle(cmd, *asJSON); err != nil {
			return err
		}
		for _, file := range files {
			table, err := t.readSweep(file)
			if err != nil {
				return err
			}
			if output.table == nil {
				output.table = table
			} else if table != nil {
				err = output.table.Merge(file, table)
			}
			if err != nil {
				return err
			}
		}
		if output.table == nil {
			return diag.Newf("the files hold no results")
		}
		if missing := output.table.Points - len(output.table.Rows); missing > 0 && !*partial {
			return diag.Newf("%d of the sweep's %d points are in none of the files", missing, output.table.Points).
				Advise("run the unfinished shards again, which resumes them, or give --partial")
		}
		if err := output.claimForMerge(); err != nil {
			return err
		}
		return output.end(true)
	}
	return cmd
}
