package config_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/support/reftest"
)

// loadEach loads every .ini file of a folder of the reference data.
func loadEach(t *testing.T, dir string, check func(name string, c *config.Config, found []*diag.Diagnostic)) {
	t.Helper()
	fsys := reftest.FS(t, dir)
	names, err := fs.Glob(fsys, "*.ini")
	if err != nil || len(names) == 0 {
		t.Fatalf("no files in %s: %v", dir, err)
	}
	for _, name := range names {
		text, err := input.Read(fsys, name)
		if err != nil {
			t.Fatal(err)
		}
		c, found := config.Load(config.Source{Name: name, Text: text, FS: fsys})
		check(name, c, found)
	}
}

func TestReferenceTorusCasesLoadWithoutWarnings(t *testing.T) {
	loadEach(t, "sst-macro/configs", func(name string, c *config.Config, found []*diag.Diagnostic) {
		if c == nil || c.Topology.Name == "torus" && len(found) > 0 {
			t.Errorf("%s: %v", name, found)
		}
	})
}

func TestShippedFilesLoadOrNameWhatIsSupported(t *testing.T) {
	loadEach(t, "sst-macro/inis", func(name string, c *config.Config, found []*diag.Diagnostic) {
		if err := diag.FirstError(found); c == nil && !strings.Contains(err.Error(), "is not supported; use ") {
			t.Errorf("%s: %v", name, err)
		}
	})
}
