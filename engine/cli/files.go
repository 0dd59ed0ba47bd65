package cli

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
)

// folder opens the files that a user names from some directory. Unlike os.DirFS it takes absolute paths and "..".
// A file that is not there is also sought from the working directory, as SST/macro does.
type folder string

const workingDirectory folder = "."

func (dir folder) Open(name string) (fs.File, error) {
	if !filepath.IsAbs(name) {
		if f, err := os.Open(filepath.Join(string(dir), name)); !errors.Is(err, fs.ErrNotExist) {
			return f, err
		}
	}
	return os.Open(name)
}

// readFile returns the text of a file named on the command line, where "-" is stdin.
func (t *terminal) readFile(name string) (string, error) {
	if name != "-" {
		return input.Read(workingDirectory, name)
	}
	data, err := io.ReadAll(io.LimitReader(t.streams.In, int64(input.MaxSize)+1))
	if err != nil {
		return "", err
	}
	return input.Decode("stdin", data)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// writeFile makes a file that appears whole or not at all. The name "-" is stdout.
func (t *terminal) writeFile(name string, write func(io.Writer) error) error {
	if name == "-" {
		return write(t.out)
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return diag.Newf("cannot write %s: it is not an ordinary file", name).Advise("name a file, or - for standard output")
	}
	temp, err := os.OpenFile(name+"."+rand.Text()[:8]+".part", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return diag.Newf("cannot write %s: %v", name, errors.Unwrap(err)) // the wrapper names the temporary file
	}
	defer os.Remove(temp.Name())
	defer temp.Close()
	w := bufio.NewWriter(temp)
	if err := write(w); err != nil {
		return err
	}
	if err = errors.Join(w.Flush(), temp.Close()); err == nil {
		err = atomic.ReplaceFile(temp.Name(), name)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}
