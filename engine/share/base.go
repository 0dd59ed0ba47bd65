package share

import (
	"path"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// Base returns what links to the page start with, given its address as a person would type it. A host name gets
// its scheme, as in example.org/toruscope/. A path such as ../toruscope/ stays relative, for the documents of one site.
func Base(typed string) (string, error) {
	address, _, _ := strings.Cut(strings.TrimSpace(typed), "#")
	first, _, _ := strings.Cut(strings.ToLower(address), "/")
	host, port, hasColon := strings.Cut(first, ":")
	hasPort := port != "" && strings.Trim(port, "0123456789") == ""
	switch scheme, rest, hasScheme := strings.Cut(strings.ToLower(address), "://"); {
	case hasScheme && rest != "" && (scheme == "https" || scheme == "http" || scheme == "file"):
		return address, nil
	case hasColon && !hasPort, address != "" && !strings.ContainsAny(address, "./:") && !isLocalHost(host):
		return "", diag.Newf("%q is not a web address", typed).Advise("write it as https://example.org/toruscope/, or as a path such as ../toruscope/")
	case isLocalHost(host):
		return "http://" + address, nil
	case hasPort || strings.Contains(strings.Trim(host, "."), ".") && path.Ext(host) != ".html":
		return "https://" + address, nil
	}
	return address, nil
}

// IsRelative reports whether a Base leads to the page only from the right document.
func IsRelative(base string) bool { return !strings.Contains(base, "://") }

// IsLocal reports whether a Base leads to the reader's own computer.
func IsLocal(base string) bool {
	scheme, rest, _ := strings.Cut(strings.ToLower(base), "://")
	authority, _, _ := strings.Cut(rest, "/")
	host, _, _ := strings.Cut(authority, ":")
	return scheme == "file" || isLocalHost(host) || strings.HasPrefix(authority, "[::1]") || strings.HasPrefix(authority, "[::]")
}

func isLocalHost(host string) bool {
	return host == "localhost" || host == "0.0.0.0" || strings.HasSuffix(host, ".localhost") || strings.HasPrefix(host, "127.")
}
