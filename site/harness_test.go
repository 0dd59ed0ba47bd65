//go:build !js

package site_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"

	"github.com/toruscope/toruscope/site/bundle"
	"github.com/toruscope/toruscope/site/server"
)

// All tests share one build, one server and one Chromium, each started when first needed.
var (
	atExit []func()

	compiled = sync.OnceValues(func() (*bundle.Program, error) { return bundle.Compile(context.Background(), "..") })

	served = sync.OnceValues(func() (string, error) {
		program, err := compiled()
		if err != nil {
			return "", err
		}
		handler, err := server.Handler(program, "")
		s := httptest.NewServer(handler)
		atExit = append(atExit, s.Close)
		return s.URL + "/", err
	})

	launched = sync.OnceValues(launchChromium)
)

var errNoBrowser = errors.New("not on PATH")

func TestMain(m *testing.M) {
	m.Run()
	for _, f := range atExit {
		f()
	}
}

func must[T any](t testing.TB, get func() (T, error)) T {
	t.Helper()
	v, err := get()
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// missing skips a test that lacks a tool, except in CI, where every test must run.
func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI needs %s", what)
	}
	t.Skipf("needs %s", what)
}

func findProgram(names ...string) (string, error) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errNoBrowser
}

func launchChromium() (*rod.Browser, error) {
	path, err := findProgram(os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
	if err != nil {
		return nil, err
	}
	l := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("process-per-site"). // see warmProfile
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("no-proxy-server").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost").
		// Even a headless window starts a process for its address bar, which costs as much as starting our page.
		Append("disable-features", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup")
	address, err := l.Launch()
	if err != nil {
		return nil, err
	}
	atExit = append(atExit, l.Kill, l.Cleanup)
	b := rod.New().ControlURL(address).NoDefaultDevice()
	return b, b.Connect()
}
