package patch

import (
	"strings"
	"sync"

	"git-codex-patch/patch/internal/lex"
)

// This file recognises what gets into a line when it is copied from a listing, a web page or a summary, and not from the file.

const (
	ellipsisHint = "'...' cannot stand for lines that are left out; end the chunk there, and start the next with @@"
	gutterHint   = "the lines start with the numbers of a listing, which are not in the file; leave those out"
	entitiesHint = "the chunk has HTML entities where the file has the characters; write those as they are, in the added lines too"
	garbledHint  = "the text is garbled, as when UTF-8 is read in another encoding; read the file again as UTF-8, " +
		"or use only lines of ASCII as context"
)

// isEllipsis recognises "...", and a comment such as "// ... existing code ...".
func isEllipsis(line string) bool {
	const commentMarks = " \t/#*<>!-;%{}()[]"
	text := strings.ReplaceAll(strings.Trim(line, commentMarks), "…", "...")
	isComment := len(text) < len(strings.TrimSpace(line))
	return text == "..." || strings.HasPrefix(text, "... ") || isComment && strings.HasSuffix(text, " ...")
}

// withoutGutter drops the number that cat -n, grep -n or an editor puts before a line, and the space around the rest.
func withoutGutter(line string) string {
	numbered := strings.TrimPrefix(strings.TrimSpace(line), "L")
	rest := strings.TrimLeft(numbered, "0123456789")
	if rest == numbered || strings.ContainsFunc(rest[:min(1, len(rest))], lex.IsLetterOrDigit) && rest[0] < 0x80 {
		return line
	}
	rest = strings.TrimSpace(rest)
	for _, separator := range [...]string{"|", ":", "→", "│"} {
		if text, found := strings.CutPrefix(rest, separator); found {
			return strings.TrimSpace(text)
		}
	}
	return rest
}

var entityDecoder = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"&lt;", "<", "&gt;", ">", "&amp;", "&", "&quot;", `"`, "&#34;", `"`, "&#39;", "'", "&#x27;", "'", "&apos;", "'", "&nbsp;", " ",
	)
})

func withoutEntities(line string) string {
	if !strings.Contains(line, "&") {
		return line
	}
	return entityDecoder().Replace(line)
}
