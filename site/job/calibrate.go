package job

import (
	"context"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/study/calibrate"
	"github.com/toruscope/toruscope/engine/support/input"
)

// Calibration is an experiment and the measurements to hold it to.
type Calibration struct {
	Source Source
	Study  calibrate.Study
}

// Calibrate compares an experiment with measurements, after fitting any keys that the study names.
var Calibrate = Define("calibrate", func(ctx context.Context, in Calibration, progress func(float64)) (*calibrate.Report, error) {
	return calibrate.Run(ctx, config.Source{Name: MainFile, Text: in.Source.Text, FS: input.Files(in.Source.Files)}, in.Study, progress)
})
