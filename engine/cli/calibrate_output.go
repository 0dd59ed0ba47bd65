package cli

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/toruscope/toruscope/engine/cli/output"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/study/calibrate"
	"github.com/toruscope/toruscope/engine/support/seal"
)

// inPlace reports whether -o names the config that is being calibrated.
func (c *calibration) inPlace() bool {
	read, errRead := os.Stat(c.experiment.plainConfig)
	written, errWritten := os.Stat(c.output)
	return errRead == nil && errWritten == nil && os.SameFile(read, written)
}

func (c *calibration) claim(t *terminal) error {
	if c.output == "" {
		return nil
	}
	return t.files.Claim(c.output, output.Kind{
		Name:    "a config as calibrate wrote it",
		Wrote:   func(text string) bool { return seal.Holds(text, calibratedByFirstRelease) },
		InPlace: c.inPlace(),
	})
}

var (
	firstStamp  = regexp.MustCompile(`(?m)^calibration = .*, median error [\d.]+%"?$`)
	defaultsKey = regexp.MustCompile(`(?m)^defaults *=`)
)

// calibratedByFirstRelease knows such a config by its stamp, and by the lack of the key that every later fit writes.
func calibratedByFirstRelease(text string) bool {
	return firstStamp.MatchString(text) && !defaultsKey.MatchString(text)
}

// write saves the calibrated config, with any preset and overrides written out so that it stands alone.
func (c *calibration) write(t *terminal, src config.Source, report *calibrate.Report) error {
	if c.output == "" {
		return nil
	}
	state := seal.Check(src.Text)
	src.Text = seal.Remove(src.Text)
	text, files, err := config.Flatten(src)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, err := os.Stat(filepath.Join(filepath.Dir(c.output), name)); err != nil && !filepath.IsAbs(name) {
			t.warnf("the calibrated config names %s, which is not beside it", name)
		}
	}
	text = report.Apply(text, src.FS)
	if !c.inPlace() || state == seal.Intact { // a config that someone wrote stays theirs
		text = seal.Add(text)
	}
	return t.writeFile(c.output, output.Text(text))
}
