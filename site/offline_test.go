//go:build !js

package site_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/toruscope/toruscope/site/bundle"
	"github.com/toruscope/toruscope/site/job"
)

func writeSite(t testing.TB, dir, publicBase string) {
	t.Helper()
	site := must(t, func() (bundle.Site, error) { return bundle.NewSite(must(t, compiled), publicBase) })
	if err := site.Write(dir); err != nil {
		t.Fatal(err)
	}
}

// staticHost serves a folder as the plainest of hosts would, with no headers of ours.
func staticHost(t testing.TB, dir string) *httptest.Server {
	s := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(s.Close)
	return s
}

func TestSiteWorksOfflineUnderASubPathAndIsReplacedWhole(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "docs", "v1")
	writeSite(t, dir, "https://old.example/")
	host := staticHost(t, root)
	p := newTab(t, newProfile(t))
	p.Visit(host.URL + "/docs/v1/")
	p.Wait(`navigator.serviceWorker.controller`)
	old := p.Eval(`caches.keys().then(String)`).Str()
	installable, err := proto.PageGetInstallabilityErrors{}.Call(p.Rod)
	p.check(err)
	for _, obstacle := range installable.InstallabilityErrors {
		if obstacle.ErrorID != "in-incognito" { // as every test is
			t.Errorf("the site cannot be installed: %s", obstacle.ErrorID)
		}
	}

	writeSite(t, dir, "https://new.example/")
	later := time.Now().Add(time.Minute) // the host tells versions apart by their time, in seconds
	for _, name := range []string{bundle.Index, "service-worker.js"} {
		p.check(os.Chtimes(filepath.Join(dir, name), later, later))
	}
	p.Reload()
	p.Eval(`navigator.serviceWorker.ready.then(r => r.update()).then(() => {})`)
	p.Eval(`void setInterval(async () => window.kept = await caches.keys(), 50)`)
	p.Wait(`window.kept?.length == 1 && kept[0] != ` + quote(old))

	host.Close()
	p.Visit(host.URL + "/docs/v1/index.html#topology.geometry=3x3")
	if s := p.Result(); s.Ranks != 9 {
		t.Errorf("offline, the result has %d ranks", s.Ranks)
	}
	p.Press("Share")
	contains(t, "the link", p.Text("#share-link"), "https://new.example/#")

	p.check(p.Rod.Navigate(host.URL + "/docs/v1/tutorial.html"))
	p.embed("Ping-pong on a small torus").WaitText("#view", "switch.logp.out_in_latency")
}

func TestSingleFileRunsFromTheDisk(t *testing.T) {
	built, alone := t.TempDir(), filepath.Join(t.TempDir(), bundle.SingleFile)
	writeSite(t, built, "")
	p := newTab(t, newProfile(t))
	p.check(os.Rename(filepath.Join(built, bundle.SingleFile), alone))
	p.Visit("file://" + filepath.ToSlash(alone))
	p.Fill("#pick-shape", "3x3")
	p.Reload()
	if s := p.Result(); s.Ranks != 9 {
		t.Errorf("the result has %d ranks", s.Ranks)
	}
	p.Press("Share")
	contains(t, "the warning", p.Text("#share-warning"), "your own computer")
}

// Firefox has no driver here, so a page beside the site tests it, and reports back.
const firefoxPage = `<!doctype html><iframe src="./#topology.geometry=3x3" width="1200" height="800"></iframe><script>
addEventListener("message", async ({data, source}) => {
	if (data.type != "toruscope:result") return;
	const run = await source.toruscope.run("switch.name = logp");
	fetch("report", {method: "POST", body: JSON.stringify(run) + source.document.body.innerText});
});
</script>`

const firefoxStaysLocal = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);`

func TestFirefoxRunsThePage(t *testing.T) {
	firefox, err := findProgram("firefox-esr", "firefox")
	if err != nil {
		missing(t, "Firefox")
	}
	t.Parallel()
	dir, reports := t.TempDir(), make(chan string, 1)
	writeSite(t, dir, "")
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(dir)))
	mux.HandleFunc("/smoke", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, firefoxPage) })
	mux.HandleFunc("/report", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		reports <- string(body)
	})
	host := httptest.NewServer(mux)
	defer host.Close()

	profile := must(t, func() (string, error) { return os.MkdirTemp("", "toruscope-firefox-") }) //nolint:usetesting // t.TempDir fails if Firefox's children still write
	defer os.RemoveAll(profile)
	if err := (bundle.Site{"user.js": []byte(firefoxStaysLocal)}).Write(profile); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), firefox, "--headless", "--no-remote", "--profile", profile, host.URL+"/smoke")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	select {
	case report := <-reports:
		want := nativeSummary(t, job.Source{Text: "switch.name = logp"}).(map[string]any)
		contains(t, "the report", report, `"seconds":`+asJSON(t, want["seconds"]), "3x3 torus")
	case <-time.After(2 * patience):
		t.Fatal("Firefox never reported")
	}
}
