package share_test

import (
	"reflect"
	"testing"

	"github.com/toruscope/toruscope/engine/share"
)

func TestBase(t *testing.T) {
	const refused = "an error"
	for typed, want := range map[string]string{
		"":                           "",
		"https://example.org/t/#old": "https://example.org/t/",
		"example.org/t/":             "https://example.org/t/",
		"docs:8443/t/":               "https://docs:8443/t/",
		"localhost:8080":             "http://localhost:8080",
		"file:///t/toruscope.html":   "file:///t/toruscope.html",
		"../toruscope/":              "../toruscope/",
		"./":                         "./",
		"/tools/toruscope/":          "/tools/toruscope/",
		"toruscope/":                 "toruscope/",
		"toruscope.html":             "toruscope.html",
		"toruscope":                  refused,
		"https://":                   refused,
		"mailto:me@example.org":      refused,
	} {
		got, err := share.Base(typed)
		if err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}

func TestPinnedExperimentTravelsWithItsOwnFiles(t *testing.T) {
	want := &share.Pinned{Text: "", Files: map[string]string{"same": "=", "changed": "=", "own": ""}}
	files := map[string]string{"same": "=", "changed": "new", "other": "+"}
	fragment, _ := share.Encode(share.State{Files: files, Pinned: want})
	if got, err := share.Decode(fragment); err != nil || !reflect.DeepEqual(got.Pinned, want) || !reflect.DeepEqual(got.Files, files) {
		t.Errorf("got %+v and %+v, %v", got.Files, got.Pinned, err)
	}
}
