package app

import (
	"errors"
	"strings"
	"time"

	"github.com/toruscope/toruscope/assets/presets"
	"github.com/toruscope/toruscope/engine/share"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/workload"
	"github.com/toruscope/toruscope/site/job"
	"github.com/toruscope/toruscope/site/widget"
)

// Start opens the first of these that there is: this tab's state before a reload,
// the link in the address, the latest draft, the default preset.
func (a *App) Start() {
	a.theme = a.Host.Local.Get(themeStorageKey)
	_, fragment := a.Host.Window.Address()
	if a.resume(fragment) || fragment != "" && a.openLink(fragment) {
		return
	}
	if drafts := a.Drafts(); len(drafts) == 0 || !a.restore(drafts[0]) {
		a.openPreset(presets.Default)
	}
}

// FollowAddress opens the link that the user has put into the address bar.
func (a *App) FollowAddress() {
	if _, fragment := a.Host.Window.Address(); fragment != "" {
		a.OpenLink(fragment)
	}
}

// OpenLink opens a link, whatever address it starts with. Edited work stays among the drafts, and in the undo history.
func (a *App) OpenLink(link string) {
	a.Notices = nil // they were about the experiment before
	a.keepDraft()
	earlier := a.keeper.draft
	if !a.openLink(link) {
		return
	}
	a.keepSoon()
	if earlier.Key != "" {
		a.post(&Notice{Text: "A link has been opened. Your own work is kept under Recent.", Action: "Go back to it", Do: func() { a.Restore(earlier) }})
	}
}

// OpenPasted is OpenLink without becoming an embed, or ceasing to be one.
func (a *App) OpenPasted(link string) {
	parts := a.View(EmbedKey)
	a.OpenLink(link)
	a.SetView(EmbedKey, parts)
}

func (a *App) openLink(link string) bool {
	state, err := share.Decode(link)
	if strings.Contains(link, "://") && !strings.Contains(link, "#") {
		err = errBareLink
	}
	if err != nil {
		a.post(&Notice{Tone: Trouble, Text: widget.Sentence(err.Error()) + " What is shown is not from that link."})
		return false
	}
	if note := state.VersionNote(); note != "" {
		a.post(&Notice{Tone: Caution, Text: widget.Sentence(note)})
	}
	a.begin(job.Source{Text: state.Text, Files: state.Files}, state.View, true)
	return true
}

// begin starts on another experiment, which becomes a draft of its own if it is edited.
func (a *App) begin(source job.Source, view map[string]string, foreign bool) {
	a.keepDraft()
	a.keeper.draft = Draft{}
	source.Text = input.Clean(source.Text)
	if a.begun {
		a.history.push(source, time.Time{})
	}
	a.history.now, a.begun = source, true
	a.view, a.runner.foreign = view, foreign
	a.load(false)
	a.Refresh()
}

// Shared returns what a link carries: the text, and only those files that it needs.
func (a *App) Shared() job.Source {
	source := a.Source()
	if len(source.Files) > 0 && a.LoadError() == nil {
		if needed, err := workload.Files(a.Config); err == nil {
			source.Files = needed
		}
	}
	return source
}

// Fragment returns the part of a link after the "#", for the experiment with a view.
func (a *App) Fragment(view map[string]string) (string, error) {
	source := a.Shared()
	return share.Encode(share.State{Text: source.Text, Files: source.Files, View: view})
}

var errBareLink = errors.New(`the link is cut off: the experiment would follow a "#"`)
