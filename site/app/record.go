package app

import (
	"cmp"
	"encoding/json"
	"sync"

	"github.com/toruscope/toruscope/engine/share"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/support/version"
	"github.com/toruscope/toruscope/site/browser"
	"github.com/toruscope/toruscope/site/job"
)

const (
	// filesSuffix makes the key of a record's files from its own. They are stored apart, compressed as in a link.
	filesSuffix = ".files"
	// maxPacked is the size of the most files that are worth compressing. More would stall the page, and would hardly fit.
	maxPacked = 16 << 20
	// smallFiles is the size of the files that are kept when not all fit.
	smallFiles = 512 << 10
)

// record is an experiment in the browser's storage, as JSON. What any release has stored must open for good.
type record struct {
	Version   string // 0.1.0 wrote none
	Text      string
	View      map[string]string `json:",omitempty"`
	Pinned    *string           `json:",omitempty"` // its text
	Name      string            `json:",omitempty"`
	Cancelled bool              `json:",omitempty"`

	Files map[string]string `json:",omitempty"` // only 0.1.0 kept them here
}

func (e *experiment) record() record {
	r := record{Version: version.Number, Text: e.history.now.Text, View: e.view, Name: e.name, Cancelled: e.cancelled}
	if e.pinned != nil {
		r.Pinned = &e.pinned.Text
	}
	return r
}

// experiment returns what a record holds, given what is stored under the key of its files.
func (r record) experiment(files string) *experiment {
	state := share.State{Files: r.Files}
	if r.Version == "" {
		decode(files, &state.Files) // 0.1.0 kept a tab's files as JSON
	} else {
		state, _ = share.Decode(files) // without them, the page asks for each that the config names
	}
	state.Text, state.Engine = r.Text, cmp.Or(r.Version, share.FirstRelease)
	e := newExperiment(job.Source{Text: state.Upgraded().Text, Files: state.Files}, r.View)
	e.name, e.cancelled = r.Name, r.Cancelled
	if r.Pinned != nil {
		e.pinned = &job.Source{Text: *r.Pinned, Files: cmp.Or(state.Pinned, &share.Pinned{}).Files}
	}
	return e
}

// packedFiles are the files of an experiment and of its pinned run, ready to store. Packing is slow, and files seldom change.
type packedFiles struct {
	own, pinned job.Source // whose files they are
	all, small  func() (string, error)
	warned      bool
}

// storeFiles stores the files that go with the record under a key. If they do not all fit it keeps the smallest, and reports false.
func (e *experiment) storeFiles(storage browser.Storage, key string) bool {
	key += filesSuffix
	own, pinned, p := e.history.now, *cmp.Or(e.pinned, &job.Source{}), &e.packed
	if len(own.Files)+len(pinned.Files) == 0 {
		return storage.Set(key, "")
	}
	if !own.SameFiles(p.own) || !pinned.SameFiles(p.pinned) {
		*p = packedFiles{own: own, pinned: pinned, all: packer(own, pinned, maxPacked), small: packer(own, pinned, smallFiles)}
	}
	store := func(pack func() (string, error)) bool {
		packed, err := pack()
		return err == nil && storage.Set(key, packed)
	}
	if max(own.Size(), pinned.Size()) <= maxPacked && store(p.all) {
		return true
	}
	if !store(p.small) {
		storage.Set(key, "") // older versions of the files must not open with this text
	}
	return false
}

func packer(own, pinned job.Source, room int) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		return share.Encode(share.State{Files: smallest(own.Files, room), Pinned: &share.Pinned{Files: smallest(pinned.Files, room)}})
	})
}

// smallest returns as many files as fit in so many bytes.
func smallest(files map[string]string, room int) map[string]string {
	kept := map[string]string{}
	for _, name := range stable.SortedFunc(stable.Keys(files), func(a, b string) int { return len(files[a]) - len(files[b]) }) {
		if room -= len(files[name]); room >= 0 {
			kept[name] = files[name]
		}
	}
	return kept
}

func decode(text string, v any) bool { return json.Unmarshal([]byte(text), v) == nil }

func encode(v any) string {
	text, _ := json.Marshal(v) // strings, numbers and maps of them always encode
	return string(text)
}
