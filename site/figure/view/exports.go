package view

import (
	"github.com/toruscope/toruscope/engine/observe/export"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/job"
)

// Exports is a row of buttons that download the run on show in some formats.
type Exports struct {
	App     *app.App
	Formats []export.Format

	file job.Slot[[]byte]
}

func (c *Exports) start(format export.Format) {
	c.file.Done = func() {
		if c.file.Err == nil {
			c.App.Download(format.FileName(), format.MIME(), c.file.Value)
		}
		c.file.Value = nil
	}
	job.Export.Into(&c.file, c.App.Jobs, job.ExportInput{Source: c.App.Run.Source, Format: format, Messages: c.App.Run.Result.Summary.Messages})
}
