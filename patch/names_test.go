package patch_test

import (
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

func TestADecoratedNameIsNotCreated(t *testing.T) {
	for name, isRefused := range map[string]bool{
		"**x.py**": true, "<x.py>": true, "- x.py": true, "x.py (new file)": true, "x.py # new": true,
		"[x.py](x.py)": true, "file://x.py": true, "$HOME/x": true, "${dir}/x": true, "%TEMP%/x": true, "b/x.py": true,

		"./b/x.py": false, "b": false, "copy (2)": false, "report (final).txt": false, "$user/x": false,
		"[id].tsx": false, "(group)/x": false, "__init__.py": false, "$KEPT/x": false, "**kept**": false,
	} {
		for kind, hunk := range map[string]string{"add": gittest.Add(name, "x\n"), "move": gittest.Update("f", name, "")} {
			t.Run(kind+" "+name, func(t *testing.T) {
				fsys := newFS(t, files{"f": "", "$KEPT/y": "", "**kept**": ""})
				_, err := patch.Apply(t.Context(), fsys, gittest.Parse(t, gittest.Envelope(hunk)), patch.Options{Force: true})
				if (err != nil) != isRefused {
					t.Errorf("got %v; to be refused: %v", err, isRefused)
				}
			})
		}
	}
}
