package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// numbered repeats format for every step-th number below count, with that number in place of #.
func numbered(format string, count, step int) string {
	var text strings.Builder
	for i := 0; i < count; i += step {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return text.String()
}

// BenchmarkPlan times the library, on ordinary input and on input that would make a naive search quadratic.
func BenchmarkPlan(b *testing.B) {
	sameLines := strings.Repeat("x\n", 1e6)
	functions := numbered("func f#() {\n\treturn\n}\n", 1e5, 1)
	longContext := strings.Repeat(" x\n", 19999)
	for _, c := range []struct {
		name, file, chunks string
		code               patch.Code
	}{
		{"small", numbered("line #\n", 300, 1), numbered("@@\n-line #\n+new\n", 300, 100), ""},
		{"2000 chunks", functions, numbered("@@\n func f#() {\n-\treturn\n+\tpanic(1)\n", 1e5, 50), ""},
		{"2000 partial anchors", functions, numbered("@@ func f#(\n-\treturn\n+\tpanic(1)\n", 1e5, 50), ""},
		{"2000 stale chunks", functions, numbered("@@\n-func g#() {\n", 1e5, 50), patch.CodeNotFound},
		{"nearly matches everywhere", sameLines, longContext + "-y\n", patch.CodeNotFound},
		{"nearly matches everywhere, odd line present", "y\n" + sameLines, longContext + "-y\n", patch.CodeNotFound},
		{"matches everywhere", sameLines, longContext + "-x\n", patch.CodeAmbiguous},
	} {
		b.Run(c.name, func(b *testing.B) {
			fsys := newFS(b, files{"f": c.file})
			text := gittest.Envelope(gittest.Update("f", "", c.chunks))
			b.ReportAllocs()
			for b.Loop() {
				plan := patch.NewPlan(fsys, gittest.Parse(b, text), patch.Options{})
				gittest.Equal(b, "the code", firstError(b, plan.Err()).Code, c.code)
			}
		})
	}
}
