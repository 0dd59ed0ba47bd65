package app

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/formats/goal"
	"github.com/toruscope/toruscope/engine/formats/titrace"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/site/browser"
	"github.com/toruscope/toruscope/site/job"
)

type textFile struct{ name, text string }

// Download saves a file to the user's disk.
func (a *App) Download(name, mime string, data []byte) {
	a.Host.Files.Download(path.Base(name), mime, data)
}

// PickFiles asks the user for files, and calls each with the text of each.
func (a *App) PickFiles(each func(name, text string)) {
	a.Host.Files.Pick(func(files []browser.File) {
		for _, f := range a.decode(files) {
			each(f.name, f.text)
		}
	})
}

// Supply asks for a file that the config names. If the user picks just one, it is taken whatever it is called.
func (a *App) Supply(name string) {
	a.Host.Files.Pick(func(files []browser.File) {
		chosen := a.decode(files)
		if len(chosen) == 1 {
			chosen[0].name = path.Base(name)
		}
		a.Replace(withFiles(a.Source(), chosen))
	})
}

// Open takes files that were dropped or chosen. They are, in this order: files that the config
// is asking for; a config with the files that it names; or files for a panel or for the workload.
func (a *App) Open(files []browser.File) {
	texts := a.importPlatforms(a.decode(files))
	if slices.ContainsFunc(texts, a.wanted) {
		a.Replace(withFiles(a.Source(), texts))
		return
	}
	if i := mainConfig(texts); i >= 0 {
		source := job.Source{Text: texts[i].text}
		a.begin(withFiles(source, slices.Delete(texts, i, i+1)), a.view, false)
		a.keeper.edited = true
		a.keepSoon()
		return
	}
	var rest []textFile
	for _, f := range texts {
		if !a.Claim(f.name, f.text) {
			rest = append(rest, f)
		}
	}
	if len(rest) > 0 {
		a.attach(rest)
	}
}

// decode returns the texts of files, and reports those that have none.
func (a *App) decode(files []browser.File) []textFile {
	var texts []textFile
	for _, f := range files {
		text, err := input.Decode(f.Name, f.Data)
		if err = cmp.Or(f.Err, err); err != nil {
			a.post(&Notice{Tone: Trouble, Text: err.Error()})
			continue
		}
		texts = append(texts, textFile{f.Name, text})
	}
	return texts
}

// wanted reports whether f is missing from the experiment, or is a new version of a part of it.
func (a *App) wanted(f textFile) bool {
	for _, d := range a.Diagnostics() {
		if d.MissingFile != "" && path.Base(d.MissingFile) == f.name {
			return true
		}
	}
	_, held := a.Source().Files[f.name]
	return held && isConfig(f)
}

func withFiles(source job.Source, files []textFile) job.Source {
	all := map[string]string{}
	maps.Copy(all, source.Files)
	for _, f := range files {
		all[f.name] = f.text
	}
	delete(all, job.MainFile)
	source.Files = all
	return source
}

// mainConfig returns the index of the first config that no other names, or -1 if there is no config.
func mainConfig(files []textFile) int {
	for i, f := range files {
		names := func(other textFile) bool {
			return other != f && isConfig(other) && strings.Contains(other.text, f.name)
		}
		if isConfig(f) && !slices.ContainsFunc(files, names) {
			return i
		}
	}
	return slices.IndexFunc(files, isConfig)
}

func isConfig(f textFile) bool {
	if strings.HasSuffix(strings.TrimSuffix(strings.ToLower(f.name), ".gz"), ".ini") {
		return true
	}
	if len(f.text) > maxAddressed {
		return false
	}
	cfg, found := config.Load(config.Source{Text: f.text})
	return len(found) == 0 && slices.ContainsFunc(cfg.Settings(), func(s config.Setting) bool { return s.Origin == config.FromText })
}

// attach adds files that no panel has claimed. A schedule or a trace becomes the workload.
func (a *App) attach(files []textFile) {
	source := withFiles(a.Source(), files)
	switch replay := replayable(files); {
	case replay != "":
		source = withKey(source, "workload.file", replay)
	case !strings.Contains(source.Text, files[0].name):
		a.post(&Notice{Text: files[0].name + " is not a config, a schedule, a trace, cabling or measurements. It is now among the files, for the config to name."})
	}
	a.Replace(source)
}

// replayable returns the name of the file to replay, or "". For a trace in a file per rank, that is the index.
func replayable(files []textFile) string {
	i := slices.IndexFunc(files, func(f textFile) bool { return goal.Detect(f.text) || titrace.Detect(f.text) })
	if i < 0 {
		return ""
	}
	for _, f := range files {
		if !titrace.Detect(f.text) && f != files[i] && strings.Contains(f.text, files[i].name) {
			return f.name
		}
	}
	return files[i].name
}
