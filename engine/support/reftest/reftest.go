// Package reftest gives tests the reference data in the folder "shared" beside the checkout.
// The data is partly other people's, so it is not in the repository.
package reftest

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/toruscope/toruscope/engine/support/input"
)

// Path returns the path of a file or folder under shared/reference, such as "sst-macro/times.csv".
// Without the data it skips the test, or fails it if CI is set.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	dir := filepath.Join(ModuleRoot(tb), "..", "shared", "reference")
	if _, err := os.Stat(dir); err != nil {
		if os.Getenv("CI") != "" {
			tb.Fatalf("CI needs the reference data: %v", err)
		}
		tb.Skipf("no reference data: %v", err)
	}
	return filepath.Join(dir, filepath.Join(elem...))
}

// FS returns a folder under shared/reference.
func FS(tb testing.TB, elem ...string) fs.FS {
	tb.Helper()
	return os.DirFS(Path(tb, elem...))
}

// Read returns the text of a file under shared/reference, unpacked if it is gzipped.
func Read(tb testing.TB, elem ...string) string {
	tb.Helper()
	dir, name := filepath.Split(Path(tb, elem...))
	text, err := input.Read(os.DirFS(dir), name)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

// ModuleRoot returns the folder that holds go.mod.
func ModuleRoot(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			tb.Fatal("no go.mod above the working directory")
		}
		dir = filepath.Dir(dir)
	}
}
