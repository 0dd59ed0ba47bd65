//go:build !js

package site_test

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/share"
)

func linkTo(t testing.TB, state share.State) string {
	t.Helper()
	return "#" + must(t, func() (string, error) { return share.Encode(state) })
}

func TestShareLinkCarriesConfigFilesAndView(t *testing.T) {
	p := openConfig(t, "include hosts.ini\nworkload.size = 3KiB # odd\n")
	p.Drop("hosts.ini", "topology.geometry = [3,2]\n")
	p.Drop("private.txt", "node17.example is not named by the config")
	p.Tab("why")
	want := p.Result()
	p.Press("Share")
	contains(t, "the warning", p.Text("#share-warning"), "your own computer")
	if files := p.Text("#share-files"); !strings.Contains(files, "hosts.ini") || strings.Contains(files, "private.txt") {
		t.Errorf("the dialog lists: %s", files)
	}
	p.Shot("share")
	p.Axe()
	local := p.Text("#share-link")
	p.Fill("#share-base", "https://example.org/toruscope/")
	public := p.Text("#share-link")
	if !strings.HasPrefix(public, "https://example.org/toruscope/#v1=") || p.Has("#share-warning") {
		t.Errorf("the public link is %s", public)
	}

	visitor := newTab(t, newProfile(t))
	visitor.Visit(local)
	if visitor.Config() != p.Config() || visitor.Result().Seconds != want.Seconds || !visitor.Has("#causes") {
		t.Errorf("the link opens as %q", visitor.Config())
	}
	visitor.Choose("#pick-preset", "bcast-tree")
	visitor.Press("Share")
	visitor.Fill("#share-paste", public)
	visitor.Press("Open link")
	if visitor.Result().Seconds != want.Seconds {
		t.Errorf("the pasted link opens as %q", visitor.Config())
	}
	visitor.SetConfig("https://example.org/#preset=bcast-tree&view.embed=map")
	contains(t, "the editor, after a link is pasted into it", visitor.Config(), "collective = bcast")
}

func TestWorkSurvivesReloadsAndLinks(t *testing.T) {
	const work = "# my work\ntopology.geometry = [5,2]\n"
	p := openConfig(t, work)
	p.Reload()
	if p.Config() != work {
		t.Fatalf("after a reload: %q", p.Config())
	}

	p.Eval(`location.hash = "preset=torus-allreduce&workload.radix=8"`)
	p.Wait(`toruscope.result.radix == 8`)
	p.Press("Go back to it")
	if p.Config() != work {
		t.Fatalf("after going back: %q", p.Config())
	}

	other := openIn(t, p.Rod.Browser(), "#preset=bcast-tree")
	other.Fill("#pick-size", "1KiB")
	other.Press("Recent")
	other.Shot("recent")
	other.Axe()
	other.Click(".recent li:last-child .open")
	if other.Config() != work {
		t.Errorf("Recent opens %q", other.Config())
	}
}

// The link is packed here, since share.Encode puts in its own version.
func TestLinkFromAnotherVersionOpensAndSaysSo(t *testing.T) {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.DefaultCompression)
	_, _ = io.WriteString(w, "\x050.0.9"+"\x17topology.geometry = 3x3"+"\x00\x00")
	_ = w.Close()
	data := base64.RawURLEncoding.EncodeToString(packed.Bytes())
	p := open(t, fmt.Sprintf("#v1=%s.%08x", data, crc32.ChecksumIEEE([]byte(data))))
	contains(t, "the notice", p.Text(".notices"), "made with Toruscope 0.0.9")
	contains(t, "the readout", p.Text(".readout"), "9 ranks")
}

func TestDamagedLinkSaysSo(t *testing.T) {
	link := linkTo(t, share.State{Text: "topology.geometry = [3,3]"})
	p := open(t, link[:len(link)-12])
	contains(t, "the notice", p.Text(".notices"), "cut off or damaged")
}

func TestTextOfALinkStaysText(t *testing.T) {
	const markup = `<img src=x id=injected onerror=alert(1)>`
	p := open(t, linkTo(t, share.State{
		Text:  "# " + markup + "\ninclude \"" + markup + ".ini\"\nworkload.algorithm = " + markup + "\n",
		Files: map[string]string{markup + ".ini": "# " + markup},
		View:  map[string]string{"tab": markup, "theme": markup},
	}))
	p.Press("Share")
	contains(t, "the editor", p.Text(".editor .copy"), markup)
	if p.Has("#injected") {
		t.Error("the markup became an element")
	}
	policy := p.Eval(`document.querySelector("meta[http-equiv=Content-Security-Policy]").content`).Str()
	if !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "'unsafe-") {
		t.Errorf("the policy is %s", policy)
	}
}

func TestLongLinkAsksFirst(t *testing.T) {
	p := open(t, linkTo(t, share.State{Text: slowConfig, View: map[string]string{"tab": "fabric"}}))
	if p.Has("#view canvas") {
		t.Error("the tab has started on the link's machine")
	}
	contains(t, "the question", p.Text("#run-state"), "would take about", "flow model")
	if p.Eval(`"result" in toruscope`).Bool() {
		t.Error("there is a result before any run")
	}
	p.Shot("asking")
	p.Press("Run it")
	p.Wait(`document.querySelector(".readout progress")?.value > 0`)
}
