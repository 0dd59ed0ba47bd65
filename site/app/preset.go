package app

import (
	"maps"
	"strings"
	"sync"

	"github.com/toruscope/toruscope/assets/presets"
	"github.com/toruscope/toruscope/engine/share"
	"github.com/toruscope/toruscope/site/job"
	"github.com/toruscope/toruscope/site/widget"
)

var allPresets = sync.OnceValue(presets.All)

// Presets returns the presets, read once. Do not change the slice.
func Presets() []presets.Preset { return allPresets() }

// Preset returns the preset that the text began as, told by its title, or the zero one.
func (a *App) Preset() presets.Preset {
	title, _, _ := strings.Cut(strings.TrimPrefix(a.Source().Text, "# "), "\n")
	for _, p := range Presets() {
		if p.Title == title {
			return p
		}
	}
	return presets.Preset{}
}

// OpenPreset starts afresh from a preset.
func (a *App) OpenPreset(name string) {
	state, err := share.Preset(name)
	if err != nil {
		a.post(&Notice{Tone: Trouble, Text: widget.Sentence(err.Error())})
		return
	}
	view := map[string]string{}
	maps.Copy(view, state.View)
	maps.Copy(view, a.inherited(EmbedKey, ThemeKey))
	a.beginAfresh(newExperiment(job.Source{Text: state.Text, Files: state.Files}, view))
}
