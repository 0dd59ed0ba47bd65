package ui

import (
	"cmp"
	"html"
	"strings"

	"github.com/toruscope/toruscope/engine/share"
	"github.com/toruscope/toruscope/site/widget"
)

// The snippet needs no script or style to work. With them, the frame fits its content, and gives way to the still in print.
const (
	frameHTML = `<div class="toruscope">
<iframe src="EMBED" title="TITLE" width="100%" height="620" loading="lazy" style="border:1px solid #8884;border-radius:8px"></iframe>
`
	stillHTML = `<a href="LINK" hidden><img alt="TITLE" style="max-width:100%" src="STILL"></a>
<style>@media print,(scripting:none){.toruscope>iframe{display:none}.toruscope>a[hidden]{display:block!important}}</style>
`
	heightHTML = `<script>addEventListener("message",e=>document.querySelectorAll(".toruscope>iframe").forEach(f=>{if(f.contentWindow===e.source&&e.data.type==="toruscope:height")f.height=e.data.height}))</script>
</div>`
)

// snippet returns the HTML that embeds an experiment. The still, a data: URL, may be empty.
func snippet(embed, link, still, title string) string {
	text := frameHTML + heightHTML
	if still != "" {
		text = frameHTML + stillHTML + heightHTML
	}
	escape := html.EscapeString
	return strings.NewReplacer("EMBED", escape(embed), "LINK", escape(link), "STILL", escape(still), "TITLE", escape(title)).Replace(text)
}

// linkBase returns what links start with: the public address if one was typed, else this page's. It warns if others cannot reach that.
func linkBase(typed, here string) (base, warning string) {
	here, _, _ = strings.Cut(here, "?")
	base, err := share.Base(typed)
	switch base = cmp.Or(base, here); {
	case err != nil:
		warning = widget.Sentence(err.Error()) + " The link does not use it yet."
	case share.IsRelative(base):
		warning = "This address is relative, so the link and the embed work only in documents from which " + base + " leads to Toruscope."
	case share.IsLocal(base):
		warning = "This link points at your own computer, so it will not open for anyone else. Give a public address below. " +
			"Or send it as it is: anyone can paste it into Share in their own copy, or pass it to toruscope run."
	}
	return base, warning
}
