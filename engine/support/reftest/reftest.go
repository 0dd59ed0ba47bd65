// Package reftest gives tests the reference data in the folder "shared" beside the checkout.
// The data is partly other people's, so the repository has only some of the rest, in this package's testdata.
package reftest

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/toruscope/toruscope/engine/support/input"
)

// Path returns the path of a file or folder under shared/reference, such as "sst-macro/times.csv".
// Without that folder it looks in testdata, and failing that skips the test. If CI is set, the folder must be there.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	root, name := ModuleRoot(tb), filepath.Join(elem...)
	dir := filepath.Join(root, "..", "shared", "reference")
	_, err := os.Stat(dir)
	if err == nil {
		return filepath.Join(dir, name)
	}
	if os.Getenv("CI") != "" {
		tb.Fatalf("CI needs the reference data: %v", err)
	}
	sample := filepath.Join(root, "engine", "support", "reftest", "testdata", name)
	if _, missing := os.Stat(sample); missing != nil {
		tb.Skipf("no reference data: %v", err)
	}
	return sample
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
