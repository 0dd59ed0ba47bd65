package view

import (
	"github.com/toruscope/toruscope/engine/observe/export"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/figure"
	"github.com/toruscope/toruscope/site/figure/netmap"
	"github.com/toruscope/toruscope/site/job"
)

// Exports is a row of buttons that download the run on show in some formats.
type Exports struct {
	App     *app.App
	Formats []export.Format
	Of      figure.Figure // that they stand under

	run  Seen[*app.Run]
	file job.Slot[[]byte]
}

// Compute drops the error of an export once its run is no longer on show.
func (c *Exports) Compute() {
	if c.run.Changed(c.App.Run) {
		c.file.Err = nil
	}
}

func (c *Exports) start(format export.Format) {
	run := c.App.Run
	c.file.Done = func() {
		if c.file.Err == nil {
			c.App.Download(format.FileName(), format.MIME(), c.file.Value)
		}
		if c.file.Value = nil; c.file.Err != nil && run != c.App.Run {
			c.App.Notify("The export of the run before has failed: " + c.file.Err.Error() + ".")
			c.file.Err = nil
		}
	}
	in := job.ExportInput{Source: run.Source, Format: format, Messages: run.Result.Summary.Messages}
	if m, isMap := c.Of.(*netmap.Map); isMap && format == export.LinksCSV {
		in.Load = m.Load()
	}
	job.Export.Into(&c.file, c.App.Jobs, in)
}
