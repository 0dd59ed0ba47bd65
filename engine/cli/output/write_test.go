package output_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/cli/output"
)

func TestFilesAppearWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "out")
	var files output.Files
	if err := files.Write(name, output.Text("whole")); err != nil {
		t.Fatal(err)
	}
	err := files.Write(name, func(w io.Writer) error {
		_, _ = io.WriteString(w, strings.Repeat("part", 1e4))
		return io.ErrShortWrite
	})
	got, _ := os.ReadFile(name)
	if left, _ := os.ReadDir(dir); !errors.Is(err, io.ErrShortWrite) || string(got) != "whole" || len(left) != 1 {
		t.Errorf("%v left %.20q and %v", err, got, left)
	}
}

func TestAnAbandonedFileLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	var files output.Files
	_ = files.Write(filepath.Join(dir, "out"), func(io.Writer) error {
		files.Abandon()
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("left %v", left)
		}
		return nil
	})
}

func TestALinkMayPointToAFileThatIsNotThereYet(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("in", 0o700), os.Symlink("../real", "in/link"), os.Symlink("loop", "loop")); err != nil {
		t.Skip(err)
	}
	var files output.Files
	err := files.Write("in/link", output.Text("text"))
	if got, _ := os.ReadFile("real"); err != nil || string(got) != "text" {
		t.Errorf("%v, %q", err, got)
	}
	if err := files.Write("loop", output.Text("text")); err == nil {
		t.Error("a loop of links was written to")
	}
}
