package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/toruscope/toruscope/engine/cli/output"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/support/input"
)

// folder opens the files that a user names from some directory, and notes each as an input. Unlike os.DirFS it takes
// absolute paths and "..". A file that is not there is also sought from the working directory and then in the folders of -I, as SST/macro does.
type folder struct {
	dirs  []string
	files *output.Files
}

func (t *terminal) folder(dir string) folder {
	return folder{append([]string{dir, "."}, t.includeDirs...), &t.files}
}

func (f folder) find(name string) (path string, info fs.FileInfo, err error) {
	for _, dir := range f.dirs {
		if path = name; !filepath.IsAbs(name) && dir != "." {
			path = filepath.Join(dir, name)
		}
		if info, err = os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err == nil {
		f.files.NoteInput(info)
	}
	return path, info, err
}

func (f folder) Open(name string) (fs.File, error) {
	path, _, err := f.find(name)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

func (f folder) Stat(name string) (fs.FileInfo, error) {
	_, info, err := f.find(name)
	return info, err
}

// noteNamedFiles counts every file that a config names as an input, whether or not this command opens it.
func noteNamedFiles(cfg *config.Config) {
	for _, setting := range cfg.Given() {
		if key, _ := config.Lookup(setting.Key); key.Type == config.FileType {
			_, _ = fs.Stat(cfg.FileOf(setting.Key)) // a folder notes what it finds
		}
	}
}

// readFile returns the text of a file named on the command line, where "-" is stdin.
func (t *terminal) readFile(name string) (string, error) {
	if name != "-" {
		return input.Read(t.folder("."), name)
	}
	if redirected, ok := t.streams.In.(*os.File); ok {
		if info, err := redirected.Stat(); err == nil {
			t.files.NoteInput(info)
		}
	}
	data, err := io.ReadAll(io.LimitReader(t.streams.In, int64(input.MaxSize)+1))
	if err != nil {
		return "", err
	}
	return input.Decode(inputName(name), data)
}

// inputName returns what messages call a file named on the command line.
func inputName(name string) string {
	if name == "-" {
		return "stdin"
	}
	return filepath.ToSlash(name)
}

// takeForce gives the flag --force to a command that writes files.
func (t *terminal) takeForce(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&t.files.Force, "force", false, output.ForceHelp)
}

// writeFile writes a file that has been claimed, or stdout.
func (t *terminal) writeFile(name string, write func(io.Writer) error) error {
	if name == output.Stdout {
		return write(t.out)
	}
	return t.files.Write(name, write)
}
