//go:build !js

package rewrite_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/site/bundle"
	"github.com/toruscope/toruscope/site/bundle/rewrite"
)

func TestRewrittenProgramRuns(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tests.wasm")
	if _, err := bundle.Go(t.Context(), ".", "js", "wasm", "test", "-c", "-vet=off", rewrite.LinkFlags, "-o", path); err != nil {
		t.Fatal(err)
	}
	compiled, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	result, err := rewrite.Module(compiled)
	if err != nil {
		t.Fatal(err)
	}
	if result.Kept > result.Rewritten/20 {
		t.Errorf("%d functions were rewritten and %d were not recognised: has Go's assembler changed?", result.Rewritten, result.Kept)
	}

	t.Run("unknown shapes are kept", func(t *testing.T) {
		again, err := rewrite.Module(append(bytes.Clone(result.Module), result.Names...))
		if err != nil || !bytes.Equal(again.Module, result.Module) {
			t.Errorf("a second rewriting changed the module, or failed: %v", err)
		}
	})
	t.Run("bad modules are refused", func(t *testing.T) {
		for name, module := range map[string][]byte{"empty": nil, "text": []byte("<html>"), "cut": compiled[:len(compiled)/2], "nameless": result.Module} {
			if _, err := rewrite.Module(module); err == nil {
				t.Errorf("the %s module was accepted", name)
			}
		}
	})
	t.Run("under Node", func(t *testing.T) {
		if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
			t.Skip("needs node")
		}
		out, err := exec.CommandContext(t.Context(), "go", "run", "./wasmexec", path, "-test.v").CombinedOutput()
		if err != nil || !strings.Contains(string(out), "--- PASS: TestRuntime") {
			t.Errorf("%v\n%s", err, out)
		}
	})
}
