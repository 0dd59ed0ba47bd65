package app

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/site/job"
)

const (
	draftsKey     = "toruscope.drafts"
	maxDrafts     = 30
	maxDraftFiles = 128 << 10
)

// Draft is an edited experiment in the browser's storage.
type Draft struct {
	Key   string // in the storage
	Title string
	Saved int64 // in Unix milliseconds
}

// Drafts returns the drafts of all tabs, the latest first.
func (a *App) Drafts() []Draft {
	var drafts []Draft
	if !decode(a.Host.Local.Get(draftsKey), &drafts) {
		return nil
	}
	return drafts
}

// Restore opens a draft.
func (a *App) Restore(d Draft) {
	if a.restore(d) {
		a.keepSoon()
	} else {
		a.Notify("That work is no longer in the browser's storage.")
	}
}

func (a *App) restore(d Draft) bool {
	a.keepDraft()
	var source job.Source
	if !decode(a.Host.Local.Get(d.Key), &source) {
		return false
	}
	// A draft may be an edited link, so a long run of it asks first too.
	a.begin(source, a.view, true)
	a.keeper.draft = d
	return true
}

// ForgetDrafts empties the storage of drafts.
func (a *App) ForgetDrafts() {
	for _, d := range a.Drafts() {
		a.Host.Local.Set(d.Key, "")
	}
	a.Host.Local.Set(draftsKey, "")
}

// keepDraft stores the experiment if it was edited.
func (a *App) keepDraft() {
	k, store := &a.keeper, a.Host.Local
	if !k.edited {
		return
	}
	k.edited = false
	drafts := a.Drafts()
	// If another tab has saved this draft since, its version stays and ours becomes a new one.
	if i := slices.Index(drafts, k.draft); i >= 0 {
		drafts = slices.Delete(drafts, i, i+1)
	} else {
		k.draft.Key = a.newDraftKey()
	}
	k.draft.Title, k.draft.Saved = a.Title(), max(time.Now().UnixMilli(), k.draft.Saved+1)
	if !store.Set(k.draft.Key, encode(withSmallFiles(a.Source()))) {
		k.draft = Draft{}
		return
	}
	drafts = slices.Insert(drafts, 0, k.draft)
	for ; len(drafts) > maxDrafts; drafts = drafts[:len(drafts)-1] {
		store.Set(drafts[len(drafts)-1].Key, "")
	}
	store.Set(draftsKey, encode(drafts))
}

// withSmallFiles leaves out the files that do not fit in a draft's share of the storage. The page will ask for them.
func withSmallFiles(source job.Source) job.Source {
	kept, room := job.Source{Text: source.Text, Files: map[string]string{}}, maxDraftFiles
	for _, name := range stable.Keys(source.Files) {
		if text := source.Files[name]; len(text) <= room {
			kept.Files[name], room = text, room-len(text)
		}
	}
	return kept
}

func (a *App) newDraftKey() string {
	for n := time.Now().UnixMilli(); ; n++ {
		if key := "toruscope.draft." + strconv.FormatInt(n, 36); a.Host.Local.Get(key) == "" {
			return key
		}
	}
}

// Title describes the experiment in a few words.
func (a *App) Title() string {
	w, t := Workload(a.Config), a.Config.Topology
	work := strings.TrimSuffix(w.Size.String()+" "+w.Collective+" by "+w.Algorithm, " by ")
	return cmp.Or(w.File, w.Sequence, work) + " on " + cmp.Or(a.Config.Text("topology.file"), t.Name+" "+config.FormatInts(t.Geometry))
}
