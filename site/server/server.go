// Package server serves the site from memory, and nothing else.
package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"mime"
	"net"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/toruscope/toruscope/site/bundle"
)

// DefaultAddress is on loopback, so that nobody else can reach the page.
const DefaultAddress = "127.0.0.1:8080"

// Handler returns a handler of the site around p.
func Handler(p *bundle.Program, publicBase string) (http.Handler, error) {
	site, err := bundle.NewSite(p, publicBase)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	for name, data := range site {
		f := file{name, data, fmt.Sprintf(`W/"%.8x"`, sha256.Sum256(data)), sync.OnceValue(func() []byte { return bundle.Gzip(data) }), nil}
		switch name {
		case bundle.Module:
			f.gzipped, f.brotli = func() []byte { return p.Module }, p.Brotli
		case bundle.Index:
			mux.Handle("GET /{$}", f)
		}
		mux.Handle("GET /"+name, f)
	}
	return mux, nil
}

type file struct {
	name    string
	data    []byte
	tag     string
	gzipped func() []byte
	brotli  []byte // only of the module, beside which the other files are small
}

func (f file) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Type", cmp.Or(mime.TypeByExtension(path.Ext(f.name)), "application/manifest+json"))
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-cache")
	h.Set("ETag", f.tag)
	h.Set("Vary", "Accept-Encoding")
	data := f.data
	switch accepted := r.Header.Get("Accept-Encoding"); {
	case f.brotli != nil && strings.Contains(accepted, "br"):
		h.Set("Content-Encoding", "br")
		data = f.brotli
	case strings.Contains(accepted, "gzip"):
		h.Set("Content-Encoding", "gzip")
		data = f.gzipped()
	}
	http.ServeContent(w, r, f.name, time.Time{}, bytes.NewReader(data))
}

// Listen opens address. With no host, as in ":9000" or "9000", it is on loopback.
func Listen(address string) (net.Listener, error) {
	if strings.LastIndex(address, ":") <= 0 {
		address = "127.0.0.1:" + strings.TrimPrefix(address, ":")
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --addr", err)
	}
	return listener, nil
}

// Serve answers requests until ctx ends.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
