//go:build !js

package site_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/site/bundle"
	"github.com/toruscope/toruscope/site/server"
)

func TestFirstVisitDownloadsAtMostThreeMegabytes(t *testing.T) {
	const ceiling = 3_000_000
	p := openIn(t, newProfile(t), "")
	size := p.Eval(`["navigation", "resource"].flatMap(type => performance.getEntriesByType(type)).reduce((sum, e) => sum + e.encodedBodySize, 0)`).Int()
	if t.Logf("%d bytes", size); size > ceiling || size < len(must(t, compiled).Brotli) {
		t.Errorf("the first visit took %d bytes, and may take %d; look for a new import", size, ceiling)
	}
}

// stalling sends the first half of a body, and the rest once resume is closed.
type stalling struct {
	http.ResponseWriter
	left   int // bytes until it stalls
	resume chan struct{}
}

func (s *stalling) Write(data []byte) (int, error) {
	if s.left -= len(data); s.left < 0 {
		<-s.resume
	}
	return s.ResponseWriter.Write(data)
}

func TestDownloadShowsItsProgress(t *testing.T) {
	program, resume := must(t, compiled), make(chan struct{})
	site := must(t, func() (http.Handler, error) { return server.Handler(program, "") })
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, bundle.Module) {
			w = &stalling{w, len(program.Brotli) / 2, resume}
		}
		site.ServeHTTP(w, r)
	}))
	t.Cleanup(host.Close)
	p := newTab(t, newProfile(t))
	func() {
		defer close(resume)
		p.check(p.Rod.Navigate(host.URL))
		p.Wait(`(bar => bar.checkVisibility() && bar.value > 0.2 && bar.value < 0.8)(document.querySelector(".starting progress"))`)
		p.Shot("starting")
	}()
	if p.Settle(); p.Has(".starting") {
		t.Error("the bar outlived the start")
	}
}
