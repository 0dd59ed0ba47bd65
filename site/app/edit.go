package app

import (
	"time"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/site/job"
)

// Source returns the text and files as they are now. Do not change its map.
func (a *App) Source() job.Source { return a.history.now }

// Replace changes the text and the files, as one step of undo.
func (a *App) Replace(next job.Source) { a.change(next, time.Time{}) }

// SetText replaces the config's text.
func (a *App) SetText(text string) { a.SetFile(job.MainFile, text) }

// SetFile adds or replaces a file.
func (a *App) SetFile(name, text string) { a.Replace(a.Source().With(name, text)) }

// Type is SetFile for a keystroke.
func (a *App) Type(name, text string) { a.change(a.Source().With(name, text), time.Now()) }

// Set takes keys and values in turn, and edits their lines. An empty value removes the line.
func (a *App) Set(keysAndValues ...string) {
	source := a.Source()
	for i := 0; i+1 < len(keysAndValues); i += 2 {
		source = withKey(source, keysAndValues[i], keysAndValues[i+1])
	}
	a.Replace(source)
}

// withKey returns source with the line of a key edited, or removed if the value is empty.
func withKey(source job.Source, key, value string) job.Source {
	if files := input.Files(source.Files); value == "" {
		source.Text = config.Unset(source.Text, files, key)
	} else {
		source.Text = config.Set(source.Text, files, key, value)
	}
	return source
}

// CanUndo reports whether Undo would do anything.
func (a *App) CanUndo() bool { return len(a.history.past) > 0 }

// CanRedo reports whether Redo would do anything.
func (a *App) CanRedo() bool { return len(a.history.future) > 0 }

// Undo takes back the last change.
func (a *App) Undo() {
	if h := &a.history; h.step(&h.past, &h.future) {
		a.edited(false)
	}
}

// Redo takes back the last Undo.
func (a *App) Redo() {
	if h := &a.history; h.step(&h.future, &h.past) {
		a.edited(false)
	}
}

func (a *App) change(next job.Source, typed time.Time) {
	if !next.Equal(a.Source()) {
		a.history.push(next, typed)
		a.edited(!typed.IsZero())
	}
}

func (a *App) edited(typing bool) {
	a.keeper.edited = true
	a.keepSoon()
	a.load(typing)
}

// load reads the current text, and runs it if it can.
func (a *App) load(typing bool) {
	cfg, found := a.Source().Read()
	a.found = found
	if cfg == nil {
		a.runner.reset()
		a.ended(nil, diag.FirstError(found))
		return
	}
	a.Config = cfg
	a.follow(typing)
}

// LoadError returns the first error in the current text. If it is nil, Config is that text's.
func (a *App) LoadError() error { return diag.FirstError(a.found) }

// Diagnostics returns what is wrong with the current text, as found by loading it and by running it. Errors come first.
func (a *App) Diagnostics() []*diag.Diagnostic {
	switch {
	case a.runner.slot.Err != nil:
		failure := diag.From(a.runner.slot.Err)
		return append([]*diag.Diagnostic{a.Config.Locate(failure)}, a.found...)
	case a.Run != nil && !a.Stale():
		return a.Run.Result.Diagnostics
	}
	var errors, warnings []*diag.Diagnostic
	for _, d := range a.found {
		if d.Severity == diag.Error {
			errors = append(errors, d)
		} else {
			warnings = append(warnings, d)
		}
	}
	return append(errors, warnings...)
}

// Seek asks the editor to put its caret at a place.
func (a *App) Seek(at diag.Position) { a.sought = &at }

// Sought returns the place given to Seek, once.
func (a *App) Sought() *diag.Position {
	at := a.sought
	a.sought = nil
	return at
}
