package output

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
)

// Write makes a file that appears whole or not at all. A file that is there keeps
// its mode, and a symbolic link stays, while the file that it points to is replaced.
func (f *Files) Write(name string, write func(io.Writer) error) error {
	path, err := target(name)
	if err != nil {
		return cannotWrite(name, err)
	}
	temp, err := f.create(path)
	if err != nil {
		return cannotWrite(name, err)
	}
	defer f.remove(temp.Name())
	defer temp.Close()
	w := bufio.NewWriter(temp)
	if err := write(w); err != nil {
		return err
	}
	if err = errors.Join(w.Flush(), temp.Close()); err == nil {
		err = atomic.ReplaceFile(temp.Name(), path)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

// Text returns a function for Write that writes a text.
func Text(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// create opens a temporary file beside path, with the mode that path is to have.
func (f *Files) create(path string) (*os.File, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	mode, despiteUmask := fs.FileMode(0o666), false
	if info, err := os.Stat(path); err == nil {
		mode, despiteUmask = info.Mode().Perm(), true
	} else if f.Public {
		mode, despiteUmask = 0o644, true
	}
	temp, err := os.OpenFile(path+"."+rand.Text()[:8]+".part", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	if despiteUmask {
		_ = temp.Chmod(mode) // some file systems have no modes
	}
	if f.unfinished == nil {
		f.unfinished = map[string]bool{}
	}
	f.unfinished[temp.Name()] = true
	return temp, nil
}

func (f *Files) remove(temp string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	_ = os.Remove(temp) // it is gone if all went well
	delete(f.unfinished, temp)
}

// Abandon removes the files that are being written, for a process that is about to end.
func (f *Files) Abandon() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for temp := range f.unfinished {
		_ = os.Remove(temp)
	}
}

// target returns the absolute path that a name leads to. Unlike filepath.EvalSymlinks, it follows a link to a file that is not there yet.
func target(name string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		dir, base := filepath.Split(name)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if errors.Is(err, fs.ErrNotExist) {
			return "", errors.New("its folder does not exist")
		} else if err != nil {
			return "", err
		}
		link, err := os.Readlink(name)
		if err != nil { // it is no link
			return filepath.Abs(filepath.Join(dir, base))
		}
		if name = link; !filepath.IsAbs(link) {
			name = dir + string(filepath.Separator) + link // Join would cancel a ".." against a link
		}
	}
	return "", errors.New("its symbolic links form a loop")
}
