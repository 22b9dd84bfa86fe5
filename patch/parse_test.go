package patch_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
	"git-codex-patch/patch/internal/unwrap"
)

// The patch that most cases wrap or bend: its hunk, the hunk in an envelope, and how describe puts it.
const (
	body = "*** Update File: f\n@@\n a\n-b\n+c\n"
	bare = "*** Begin Patch\n" + body + "*** End Patch\n"
	read = "update f [ a|-b|+c]"
)

// describe puts a patch on one line, with "; " between its hunks.
func describe(p *patch.Patch) string {
	var hunks []string
	for _, hunk := range p.Hunks {
		hunks = append(hunks, describeHunk(hunk))
	}
	return strings.Join(hunks, "; ")
}

func describeHunk(hunk patch.Hunk) string {
	text := fmt.Sprint(hunk.Op, " ", hunk.Path)
	if hunk.Dir != "" {
		text += " in " + hunk.Dir
	}
	if hunk.MoveTo != "" {
		text += " to " + hunk.MoveTo
	}
	if hunk.Op == patch.Add {
		text += fmt.Sprintf(" %q", hunk.Content)
	}
	for _, chunk := range hunk.Chunks {
		text += " [" + describeChunk(chunk) + "]"
	}
	return text
}

// describeChunk writes # before a line number, @ before an anchor and $ for End of File, with | between lines.
func describeChunk(chunk patch.Chunk) string {
	var lines []string
	if chunk.Range != nil {
		lines = append(lines, fmt.Sprint("#", chunk.Range.Start))
	}
	for _, anchor := range chunk.Anchors {
		lines = append(lines, "@"+anchor.Text)
	}
	for _, line := range chunk.Lines {
		lines = append(lines, string(line.Kind)+line.Text)
	}
	if chunk.EndOfFile {
		lines = append(lines, "$")
	}
	return strings.Join(lines, "|")
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestGrammar(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"bare":                {bare, read},
		"CRLF":                {strings.ReplaceAll(bare, "\n", "\r\n"), read},
		"no final newline":    {strings.TrimSpace(bare), read},
		"padded markers":      {"\n *** Begin Patch \n  " + body + " *** End Patch \n\n", read},
		"environment":         {gittest.Envelope("*** Environment ID: x\n", body), read},
		"first chunk bare":    {gittest.Envelope("*** Update File: f\n a\n-b\n+c\n"), read},
		"empty line":          {gittest.Envelope("*** Update File: f\n@@\n\n-b\n"), "update f [ |-b]"},
		"stacked anchors":     {gittest.Envelope("*** Update File: f\n@@ x\n@@  y\n-b\n"), "update f [@x|@ y|-b]"},
		"end of file":         {gittest.Envelope("*** Update File: f\n+b\n*** End of File\n\n@@\n-c\n"), "update f [+b|$] [-c]"},
		"plain rename":        {gittest.Envelope(gittest.Update("f", "g", "")), "update f to g"},
		"add and delete":      {gittest.Envelope(gittest.Add("a b", "x\n\n"), gittest.Add("e", ""), gittest.Delete("d")), `add a b "x\n\n"; add e ""; delete d`},
		"markers as content":  {gittest.Envelope("*** Update File: f\n *** End Patch\n *** Delete File: g\n+@@\n"), "update f [ *** End Patch| *** Delete File: g|+@@]"},
		"dashes, not headers": {gittest.Envelope("*** Update File: f\n--- a\n+++ b\n c\n"), "update f [--- a|+++ b| c]"},
	} {
		t.Run(name, func(t *testing.T) {
			strict, err := patch.ParseStrict([]byte(c.text))
			gittest.Must(t, err)
			gittest.Equal(t, "the strict reading", describe(strict), c.want)
			gittest.Equal(t, "the lenient reading", describe(gittest.Parse(t, c.text)), c.want)
		})
	}
}

func TestWrappersAndSlips(t *testing.T) {
	const inSub = "update f in sub [ a|-b|+c]"
	heredoc := "apply_patch <<'EOF'\n" + bare + "EOF\n"
	operation := func(verb, diff string) string {
		const format = `{"type": "apply_patch_call", "operation": {"type": "%s_file", "path": "f", "diff": %q}}`
		return fmt.Sprintf(format, verb, diff)
	}
	operations := []string{operation("create", "+x"), operation("update", " a\n-b\n+c"), operation("delete", "")}
	for name, c := range map[string]struct{ text, want string }{
		"BOM":                    {"\uFEFF" + bare, read},
		"UTF-16LE":               {utf16(unicode.LittleEndian, bare), read},
		"UTF-16BE":               {utf16(unicode.BigEndian, bare), read},
		"CR only":                {strings.ReplaceAll(bare, "\n", "\r"), read},
		"fence and prose":        {"[note] Fix:\n```json\n{\"a\": 1}\n```\n```diff\n" + bare + "```\n- then test\n", read},
		"indented":               {"1. Run\n\t" + strings.ReplaceAll(bare, "\n", "\n\t"), read},
		"indented but first":     {strings.ReplaceAll(bare, "\n", "\n  "), read},
		"heredoc":                {heredoc, read},
		"open heredoc":           {"<<X\n" + bare, read},
		"cd":                     {"cd sub && " + heredoc, inSub},
		"quoted cds":             {`cd "a b" && cd 'c' ; cd d\ e && ` + heredoc, "update f in a b/c/d e [ a|-b|+c]"},
		"cd on its own line":     {"cd sub\n" + heredoc, inSub},
		"cd in other advice":     {"```\ncd sub\n```\n" + heredoc, read},
		"a shift in prose":       {"cd sub\nUse a << b.\nSo:\n" + bare, read},
		"escaped":                {`*** Begin Patch\n*** Add File: f\n+\"a\\n\"\tb\n*** End Patch`, `add f "\"a\\n\"\tb\n"`},
		"escaped as JSON does":   {`*** Begin Patch\n*** Add File: f\n+a \u003c b\n*** End Patch`, `add f "a < b\n"`},
		"two envelopes":          {bare + "and\n" + bare, read + "; " + read},
		"JSON input":             {`{"input": ` + quoted(bare) + `}`, read},
		"JSON argv":              {`{"command": ["apply_patch", ` + quoted(bare) + `], "workdir": "sub"}`, inSub},
		"JSON shell":             {`{"command": ["bash", "-lc", ` + quoted("cd b && "+heredoc) + `], "workdir": "a"}`, "update f in a/b [ a|-b|+c]"},
		"JSON cmd":               {`{"cmd": ` + quoted(heredoc) + `}`, read},
		"JSON in a fence":        {"Here:\n```json\n{\"input\": " + quoted(bare) + "}\n```\n", read},
		"custom_tool_call":       {`{"type": "custom_tool_call", "name": "apply_patch", "input": ` + quoted(bare) + `}`, read},
		"function_call":          {`{"type": "function_call", "arguments": ` + quoted(`{"workdir": "sub", "cmd": `+quoted(heredoc)+`}`) + `}`, inSub},
		"operations":             {"[" + strings.Join(operations, ",") + "]", `add f "x"; ` + read + "; delete f"},
		"a prompt before a cd":   {"$ cd sub\n$ " + heredoc, inSub},
		"a subshell's cd":        {"(cd other && make)\n(cd sub && " + heredoc + ")", inSub},
		"pushd and popd":         {"pushd other\npopd\npushd sub\n" + heredoc, inSub},
		"git -C":                 {"git -C sub codex-patch apply <<'EOF'\n" + bare + "EOF\n", inSub},
		"a quoted argument":      {`cd sub && apply_patch "` + bare + `"`, inSub},
		"a heredoc that expands": {"apply_patch <<EOF\n" + gittest.Envelope(gittest.Add("f", "\\$a\n")) + "EOF\n", `add f "$a\n"`},
		"PowerShell":             {"Set-Location .\\sub\n@'\n" + bare + "'@ | apply_patch\n", "update f in ./sub [ a|-b|+c]"},
		"JavaScript string":      {"text(await tools.apply_patch(" + quoted(bare) + "));", read},
		"JavaScript template":    {"const patch = `" + bare + "`;\nawait tools.apply_patch(patch);", read},
		"a bullet":               {"- " + bare, read},
		"a quotation":            {"> " + strings.ReplaceAll(bare, "\n", "\n> "), read},
		"JSON patch":             {`{"patch": ` + quoted(bare) + `}`, read},
		"JSON patchText":         {`{"patchText": ` + quoted(bare) + `}`, read},
		"chat completions":       {`{"type": "function", "function": {"arguments": ` + quoted(`{"input": `+quoted(bare)+`}`) + `}}`, read},
		"a moving operation":     {`{"operation": {"type": "update_file", "path": "f", "moveTo": "g", "diff": "-b"}}`, "update f to g [-b]"},
		"a closed operation":     {operation("update", " a\n-b\n+c\n*** End Patch\n"), read},
		"git's header":           {gittest.Envelope("*** Update File: f\ndiff --git a/f b/f\nindex 1..2 100644\n--- a/f\n+++ b/f\n@@\n a\n-b\n+c\n"), read},
		"closing stars":          {"*** Begin Patch ***\n*** Update File: f ***\n*** Move to: g ***\n+x\n*** End of File ***\n*** End Patch ***", "update f to g [+x|$]"},
		"empty blocks":           {gittest.Envelope("*** Update File: f\n@@\n@@ x\n@@\n-b\n@@\n"), "update f [@x|-b]"},
		"file names":             {gittest.Envelope("*** Update File: f\n--- a/f\n+++ b/f\n@@\n a\n-b\n+c\n"), read},
		"blanks in an add":       {gittest.Envelope("*** Add File: f\n+a\n\n+b\n\n\n", gittest.Delete("g"), "\n"), `add f "a\n\nb\n"; delete g`},
		"no newline in add":      {gittest.Envelope(gittest.Add("f", "a")), `add f "a"`},
		"no newline in chunk":    {gittest.Envelope("*** Update File: f\n-a\n\\ No newline at end of file\n+b\n"), "update f [-a|+b|$]"},
	} {
		t.Run(name, func(t *testing.T) {
			gittest.Equal(t, "the reading", describe(gittest.Parse(t, c.text)), c.want)
			strict, err := patch.ParseStrict([]byte(c.text))
			if err == nil && describe(strict) == c.want {
				t.Error("strict parsing accepted it")
			}
		})
	}
}

func TestChunkHeaderSlips(t *testing.T) {
	for header, want := range map[string]string{
		"@@ x @@":              "@x|",
		"@@ ... @@":            "",
		"@@ @@":                "",
		"@@ -6,2 +6,3 @@":      "#6|",
		"@@ -6 +6 @@ def f():": "#6|@def f():|",
		"@@ -x":                "@-x|",
	} {
		text := gittest.Envelope(gittest.Update("f", "", header+"\n-b\n"))
		gittest.Equal(t, header, describe(gittest.Parse(t, text)), "update f ["+want+"-b]")
	}
}

func TestRefusals(t *testing.T) {
	heredoc := "apply_patch <<EOF\n" + bare + "EOF\n"
	for name, c := range map[string]struct {
		text string
		code patch.Code
		line int
		says string
	}{
		"empty":                    {" \n", patch.CodeNotAPatch, 1, "empty"},
		"unified diff":             {"--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n", patch.CodeNotAPatch, 1, "unified diff"},
		"UTF-16 without BOM":       {utf16(unicode.LittleEndian, bare)[2:], patch.CodeNotAPatch, 1, "UTF-16"},
		"cut off":                  {"*** Begin Patch\n" + body, patch.CodeTruncated, 6, "End Patch"},
		"cut off, then another":    {"*** Begin Patch\n" + body + bare, patch.CodeTruncated, 6, "End Patch"},
		"cut after context end":    {"*** Begin Patch\n" + body + " *** End Patch\n more\n", patch.CodeTruncated, 8, "End Patch"},
		"no hunks":                 {"x\n" + gittest.Envelope(), patch.CodeSyntax, 2, "no hunks"},
		"hunk before":              {gittest.Delete("g") + bare, patch.CodeSyntax, 1, "outside"},
		"hunk after":               {bare + gittest.Delete("g"), patch.CodeSyntax, 8, "outside"},
		"chunk after":              {bare + "@@\n-x\n", patch.CodeSyntax, 8, "outside"},
		"no prefix":                {gittest.Envelope(body, "d\n"), patch.CodeSyntax, 7, "no prefix"},
		"unknown marker":           {gittest.Envelope(body, "*** Move to: g\n"), patch.CodeSyntax, 7, "marker"},
		"unknown header":           {gittest.Envelope("*** Copy File: f\n"), patch.CodeSyntax, 2, "hunk header"},
		"no path":                  {gittest.Envelope("*** Delete File: \n"), patch.CodeSyntax, 2, "names no file"},
		"body after delete":        {gittest.Envelope(gittest.Delete("f"), "-a\n"), patch.CodeSyntax, 3, "no body"},
		"indented header":          {gittest.Envelope(gittest.Add("f", "a\n"), " "+gittest.Delete("g")), patch.CodeSyntax, 4, "indent"},
		"blank before add":         {gittest.Envelope("*** Add File: f\n\n+a\n"), patch.CodeSyntax, 3, "blank"},
		"empty update":             {gittest.Envelope("*** Update File: f\n@@\n"), patch.CodeSyntax, 2, "neither"},
		"after end of file":        {gittest.Envelope(body, "*** End of File\n+x\n"), patch.CodeSyntax, 8, "follows"},
		"cd to a variable":         {"cd $DIR && " + heredoc, patch.CodeSyntax, 1, "which folder"},
		"cd may still hold":        {"cd a && " + heredoc + heredoc, patch.CodeAmbiguous, 10, "own cd"},
		"a shell variable":         {`apply_patch "` + gittest.Envelope(gittest.Add("f", "$a\n")) + `"`, patch.CodeAmbiguous, 1, "variable"},
		"a JavaScript variable":    {"tools.apply_patch(`" + gittest.Envelope(gittest.Add("f", "${a}\n")) + "`)", patch.CodeAmbiguous, 1, "variable"},
		"a bare quote":             {`apply_patch "` + gittest.Envelope(gittest.Add("f", "\"a\"\n")) + `"`, patch.CodeAmbiguous, 1, "not escaped"},
		"a string that is changed": {"tools.apply_patch(" + quoted(bare) + `.replace("a", "b"))`, patch.CodeAmbiguous, 1, "changes the string"},
		"a call in progress":       {`{"status": "in_progress", "operation": {"type": "delete_file", "path": "f"}}`, patch.CodeTruncated, 1, "in_progress"},
		"git's change of mode":     {gittest.Envelope("*** Update File: f\nold mode 100644\nnew mode 100755\n@@\n-b\n"), patch.CodeSyntax, 3, "old mode"},
		"broken JSON":              {`{"input": "*** Begin`, patch.CodeSyntax, 1, "JSON"},
		"another command":          {`{"command": ["echo", ` + quoted(bare) + `]}`, patch.CodeNotAPatch, 1, "echo"},
		"an item is no patch":      {`[{"input": ` + quoted(bare) + `}, {"type": "message"}]`, patch.CodeNotAPatch, 1, "item 2"},
		"an item is broken":        {`[{"cmd": ` + quoted(heredoc) + `}, ` + quoted("```json\n{\"input\": \"*** Begin Patch\n```\n") + `]`, patch.CodeSyntax, 1, "item 2"},
		"header inside a diff":     {`{"operation": {"type": "update_file", "path": "f", "diff": "-a\n*** Delete File: g"}}`, patch.CodeSyntax, 2, "header"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := patch.Parse([]byte(c.text))
			got := firstError(t, err)
			if got.Code != c.code || got.PatchLine != c.line || !strings.Contains(got.Message+got.Hint, c.says) {
				t.Errorf("got %+v, want %s on line %d saying %q", *got, c.code, c.line, c.says)
			}
		})
	}
}

func TestAUnifiedDiffCanBeToldFromOtherRefusals(t *testing.T) {
	const diff = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n"
	for text, want := range map[string]bool{
		diff:                              true,
		`{"input": ` + quoted(diff) + `}`: true,
		"some prose\n":                    false,
	} {
		_, err := patch.Parse([]byte(text))
		gittest.Equal(t, "whether it is a unified diff: "+text, errors.Is(err, unwrap.ErrUnifiedDiff), want)
	}
}

func TestASyntaxErrorSaysWhereItIs(t *testing.T) {
	broken := gittest.Envelope(body, "@@\n-d\ne\n")
	for name, c := range map[string]struct{ text, want string }{
		"hunks count across envelopes": {bare + broken, "f: hunk 2, chunk 2, patch line 16: 'e' has no prefix"},
		"and afresh in each JSON item": {
			"[" + quoted(bare) + "," + quoted(broken) + "]",
			"f: hunk 1, chunk 2, patch line 9: item 2: 'e' has no prefix",
		},
	} {
		_, err := patch.Parse([]byte(c.text))
		gittest.Equal(t, name, firstError(t, err).Error(), c.want)
	}
}
