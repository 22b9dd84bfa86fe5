package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
	"git-codex-patch/patch/internal/pathlimit"
)

func TestAPatchPastALimitIsRefusedBriefly(t *testing.T) {
	halfTheLines := gittest.Envelope(gittest.Update("f", "", strings.Repeat("\n", patch.MaxChunkLines/2)+"+x\n"))
	deepest := strings.Repeat("d/", pathlimit.MaxDepth-1) + "f"
	for name, c := range map[string]struct {
		text  string
		limit int
	}{
		"a long path":            {gittest.Envelope(add(strings.Repeat("n", pathlimit.MaxLength+1), "")), pathlimit.MaxLength},
		"a deep path":            {gittest.Envelope(move("f", "d/"+deepest)), pathlimit.MaxDepth},
		"a deep path in JSON":    {`{"operation": {"type": "delete_file", "path": "d/` + deepest + `"}}`, pathlimit.MaxDepth},
		"many folders":           {gittest.Envelope(strings.Repeat(remove(deepest), patch.MaxFolders/100)), patch.MaxFolders},
		"many hunks":             {gittest.Envelope(strings.Repeat(remove("f"), patch.MaxHunks+1)), patch.MaxHunks},
		"lines in two envelopes": {halfTheLines + halfTheLines, patch.MaxChunkLines},
		"lines that end in CR":   {gittest.Envelope(replace("f", strings.Repeat("\r", patch.MaxChunkLines)+"x", "y")), patch.MaxChunkLines},
	} {
		_, err := patch.Parse([]byte(c.text))
		gittest.Equal(t, "the code for "+name, firstError(t, err).Code, patch.CodeTooLarge)
		gittest.Equal(t, err.Error(), strings.Contains(err.Error(), fmt.Sprint(c.limit, " ")) && len(err.Error()) < 200, true)
	}
	_, err := patch.Apply(t.Context(), newFS(t, nil), gittest.Parse(t, gittest.Envelope(add(deepest, ""))), patch.Options{})
	gittest.Must(t, err)
}

func TestLimitsThatOnlyTheFilesShow(t *testing.T) {
	half := strings.Repeat("d/", pathlimit.MaxDepth/2)
	fsys := newFS(t, files{"link": linkTo + half, "long": strings.Repeat("\n", patch.MaxFileLines+1)})
	for _, hunk := range []string{add("link/"+half+"f", ""), replace("long", "", "x")} {
		plan := patch.NewPlan(fsys, gittest.Parse(t, gittest.Envelope(hunk)), patch.Options{})
		gittest.Equal(t, "the code", firstError(t, plan.Err()).Code, patch.CodeTooLarge)
	}
}
