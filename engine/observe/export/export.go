// Package export runs an experiment and writes what happened in formats that other tools read.
package export

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/formats/paje"
	"github.com/toruscope/toruscope/engine/formats/perfetto"
	"github.com/toruscope/toruscope/engine/result"
)

// Format is a kind of file.
type Format uint8

// The formats.
const (
	Paje Format = iota
	Perfetto
	LinksCSV
	RanksCSV
)

var formats = [...]struct{ title, fileName, mime string }{
	Paje:     {"Paje trace", "trace.paje", "text/plain"},
	Perfetto: {"Perfetto trace", "trace.json", "application/json"},
	LinksCSV: {"Links as CSV", "links.csv", "text/csv"},
	RanksCSV: {"Ranks as CSV", "ranks.csv", "text/csv"},
}

func (f Format) String() string { return formats[f].title }

// FileName returns a name for a file of this format.
func (f Format) FileName() string { return formats[f].fileName }

// MIME returns the format's media type.
func (f Format) MIME() string { return formats[f].mime }

// File is one thing to write.
type File struct {
	Format Format
	Out    io.Writer
}

// Run runs x once and writes all the files. Traces are streamed while it runs, so they may be of any size.
// If a write fails, the run stops.
func Run(ctx context.Context, x *engine.Experiment, options engine.Options, files ...File) (*result.Result, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	options.Observers = slices.Clip(options.Observers) // they are the caller's
	var finish []func(*result.Result) error
	for _, file := range files {
		out := stopper{file.Out, stop}
		switch file.Format {
		case Paje:
			w := paje.NewWriter(out, len(x.Workload.NodeOf))
			options.Observers = append(options.Observers, w)
			finish = append(finish, closing(w))
		case Perfetto:
			w := perfetto.NewWriter(out, x.Fabric.Machine, x.Workload.NodeOf)
			options.Observers = append(options.Observers, w)
			finish = append(finish, closing(w))
		case LinksCSV:
			finish = append(finish, func(r *result.Result) error { return WriteLinks(out, r.Load()) })
		case RanksCSV:
			tally := newTally(len(x.Workload.NodeOf))
			options.Observers = append(options.Observers, tally)
			finish = append(finish, func(r *result.Result) error { return tally.write(out, r) })
		}
	}
	r, err := x.Run(ctx, options)
	if errors.Is(err, context.Canceled) {
		err = context.Cause(ctx)
	}
	for i := 0; err == nil && i < len(finish); i++ {
		err = finish[i](r)
	}
	return r, err
}

func closing(c io.Closer) func(*result.Result) error {
	return func(*result.Result) error { return c.Close() }
}

// stopper is a writer that stops the run at its first error, since observers cannot.
type stopper struct {
	io.Writer
	stop context.CancelCauseFunc
}

func (s stopper) Write(b []byte) (int, error) {
	n, err := s.Writer.Write(b)
	if err != nil {
		s.stop(err)
	}
	return n, err
}
