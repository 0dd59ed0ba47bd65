//go:build !js

package server

import (
	"bytes"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/site/bundle"
)

func TestServesTheSiteCompressedAndNothingElse(t *testing.T) {
	program := bundle.NewProgram([]byte("\x00asm"), nil)
	handler, err := Handler(program, "")
	if err != nil {
		t.Fatal(err)
	}
	get := func(path, encoding string) *httptest.ResponseRecorder {
		w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil)
		r.Header.Set("Accept-Encoding", encoding)
		handler.ServeHTTP(w, r)
		return w
	}
	for accepted, want := range map[string][]byte{"gzip, deflate, br": program.Brotli, "gzip": program.Module} {
		w := get("/toruscope.wasm?v=1", accepted)
		encoding := w.Header().Get("Content-Encoding")
		if encoding == "" || !strings.HasSuffix(accepted, encoding) || w.Header().Get("Content-Type") != "application/wasm" || !bytes.Equal(w.Body.Bytes(), want) {
			t.Errorf("for %s, the module comes with %v", accepted, w.Header())
		}
	}
	if body := get("/toruscope.wasm", "").Body.String(); body != "\x00asm" {
		t.Errorf("without gzip, the module is %q", body)
	}
	for path, want := range map[string]int{"/": 200, "/toruscope.html": 200, "/server.go": 404, "/go.mod": 404, "/assets/": 404} {
		if got := get(path, "").Code; got != want {
			t.Errorf("%s: status %d, want %d", path, got, want)
		}
	}
}

func TestAddressWithoutAHostIsOnLoopback(t *testing.T) {
	for _, address := range []string{":0", "0"} {
		listener, err := Listen(address)
		if err != nil {
			t.Fatal(err)
		}
		if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
			t.Errorf("%q listens on %v", address, listener.Addr())
		}
		_ = listener.Close()
	}
}
