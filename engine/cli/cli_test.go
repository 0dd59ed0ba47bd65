package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/cli"
	"github.com/toruscope/toruscope/engine/support/version"
)

// outcome is what a command left behind.
type outcome struct {
	code     int
	out, err string
}

// execute runs a command line.
func execute(t *testing.T, args ...string) outcome {
	t.Helper()
	return executeWithInput(t, "", args...)
}

func executeWithInput(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var out, err strings.Builder
	code := cli.Execute(t.Context(), args, cli.Streams{In: strings.NewReader(stdin), Out: &out, Err: &err})
	return outcome{code, out.String(), err.String()}
}

// run returns the stdout of a command line that must succeed.
func run(t *testing.T, args ...string) string {
	t.Helper()
	o := execute(t, args...)
	if o.code != 0 {
		t.Fatalf("%q: exit %d: %s", args, o.code, o.err)
	}
	return o.out
}

// write makes a file in a new temporary folder, or at name if that is absolute, and returns its path.
func write(t *testing.T, name, text string) string {
	t.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(t.TempDir(), name)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return name
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

func TestVersion(t *testing.T) {
	if got := run(t, "--version"); got != "toruscope "+version.Number+"\n" {
		t.Errorf("got %q", got)
	}
}
