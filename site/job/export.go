package job

import (
	"bytes"
	"context"
	"fmt"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/observe/export"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/units"
)

// ExportInput asks for a run as a file.
type ExportInput struct {
	Source   Source
	Format   export.Format
	Messages int64        // of the run
	Load     *result.Load // for a table of links: the load on show, which may be that of one frame
}

// maxDownload is the limit on a file made in the page, which holds a few copies of it on the way to the disk.
const maxDownload = 256 * units.MiB

var errTooLarge = fmt.Errorf("the file would pass the page's limit of %v; "+
	"the command line writes any size, with toruscope run --trace, --links or --ranks", maxDownload)

// leastPerMessage lets a trace that cannot fit be refused at once.
var leastPerMessage = map[export.Format]units.Bytes{export.Paje: 60, export.Perfetto: 400}

// Export writes a trace or a table of a run.
var Export = Define("export", func(ctx context.Context, in ExportInput, progress func(float64)) ([]byte, error) {
	if leastPerMessage[in.Format]*units.Bytes(in.Messages) > maxDownload {
		return nil, errTooLarge
	}
	var file download
	if in.Load != nil {
		err := export.WriteLinks(&file, *in.Load)
		return file.content.Bytes(), err
	}
	x, err := prepare(in.Source)
	if err != nil {
		return nil, err
	}
	_, err = export.Run(ctx, x, engine.Options{Progress: progress}, export.File{Format: in.Format, Out: &file})
	return file.content.Bytes(), err
})

type download struct{ content bytes.Buffer }

func (d *download) Write(b []byte) (int, error) {
	if units.Bytes(d.content.Len()+len(b)) > maxDownload {
		return 0, errTooLarge
	}
	return d.content.Write(b)
}
