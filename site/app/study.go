package app

import (
	"maps"
	"strings"

	"github.com/toruscope/toruscope/site/job"
)

// Study is the text that a sweep or a tuning was made of.
type Study struct {
	Source     job.Source
	experiment ExperimentID
	view       map[string]string
	opened     job.Source // the last of its runs that was opened
}

// NewStudy returns a study of the text as it is now.
func (a *App) NewStudy() Study {
	return Study{Source: a.Source(), experiment: a.Experiment(), view: a.Views(), opened: a.Source()}
}

// Open sets the keys of one of the study's runs, and shows the map. Edits made since the study stay.
// Each override is "key=value"; one with no value, or with empty quotes, removes the key.
func (s *Study) Open(a *App, overrides []string) {
	var edits []string
	for _, override := range overrides {
		key, value, _ := strings.Cut(override, "=")
		if strings.Trim(value, `"`) == "" {
			value = ""
		}
		edits = append(edits, key, value)
	}
	studied := s.Source.WithKeys(edits...)
	openApart := func() {
		a.beginAfresh(newExperiment(studied, maps.Clone(s.view)))
		a.ShowTab("map")
		s.experiment, s.opened = a.Experiment(), studied
	}
	switch {
	case !s.Stale(a):
		s.opened = studied
		a.Replace(studied)
	case s.experiment != a.Experiment():
		openApart()
	default:
		a.Set(edits...)
		a.post(&Notice{Text: "This run has your later edits too, so its time may differ from the one that you clicked.", Action: "Open it without them", Do: openApart})
	}
	a.ShowTab("map")
}

// Stale reports whether the config has changed since, other than by Open.
func (s *Study) Stale(a *App) bool { return !a.Source().Equal(s.Source) && !a.Source().Equal(s.opened) }
