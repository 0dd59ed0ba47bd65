// Package output holds the one rule by which commands write files. An output may replace an earlier output
// of the same kind, and never an input. Anything else needs --force.
package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/toruscope/toruscope/engine/diag"
)

// Stdout is the name that stands for standard output.
const Stdout = "-"

// ForceHelp describes the flag --force.
const ForceHelp = "replace files that are not this command's own earlier output"

// Kind is a kind of file that a command writes.
type Kind struct {
	Name string // as in "a Paje trace"
	// Wrote reports whether a file with this start is an earlier output of the kind.
	Wrote func(start string) bool
	// InPlace says that the file is an input which the user has asked to update.
	InPlace bool
}

// startSize is how much of a file Kind.Wrote sees. It holds any config whole.
const startSize = 1 << 20

// Files are the files of one command. Its methods may be called from any goroutine.
type Files struct {
	Force bool
	// Public makes new files readable by all, whatever the umask, as a web server needs them.
	Public bool

	mutex      sync.Mutex
	inputs     []fs.FileInfo
	claimed    []string
	unfinished map[string]bool // temporary files
}

// NoteInput protects a file that the command reads.
func (f *Files) NoteInput(info fs.FileInfo) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if !f.isInput(info) {
		f.inputs = append(f.inputs, info)
	}
}

func (f *Files) isInput(info fs.FileInfo) bool {
	return slices.ContainsFunc(f.inputs, func(input fs.FileInfo) bool { return os.SameFile(input, info) })
}

// Claim returns an error unless the command may write a file. A command claims
// each output once, after it has read its inputs and before it does its work.
func (f *Files) Claim(name string, kind Kind) error {
	if name == Stdout {
		return nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	path, err := target(name)
	if err != nil {
		return cannotWrite(name, err)
	}
	if slices.Contains(f.claimed, path) {
		return diag.Newf("two outputs would go to %s", name).Advise("give each its own file")
	}
	f.claimed = append(f.claimed, path)

	const advice = "name another file, or give --force to replace this one"
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return cannotWrite(name, err)
	case !info.Mode().IsRegular():
		return diag.Newf("cannot write %s: it is not an ordinary file", name).Advise("name a file")
	case f.isInput(info) && !kind.InPlace:
		return diag.Newf("%s is an input of this command, and would be written over", name).Advise("name another file")
	case f.Force:
		return nil
	case info.Mode().Perm()&0o200 == 0:
		return diag.Newf("%s is read-only", name).Advise(advice)
	case !kind.InPlace && !replaceable(name, kind):
		return diag.Newf("%s exists, and is not %s", name, kind.Name).Advise(advice)
	}
	return nil
}

// replaceable also holds for an empty file, such as mktemp makes.
func replaceable(name string, kind Kind) bool {
	start, err := Start(name)
	return err == nil && (strings.TrimSpace(start) == "" && len(start) < startSize || kind.Wrote(start))
}

// Start returns what Kind.Wrote would see of a file.
func Start(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, startSize))
	return string(start), err
}

func cannotWrite(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // since it may name a temporary file
	}
	return diag.Newf("cannot write %s: %v", name, err)
}
