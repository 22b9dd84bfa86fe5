package patch_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
	"git-codex-patch/patch/internal/pathlimit"
)

var deepestPath = strings.Repeat("d/", pathlimit.MaxDepth-1) + "f"

func TestAPatchPastALimitIsRefusedBriefly(t *testing.T) {
	const briefLength = 200
	halfTheLines := gittest.Envelope(gittest.Update("f", "", strings.Repeat("\n", patch.MaxChunkLines/2)+"+x\n"))
	for name, c := range map[string]struct {
		text  string
		limit int
	}{
		"a long path":            {gittest.Envelope(add(strings.Repeat("n", pathlimit.MaxLength+1), "")), pathlimit.MaxLength},
		"a deep path":            {gittest.Envelope(move("f", "d/"+deepestPath)), pathlimit.MaxDepth},
		"a deep path in JSON":    {`{"operation": {"type": "delete_file", "path": "d/` + deepestPath + `"}}`, pathlimit.MaxDepth},
		"many folders":           {gittest.Envelope(strings.Repeat(remove(deepestPath), patch.MaxFolders/100)), patch.MaxFolders},
		"many hunks":             {gittest.Envelope(strings.Repeat(remove("f"), patch.MaxHunks+1)), patch.MaxHunks},
		"lines in two envelopes": {halfTheLines + halfTheLines, patch.MaxChunkLines},
		"lines that end in CR":   {gittest.Envelope(replace("f", strings.Repeat("\r", patch.MaxChunkLines)+"x", "y")), patch.MaxChunkLines},
	} {
		_, err := patch.Parse([]byte(c.text))
		gittest.Equal(t, "the code for "+name, firstError(t, err).Code, patch.CodeTooLarge)
		message := err.Error()
		gittest.Equal(t, "whether it names the limit: "+message, strings.Contains(message, fmt.Sprint(c.limit, " ")), true)
		gittest.Equal(t, "whether it is brief: "+message, len(message) < briefLength, true)
	}
}

func TestTheDeepestPathAllowedCanBeAdded(t *testing.T) {
	parsed := gittest.Parse(t, gittest.Envelope(add(deepestPath, "")))
	_, err := patch.Apply(t.Context(), newFS(t, nil), parsed, patch.Options{})
	gittest.Must(t, err)
}

func TestLimitsThatOnlyTheFilesShow(t *testing.T) {
	// The link's target and the path below it are each within the limit.
	half := strings.Repeat("d/", pathlimit.MaxDepth/2)
	fsys := newFS(t, files{"link": linkTo + half, "long": strings.Repeat("\n", patch.MaxFileLines+1)})
	for _, hunk := range []string{add("link/"+half+"f", ""), replace("long", "", "x")} {
		plan := patch.NewPlan(fsys, gittest.Parse(t, gittest.Envelope(hunk)), patch.Options{})
		gittest.Equal(t, "the code", firstError(t, plan.Err()).Code, patch.CodeTooLarge)
	}
}

func TestAFailingChunkOfBlankLinesCostsLittleForEach(t *testing.T) {
	const lines, mostBytesForEach = 1 << 20, 160
	parsed := gittest.Parse(t, gittest.Envelope(gittest.Update("f", "", " first\n"+strings.Repeat("\n", lines)+"+x\n")))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	plan := patch.NewPlan(newFS(t, files{"f": "first\nsecond\n"}), parsed, patch.Options{})
	runtime.ReadMemStats(&after)
	gittest.Equal(t, "the error", firstError(t, plan.Err()).Code, patch.CodeNotFound)
	if each := (after.TotalAlloc - before.TotalAlloc) / lines; each > mostBytesForEach {
		t.Errorf("it has allocated %d bytes for each line", each)
	}
}
