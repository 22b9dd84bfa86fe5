package patch_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
	"git-codex-patch/patch/linediff"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func fileWith(text string) *patch.File { return patch.NewFile(0, []byte(text)) }

// randomEdits returns edits, in order and apart, to a file of so many lines. Each removes or adds something.
func randomEdits(random *rand.Rand, lines int) []gittest.Edit {
	var edits []gittest.Edit
	for at := random.IntN(8); at < lines; at += 1 + random.IntN(12) {
		edit := gittest.Edit{Start: at, Count: min(random.IntN(3), lines-at)}
		added := random.IntN(3)
		if edit.Count == 0 {
			added++
		}
		for range added {
			edit.Lines = append(edit.Lines, fmt.Sprint("new", random.Int(), "\n"))
		}
		edits = append(edits, edit)
		at += edit.Count
	}
	return edits
}

func TestPropertyBytesOutsideReplacementsNeverChange(t *testing.T) {
	for seed := range gittest.Rounds("ROUNDS", 300) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))

		// The patch is written against plain lines; the file has the same lines as users save them.
		var plain, saved []string
		newline := pick(random, "\n", "\r\n")
		for i := range 10 + random.IntN(60) {
			line := fmt.Sprint(pick(random, "a", "b\xe9", "\tc"), random.IntN(3))
			ending := pick(random, newline, "\n", "\r\n", "\r")
			if i == 0 {
				ending = newline // which the added lines are to copy
			}
			plain = append(plain, line+"\n")
			saved = append(saved, line+ending)
		}
		edits := randomEdits(random, len(plain))
		text := gittest.Envelope(gittest.Update("f", "", gittest.Chunks(plain, edits)))
		for _, edit := range edits {
			for i, line := range edit.Lines {
				edit.Lines[i] = strings.TrimSuffix(line, "\n") + newline
			}
		}
		bom := pick(random, "", "\uFEFF")
		fsys := newFS(t, files{"f": bom + strings.Join(saved, "")})

		_, err := patch.Apply(t.Context(), fsys, gittest.Parse(t, text), patch.Options{})
		gittest.Must(t, err)
		gittest.Same(t, fmt.Sprint("seed ", seed), contentsOf(t, fsys), files{"f": bom + gittest.Edited(saved, edits)})
	}
}

// widen makes the lines of every other seed so long that their files are compared a stretch at a time.
func widen(line string, seed int) string {
	if seed%2 == 0 {
		return line
	}
	return strings.Repeat("wide ", seed%50) + line
}

func TestLineCountsOfScatteredEditsAreExact(t *testing.T) {
	lines := make([]string, 20000)
	for i := range lines {
		lines[i] = fmt.Sprintln("line", i)
	}
	edits := []gittest.Edit{
		{Start: 100, Count: 3000},
		{Start: 4000, Lines: slices.Repeat([]string{"new\n"}, 5000)},
	}
	for at := 5000; at < len(lines); at += 75 {
		edits = append(edits, gittest.Edit{Start: at, Count: 1, Lines: []string{"one\n", "two\n"}})
	}
	change := patch.Change{Old: fileWith(strings.Join(lines, "")), New: fileWith(gittest.Edited(lines, edits))}
	gittest.Equal(t, "the counts", fmt.Sprint(change.LineCounts()), "5400 3200 false")
}

func TestPropertyUnifiedDiffRebuildsTheFile(t *testing.T) {
	for seed := range gittest.Rounds("ROUNDS", 300) {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		lines := make([]string, random.IntN(400))
		for i := range lines {
			lines[i] = widen(fmt.Sprintln(random.IntN(1+seed)), seed)
		}
		updated := gittest.Edited(lines, randomEdits(random, len(lines)))
		change := patch.Change{Old: fileWith(strings.Join(lines, "")), New: fileWith(updated)}
		diff, err := patch.Unified(change.Old, change.New, random.IntN(5))
		gittest.Must(t, err)

		rebuilt, added, removed := applyUnified(t, lines, diff)
		gittest.Equal(t, fmt.Sprint("seed ", seed), rebuilt, updated)
		gittest.Equal(t, "the counts", fmt.Sprint(change.LineCounts()), fmt.Sprint(added, removed, false))
	}
}

// applyUnified applies diff to old, going by its line numbers, and checks each old line that it quotes.
func applyUnified(t *testing.T, old []string, diff string) (text string, added, removed int) {
	var rebuilt []string
	next := 0 // the first old line that has not been passed
	for line := range strings.Lines(diff) {
		switch line[0] {
		case '@':
			start := oldStartOf(line)
			rebuilt = append(rebuilt, old[next:start]...)
			next = start
		case '+':
			rebuilt = append(rebuilt, line[1:])
			added++
		case ' ':
			gittest.Equal(t, "a context line", line[1:], old[next])
			rebuilt = append(rebuilt, line[1:])
			next++
		default:
			gittest.Equal(t, "a removed line", line[1:], old[next])
			removed++
			next++
		}
	}
	return strings.Join(slices.Concat(rebuilt, old[next:]), ""), added, removed
}

// oldStartOf returns the index of the old line at which the hunk under a header starts.
func oldStartOf(header string) int {
	var start int
	count := 1 // if the header leaves it out
	_, _ = fmt.Sscanf(header, "@@ -%d,%d", &start, &count)
	if count == 0 {
		return start // a hunk without old lines names the line before it
	}
	return start - 1
}

// The bits of the fuzzer's third argument.
const (
	fuzzStrict = 1 << iota
	fuzzCompat
	fuzzForce
	fuzzLF
)

func fuzzOptions(flags byte) patch.Options {
	opts := patch.Options{Compat: flags&fuzzCompat != 0, Force: flags&fuzzForce != 0, EOL: patch.Preserve}
	if flags&fuzzLF != 0 {
		opts.EOL = patch.LF
	}
	return opts
}

// FuzzApply checks that the delta says what any patch did, and that none reaches into .git or out of the root.
func FuzzApply(f *testing.F) {
	const oddChunks = "@@ -1,2 +1 @@ a\n@@ b\n \tc\n+  d\n\n*** End of File\n@@\n-a\n\\ No newline at end of file\n"
	for _, seed := range []string{
		bare,
		`{"input": ` + quoted(bare) + `}`,
		"cd d && apply_patch <<X\n" + bare,
		gittest.Envelope(add("d/n", "x\n"), move("f", "l/g"), remove("l"), add("../x", ""), add(".git/x", "")),
		gittest.Envelope(gittest.Update("f", "g", oddChunks)),
	} {
		f.Add(seed, "a\nb\r\n\tc\r\n\nd", byte(0))
	}
	f.Fuzz(func(t *testing.T, text, content string, flags byte) {
		parse := patch.Parse
		if flags&fuzzStrict != 0 {
			parse = patch.ParseStrict
		}
		parsed, err := parse([]byte(text))
		if err != nil {
			gittest.Equal(t, "whether the error has a code", firstError(t, err).Code != "", true)
			return
		}
		checkApplyStaysInside(t, parsed, content, fuzzOptions(flags))
	})
}

func checkApplyStaysInside(t *testing.T, parsed *patch.Patch, content string, opts patch.Options) {
	disk := newFS(t, files{
		"outside":          "O",
		"root/.git/config": "C",
		"root/f":           "x" + content,
		"root/d/e":         "E\n",
		"root/l":           linkTo + "d",
		"root/up":          linkTo + "..",
	})
	root, err := disk.Chroot("root")
	gittest.Must(t, err)
	before := contentsOf(t, root)

	delta, _ := patch.Apply(t.Context(), root, parsed, opts)
	for _, change := range delta.Changes {
		change.LineCounts() // must not panic
	}
	gittest.Same(t, "the files", contentsOf(t, root), replay(t, before, delta))

	offLimits := contentsOf(t, disk)
	maps.DeleteFunc(offLimits, func(name, _ string) bool {
		return strings.HasPrefix(name, "root/") && !strings.HasPrefix(name, "root/.git/")
	})
	gittest.Same(t, "the files out of reach", offLimits, files{"outside": "O", "root/.git/config": "C"})
}

func TestPropertyMergeApartAgreesWithGit(t *testing.T) {
	folder := gittest.Folder(t)
	rounds := gittest.Rounds("ROUNDS", 300)
	merges := 0
	for seed := range rounds {
		texts := randomVersions(seed)
		merged := linediff.MergeApart(fileWith(texts["base"]), fileWith(texts["one"]), fileWith(texts["other"]))
		if merged == nil {
			continue
		}
		merges++
		folder.Write(texts)
		want := folder.Git("merge-file", "--stdout", "one", "base", "other")
		gittest.Equal(t, fmt.Sprint("seed ", seed), textOf(t, merged), want)
	}
	gittest.Equal(t, "whether a fair share was merged", merges > rounds/4, true)
}

// randomVersions returns a file "base" and two edits of it, "one" and "other".
// Most lines are alike, so that an edit can be lined up with the base in several ways.
func randomVersions(seed int) files {
	random := rand.New(rand.NewPCG(uint64(seed), 3))
	randomLine := func() string {
		variety := pick(random, 2, 2, 1000)
		return widen(fmt.Sprintln(random.IntN(variety)), seed)
	}
	lines := make([]string, 40)
	for i := range lines {
		lines[i] = randomLine()
	}
	texts := files{"base": strings.Join(lines, "")}
	for _, side := range []string{"one", "other"} {
		var edits []gittest.Edit
		for at := random.IntN(35); at < 38; at += 3 + random.IntN(40) {
			edit := gittest.Edit{Start: at, Count: random.IntN(3)}
			candidates := []string{randomLine(), randomLine()}
			edit.Lines = candidates[:random.IntN(3)]
			edits = append(edits, edit)
		}
		texts[side] = gittest.Edited(lines, edits)
	}
	return texts
}
