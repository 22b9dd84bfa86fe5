package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// BenchmarkPlan times the library, on ordinary input and on input that would make a naive search quadratic.
func BenchmarkPlan(b *testing.B) {
	numbered := func(format string, count, step int) string {
		var text strings.Builder
		for i := 0; i < count; i += step {
			text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
		}
		return text.String()
	}
	million, many := strings.Repeat("x\n", 1e6), numbered("func f#() {\n\treturn\n}\n", 1e5, 1)
	for _, c := range []struct {
		name, file, chunks string
		code               patch.Code
	}{
		{"small", numbered("line #\n", 300, 1), numbered("@@\n-line #\n+new\n", 300, 100), ""},
		{"2000 chunks", many, numbered("@@\n func f#() {\n-\treturn\n+\tpanic(1)\n", 1e5, 50), ""},
		{"2000 partial anchors", many, numbered("@@ func f#(\n-\treturn\n+\tpanic(1)\n", 1e5, 50), ""},
		{"2000 stale chunks", many, numbered("@@\n-func g#() {\n", 1e5, 50), patch.CodeNotFound},
		{"nearly matches everywhere", million, strings.Repeat(" x\n", 19999) + "-y\n", patch.CodeNotFound},
		{"nearly matches everywhere, odd line present", "y\n" + million, strings.Repeat(" x\n", 19999) + "-y\n", patch.CodeNotFound},
		{"matches everywhere", million, strings.Repeat(" x\n", 19999) + "-x\n", patch.CodeAmbiguous},
	} {
		b.Run(c.name, func(b *testing.B) {
			fsys, text := newFS(b, files{"f": c.file}), gittest.Envelope(gittest.Update("f", "", c.chunks))
			b.ReportAllocs()
			for b.Loop() {
				gittest.Equal(b, "the code", firstError(b, patch.NewPlan(fsys, gittest.Parse(b, text), patch.Options{}).Err()).Code, c.code)
			}
		})
	}
}
