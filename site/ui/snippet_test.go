package ui

import (
	"strings"
	"testing"
)

func TestLinkBase(t *testing.T) {
	for _, c := range []struct{ typed, here, base, warning string }{
		{"", "https://example.org/t/?x=1", "https://example.org/t/", ""},
		{"", "http://localhost:8080/", "http://localhost:8080/", "your own computer"},
		{"", "http://[::1]:8080/", "http://[::1]:8080/", "your own computer"},
		{"", "file:///home/me/toruscope.html", "file:///home/me/toruscope.html", "your own computer"},
		{" example.org/t/#old ", "http://127.0.0.1/", "https://example.org/t/", ""},
		{"javascript:alert(1)", "https://example.org/", "https://example.org/", "not a web address"},
		{"../toruscope/", "http://127.0.0.1/", "../toruscope/", "is relative"},
	} {
		base, warning := linkBase(c.typed, c.here)
		if base != c.base || !strings.Contains(warning, c.warning) || (warning == "") != (c.warning == "") {
			t.Errorf("%+v gives %q, %q", c, base, warning)
		}
	}
}

func TestSnippetEscapesWhatTheUserWrote(t *testing.T) {
	if html := snippet(`https://x/"><b>`, "https://x/", "data:image/png;base64,AA", `<b>.goal`); strings.Contains(html, "<b>") {
		t.Error(html)
	}
}
