package app

import (
	"github.com/toruscope/toruscope/assets/presets"
	"github.com/toruscope/toruscope/engine/share"
	"github.com/toruscope/toruscope/site/job"
	"github.com/toruscope/toruscope/site/widget"
)

// Start opens the first of these that there is: this tab's experiment before a reload,
// the link in the address, the latest entry of Recent, the default preset.
func (a *App) Start() {
	a.theme = a.Host.Local.Get(themeStorageKey)
	_, fragment := a.Host.Window.Address()
	if a.resume(fragment) {
		return
	}
	defer a.keepTimer.stop() // the address stays as the user gave it, until something changes
	if fragment != "" && a.followLink(fragment) {
		return
	}
	complaints := a.Notices
	if entries := a.Recent(); len(entries) == 0 || !a.restore(entries[0].Key) {
		a.OpenPreset(presets.Default)
	}
	a.post(complaints...)
}

// FollowAddress opens the link that the user has put into the address bar.
func (a *App) FollowAddress() {
	if _, fragment := a.Host.Window.Address(); fragment != "" {
		a.followLink(fragment)
	}
}

// followLink opens the link in the address, and reports whether that has given an experiment. In a frame, a damaged link gives
// one that only ever fails: the document around it would take any other result for that of its link.
func (a *App) followLink(fragment string) bool {
	state, err := share.Decode(fragment)
	switch {
	case err == nil:
		a.openState(state)
	case a.Host.Window.Framed():
		e := newExperiment(job.Source{}, map[string]string{EmbedKey: TimePart})
		e.damage = err
		a.begin(e, askIfLong)
	default:
		a.refuseLink(err)
		return false
	}
	return true
}

// OpenPasted opens a link, whatever address it starts with. The page does not become an embed by it, or cease to be one.
func (a *App) OpenPasted(link string) {
	state, err := share.Decode(link)
	if err != nil {
		a.refuseLink(err)
		return
	}
	parts := a.View(EmbedKey)
	a.openState(state)
	a.SetView(EmbedKey, parts)
}

func (a *App) refuseLink(err error) {
	a.post(&Notice{Tone: Trouble, Text: widget.Sentence(err.Error()) + " What is shown is not from that link."})
}

func (a *App) openState(state share.State) {
	before, e := a.current, newExperiment(job.Source{Text: state.Text, Files: state.Files}, state.View)
	e.pinned = (*job.Source)(state.Pinned)
	a.begin(e, askIfLong)
	if note := state.VersionNote(); note != "" {
		a.Warn(widget.Sentence(note))
	}
	if before.entry.Key != "" {
		a.post(&Notice{Text: "A link has been opened. Your own work is kept under Recent.", Action: "Go back to it", Do: func() { a.Restore(before.entry) }})
	}
}

// Shared returns what a link carries: the text and the pinned run, each with only the files that it reads, and a view.
// An embed that cannot show the pinned run goes without it.
func (a *App) Shared(view map[string]string) share.State {
	state := share.State{Text: a.Source().Text, View: view}
	state.Files, _ = share.Files(a.Written) // one that is missing here is missing there too
	if pinned := a.current.pinned; pinned != nil && showsPart(view, CompareTab) {
		state.Pinned = &share.Pinned{Text: pinned.Text}
		state.Pinned.Files, _ = share.Files(pinned.Salvage())
	}
	return state
}

// Fragment returns the part of a link after the "#", for the experiment with a view.
func (a *App) Fragment(view map[string]string) (string, error) { return share.Encode(a.Shared(view)) }
