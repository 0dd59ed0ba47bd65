package input

import (
	"io/fs"
	"path"
	"strings"
	"time"
)

// Files is an fs.FS in memory, from names to contents: the files of a page or a link.
// Browsers hide the folder of a dropped file, so a name that is absent is also sought without its folder.
type Files map[string]string

// Open implements fs.FS.
func (f Files) Open(name string) (fs.File, error) {
	for _, key := range [...]string{name, path.Clean(name), path.Base(name)} {
		if text, ok := f[key]; ok {
			return memoryFile{strings.NewReader(text), path.Base(name)}, nil
		}
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// memoryFile is an open file, and its own fs.FileInfo.
type memoryFile struct {
	*strings.Reader
	name string
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f memoryFile) Name() string               { return f.name }
func (memoryFile) Close() error                 { return nil }
func (memoryFile) Mode() fs.FileMode            { return 0o444 }
func (memoryFile) ModTime() time.Time           { return time.Time{} }
func (memoryFile) IsDir() bool                  { return false }
func (memoryFile) Sys() any                     { return nil }
