// Package enginetest builds and runs experiments for tests, and fails the test where that goes wrong.
package enginetest

import (
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/result"
)

// Text returns the source of a config that names no files.
func Text(text string, overrides ...string) config.Source {
	return config.Source{Text: text, Overrides: overrides}
}

// Load returns the config of src.
func Load(tb testing.TB, src config.Source) *config.Config {
	tb.Helper()
	cfg, found := config.Load(src)
	if err := diag.FirstError(found); err != nil {
		tb.Fatalf("%v\nin: %s %q", err, src.Text, src.Overrides)
	}
	return cfg
}

// Prepare returns the experiment of src.
func Prepare(tb testing.TB, src config.Source) *engine.Experiment {
	tb.Helper()
	x, err := engine.Prepare(Load(tb, src))
	if err != nil {
		tb.Fatalf("%v\nin: %s %q", err, src.Text, src.Overrides)
	}
	return x
}

// Run simulates the experiment of src.
func Run(tb testing.TB, src config.Source) *result.Result {
	tb.Helper()
	r, err := Prepare(tb, src).Run(tb.Context(), engine.Options{})
	if err != nil {
		tb.Fatalf("%v\nin: %s %q", err, src.Text, src.Overrides)
	}
	return r
}
