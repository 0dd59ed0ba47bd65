package cli

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/measured"
	"github.com/toruscope/toruscope/engine/study/calibrate"
	"github.com/toruscope/toruscope/engine/units"
)

// calibration holds the flags of the calibrate command.
type calibration struct {
	experiment              *experimentFlags
	study                   calibrate.Study
	ranks, nodes            []int
	collectives, algorithms []string
	from, to, output        string
}

func calibrateCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "calibrate TABLE..." + experimentUsage,
		Short: "Fit keys to times measured by OSU, IMB, ucc_perftest or nccl-tests, or in CSV",
		Example: "  toruscope calibrate osu_latency.txt osu_allreduce.txt --ranks 64 --nodes 8 -o cluster.ini\n" +
			"  toruscope calibrate cluster.ini osu_bcast.txt --ranks 128 --nodes 16 --fit none",
	}
	c := &calibration{experiment: t.takeExperiment(cmd)}
	flags := cmd.Flags()
	flags.StringSliceVar(&c.study.Keys, "fit", nil, "the `KEYS` to fit, or none to compare only (default: those that the tables suit)")
	flags.IntSliceVar(&c.ranks, "ranks", nil, "the ranks that ran: one `NUMBER`, or one for each file of tables")
	flags.IntSliceVar(&c.nodes, "nodes", nil, "the nodes that they ran on: one `NUMBER`, or one for each file")
	flags.StringSliceVar(&c.collectives, "collective", nil, "the `NAME` of what was measured, where a table does not say; likewise")
	flags.StringSliceVar(&c.algorithms, "algorithm", nil, "the `NAME` of the algorithm that ran; likewise (default: the config's)")
	flags.StringSliceVar(&c.study.Series, "series", nil, "the series of a CSV to use, each `NAME[=ALGORITHM]` (default: all)")
	flags.StringVar(&c.from, "from", "0", "the smallest `SIZE` to use")
	flags.StringVar(&c.to, "to", "0", "the largest `SIZE` to use, or 0 for all")
	flags.BoolVar(&c.study.Slowest, "slowest", false, "the times are those of the slowest rank, not means over ranks")
	flags.BoolVar(&c.study.Whole, "whole-buffer", false, "the sizes count the blocks of all ranks; =false for one rank's (default: as the benchmark has them)")
	flags.StringVarP(&c.output, "output", "o", "", "write the calibrated config to `FILE`, which may be the one read, or - to print only that")
	t.takeForce(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c.study.Blocks = flags.Changed("whole-buffer") && !c.study.Whole
		src, err := c.read(t, args)
		if err != nil {
			return err
		}
		if err := c.claim(t); err != nil {
			return err
		}
		// A fit is thousands of tiny runs, and with a tiny heap the collector would run after each few. These pages are never touched.
		defer runtime.KeepAlive(make([]byte, 64<<20))
		update, done := t.progress("calibrating")
		report, err := calibrate.Run(cmd.Context(), src, c.study, update)
		done()
		if err != nil {
			return err
		}
		if report.Shortfall != "" && c.output == "-" {
			t.warnf("%s", report.Shortfall)
		}
		if err := c.write(t, src, report); err != nil || c.output == "-" {
			return err
		}
		if c.experiment.json {
			return t.printJSON(report)
		}
		t.printCalibration(report, c.output)
		return nil
	}
	return cmd
}

// read sorts the arguments into tables and a config, by their content, and completes the study.
func (c *calibration) read(t *terminal, args []string) (src config.Source, err error) {
	var configs []string
	for _, name := range args {
		if isLink(name) {
			configs = append(configs, name)
			continue
		}
		text, err := t.readFile(name)
		if err != nil {
			return src, err
		}
		ext := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
		if (ext == ".ini" || ext == ".xml") && !measured.Detect(text) {
			configs = append(configs, name)
		} else {
			c.study.Inputs = append(c.study.Inputs, calibrate.Input{Name: filepath.ToSlash(name), Text: text})
		}
	}
	if src, err = c.experiment.source(configs); err != nil {
		return src, err
	}
	cfg, err := t.load(src)
	if err != nil {
		return src, err
	}
	if err := c.describeInputs(cfg); err != nil {
		return src, err
	}
	if len(c.study.Keys) == 0 {
		c.study.Keys = calibrate.Suggest(cfg, c.study.Inputs)
	} else if slices.Equal(c.study.Keys, []string{"none"}) {
		c.study.Keys = nil
	}
	if c.study.From, err = units.ParseBytes(c.from); err == nil {
		c.study.To, err = units.ParseBytes(c.to)
	}
	return src, err
}

func (c *calibration) describeInputs(cfg *config.Config) (err error) {
	if len(c.study.Inputs) == 0 {
		if c.study.Inputs, err = calibrate.Named(cfg); err != nil {
			return err
		}
	}
	files := len(c.study.Inputs)
	if files == 0 {
		return diag.Newf("no table of measured times is named").Advise("name a file with the output of an OSU benchmark, or - to paste it")
	}
	if slices.ContainsFunc([]int{len(c.ranks), len(c.nodes), len(c.collectives), len(c.algorithms)}, func(n int) bool { return n > 1 && n != files }) {
		return diag.Newf("--ranks, --nodes, --collective and --algorithm each take one value, or one for each of the %d files of tables", files)
	}
	for i := range c.study.Inputs {
		in := &c.study.Inputs[i]
		in.Ranks, in.Nodes, in.Collective, in.Algorithm = oneOrEach(c.ranks, i), oneOrEach(c.nodes, i), oneOrEach(c.collectives, i), oneOrEach(c.algorithms, i)
	}
	return nil
}

func oneOrEach[T any](values []T, i int) (value T) {
	if len(values) > 0 {
		value = values[min(i, len(values)-1)]
	}
	return value
}

func (t *terminal) printCalibration(r *calibrate.Report, output string) {
	for _, s := range r.Series {
		t.printf("%s, %s over ranks: %v\n", s.Title, s.Statistic, s.Errors)
		rows := [][]string{{"  size", "measured", "simulated", "error"}}
		for _, p := range s.Points {
			rows = append(rows, []string{"  " + p.Bytes.String(), fmt.Sprintf("%.2f µs", 1e6*p.Measured), fmt.Sprintf("%.2f µs", 1e6*p.Simulated), p.ErrorText()})
		}
		t.printTable(append(rows, nil))
	}
	if len(r.Keys) > 0 {
		rows := [][]string{{"key", "was", "fitted"}}
		for _, k := range r.Keys {
			rows = append(rows, []string{k.Key, k.Brief(k.Before), k.Brief(k.After), k.Verdict()})
		}
		t.printTable(append(rows, nil))
	}
	for _, note := range r.Notes {
		t.printf("%s\n", note)
	}
	t.printf("%s\n", r.Summary())
	if r.Shortfall != "" {
		t.printf("%s\n", r.Shortfall)
	}
	switch {
	case output != "" && r.Shortfall != "":
		t.printf("Wrote %s, which does not claim to be calibrated.\n", output)
	case output != "":
		t.printf("Wrote %s.\n", output)
	case r.Calibrated:
		t.printf("To keep these values, add -o FILE.\n")
	}
}
