package share

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/formats/measured"
	"github.com/toruscope/toruscope/engine/workload"
)

// Files returns the files that travel in a link: those that the config reads. No run reads the file of measurements,
// so that travels only if it is a table. Beside an error come the files that could be read.
func Files(cfg *config.Config) (map[string]string, error) {
	files, err := workload.Files(cfg)
	if _, name := cfg.FileOf("measurements"); !measured.Detect(files[name]) {
		delete(files, name)
	}
	return files, err
}
