// Package calibrate compares simulated times with measured ones, and fits a config's keys to them.
package calibrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
)

// Study is a set of measurements and what to do with them.
type Study struct {
	Inputs []Input
	// Keys are the keys to fit. With none, the config is only compared with the measurements.
	Keys []string

	// Series, unless empty, are the named series to use, each "NAME" or "NAME=ALGORITHM". Tables without a name are always used.
	Series   []string
	From, To units.Bytes // the sizes to use; To is no limit if 0
	Slowest  bool        // times are those of whole calls, not means over ranks
	Whole    bool        // sizes count the blocks of all ranks
}

// Input is a file of measurements, with what the file may not say of itself.
type Input struct {
	Name, Text            string
	Ranks, Nodes          int
	Collective, Algorithm string
}

// Run fits the study's keys, and compares the result with the measurements. progress may be nil.
// An error that is a *diag.Diagnostic is bad input.
func Run(ctx context.Context, src config.Source, study Study, progress func(fraction float64)) (*Report, error) {
	if src.OverrideFS == nil {
		src.OverrideFS = src.FS
	}
	src.OverrideFS = windows{src.OverrideFS}
	cfg, found := config.Load(src)
	if cfg == nil {
		return nil, diag.FirstError(found)
	}
	report := &Report{}
	cfg, err := report.chooseModel(cfg, study)
	if err != nil {
		return nil, err
	}
	b, err := newBench(cfg, study, report)
	if err != nil {
		return nil, err
	}
	b.progress, b.expected = progress, 1+20*len(study.Keys)
	var fitted []string
	if len(study.Keys) > 0 {
		if fitted, err = fit(ctx, b, study.Keys, report); err != nil {
			return nil, err
		}
	}
	runs, err := b.simulate(ctx, fitted)
	if err != nil {
		return nil, err
	}
	report.compare(b, runs)
	if len(fitted) > 0 {
		report.set(fitted...)
		report.set("calibration=" + provenance(study, report))
	}
	return report, nil
}

// Named returns the measurements that a config names, if it does.
func Named(cfg *config.Config) ([]Input, error) {
	const key = "measurements"
	if cfg.Text(key) == "" {
		return nil, nil
	}
	name, text, err := cfg.ReadFile(key)
	if err != nil {
		return nil, err
	}
	return []Input{{Name: name, Text: text}}, nil
}

// Model returns the network model that a fit of cfg uses: its own if it names one, and otherwise flow.
func Model(cfg *config.Config) config.Model {
	if cfg.IsSet("switch.name") || cfg.IsSet("node.nic.name") {
		return cfg.Switch.Model
	}
	return config.Flow
}

// chooseModel replaces defaults that suit a first experiment, but not a fit to somebody's cluster.
func (r *Report) chooseModel(cfg *config.Config, study Study) (*config.Config, error) {
	if len(study.Keys) == 0 {
		return cfg, nil
	}
	var chosen []string
	if model := Model(cfg); model != cfg.Switch.Model {
		chosen = append(chosen, "switch.name="+string(model))
		r.note("The config names no network model, so the fit uses switch.name = %s.", model)
	}
	if !slices.ContainsFunc([]string{"topology.name", "topology.geometry", "topology.file"}, cfg.IsSet) {
		chosen = append(chosen, "topology.name=star")
		r.note("The config names no topology, so the fit uses one non-blocking switch: topology.name = star.")
	}
	r.set(chosen...)
	return cfg.With(chosen...)
}

// provenance returns the value of the key "calibration", in characters that mean nothing in a config.
func provenance(study Study, r *Report) string {
	var names []string
	for _, in := range study.Inputs {
		names = append(names, strings.Map(func(c rune) rune {
			if c < ' ' || strings.ContainsRune(`#;$"'{}[]=\`, c) {
				return '_'
			}
			return c
		}, in.Name[strings.LastIndexAny(in.Name, `/\`)+1:]))
	}
	return fmt.Sprintf("%s, median error %.1f%%", strings.Join(names, " and "), 100*r.Errors.Median)
}
