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

func randomEdits(random *rand.Rand, lines int, newline string) (edits []gittest.Edit) {
	for at := random.IntN(8); at < lines; at += 1 + random.IntN(12) {
		edit := gittest.Edit{Start: at, Count: min(random.IntN(3), lines-at)}
		for range random.IntN(3) + 1 - min(edit.Count, 1) {
			edit.Lines = append(edit.Lines, fmt.Sprint("new", random.Int())+newline)
		}
		edits, at = append(edits, edit), at+edit.Count
	}
	return edits
}

func TestPropertyBytesOutsideReplacementsNeverChange(t *testing.T) {
	for seed := range gittest.Rounds("ROUNDS", 300) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		// The patch is written against plain lines; the file has the same lines as users save them.
		var plain, saved []string
		newline := []string{"\n", "\r\n"}[random.IntN(2)]
		for i := range 10 + random.IntN(60) {
			line := fmt.Sprint([]string{"a", "b\xe9", "\tc"}[random.IntN(3)], random.IntN(3))
			ending := []string{newline, "\n", "\r\n", "\r"}[min(i, 1)*random.IntN(4)]
			plain, saved = append(plain, line+"\n"), append(saved, line+ending)
		}
		edits := randomEdits(random, len(plain), "\n")
		text := gittest.Envelope(gittest.Update("f", "", gittest.Chunks(plain, edits)))
		for _, edit := range edits {
			for i, line := range edit.Lines {
				edit.Lines[i] = strings.TrimSuffix(line, "\n") + newline
			}
		}
		bom := []string{"", "\uFEFF"}[random.IntN(2)]
		fsys := newFS(t, files{"f": bom + strings.Join(saved, "")})
		_, err := patch.Apply(t.Context(), fsys, gittest.Parse(t, text), patch.Options{})
		gittest.Must(t, err)
		gittest.Same(t, fmt.Sprint("seed ", seed), contentsOf(t, fsys), files{"f": bom + gittest.Edited(saved, edits)})
	}
}

// widen makes the lines of every other seed so long that their files are compared a stretch at a time.
func widen(line string, seed int) string { return strings.Repeat("wide ", seed%2*(seed%50)) + line }

func TestLineCountsOfScatteredEditsAreExact(t *testing.T) {
	lines := make([]string, 20000)
	for i := range lines {
		lines[i] = fmt.Sprintln("line", i)
	}
	edits := []gittest.Edit{{Start: 100, Count: 3000}, {Start: 4000, Lines: slices.Repeat([]string{"new\n"}, 5000)}}
	for at := 5000; at < len(lines); at += 75 {
		edits = append(edits, gittest.Edit{Start: at, Count: 1, Lines: []string{"one\n", "two\n"}})
	}
	change := patch.Change{Old: patch.NewFile(0, []byte(strings.Join(lines, ""))), New: patch.NewFile(0, []byte(gittest.Edited(lines, edits)))}
	gittest.Equal(t, "the counts", fmt.Sprint(change.LineCounts()), "5400 3200 false")
}

func TestPropertyUnifiedDiffRebuildsTheFile(t *testing.T) {
	for seed := range gittest.Rounds("ROUNDS", 300) {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		lines := make([]string, random.IntN(400))
		for i := range lines {
			lines[i] = widen(fmt.Sprintln(random.IntN(1+seed)), seed)
		}
		updated := gittest.Edited(lines, randomEdits(random, len(lines), "\n"))
		change := patch.Change{Old: patch.NewFile(0, []byte(strings.Join(lines, ""))), New: patch.NewFile(0, []byte(updated))}
		diff, err := patch.Unified(change.Old, change.New, random.IntN(5))
		gittest.Must(t, err)

		var rebuilt []string
		var next, added, removed int
		for line := range strings.Lines(diff) {
			switch line[0] {
			case '@':
				start, count := 0, 1
				_, _ = fmt.Sscanf(line, "@@ -%d,%d", &start, &count)
				start -= min(count, 1)
				rebuilt, next = append(rebuilt, lines[next:start]...), start
			case '+':
				rebuilt, added = append(rebuilt, line[1:]), added+1
			default:
				gittest.Equal(t, "an old line", line[1:], lines[next])
				if next++; line[0] == ' ' {
					rebuilt = append(rebuilt, line[1:])
				} else {
					removed++
				}
			}
		}
		gittest.Equal(t, fmt.Sprint("seed ", seed), strings.Join(slices.Concat(rebuilt, lines[next:]), ""), updated)
		gittest.Equal(t, "the counts", fmt.Sprint(change.LineCounts()), fmt.Sprint(added, removed, false))
	}
}

func FuzzApply(f *testing.F) {
	for _, seed := range []string{
		bare, `{"input": ` + quoted(bare) + `}`, "cd d && apply_patch <<X\n" + bare,
		gittest.Envelope(add("d/n", "x\n"), move("f", "l/g"), remove("l"), add("../x", ""), add(".git/x", "")),
		gittest.Envelope(gittest.Update("f", "g", "@@ -1,2 +1 @@ a\n@@ b\n \tc\n+  d\n\n*** End of File\n@@\n-a\n\\ No newline at end of file\n")),
	} {
		f.Add(seed, "a\nb\r\n\tc\r\n\nd", byte(0))
	}
	f.Fuzz(func(t *testing.T, text, content string, flags byte) {
		parse := patch.Parse
		if flags&1 != 0 {
			parse = patch.ParseStrict
		}
		p, err := parse([]byte(text))
		if err != nil {
			gittest.Equal(t, "whether the error has a code", firstError(t, err).Code != "", true)
			return
		}
		before := files{"outside": "O", "root/.git/config": "C", "root/f": "x" + content, "root/d/e": "E\n", "root/l": linkTo + "d", "root/up": linkTo + ".."}
		disk := newFS(t, before)
		root, err := disk.Chroot("root")
		gittest.Must(t, err)
		opts := patch.Options{Compat: flags&2 != 0, Force: flags&4 != 0, EOL: []patch.EOL{patch.Preserve, patch.LF}[flags>>3&1]}
		inside := contentsOf(t, root)
		delta, _ := patch.Apply(t.Context(), root, p, opts)
		for _, c := range delta.Changes {
			c.LineCounts()
		}
		gittest.Same(t, "the files", contentsOf(t, root), replay(t, inside, delta))
		offLimits := contentsOf(t, disk)
		maps.DeleteFunc(offLimits, func(name, _ string) bool {
			return strings.HasPrefix(name, "root/") && !strings.HasPrefix(name, "root/.git/")
		})
		gittest.Same(t, "the files out of reach", offLimits, files{"outside": "O", "root/.git/config": "C"})
	})
}

func TestPropertyMergeApartAgreesWithGit(t *testing.T) {
	folder, merges := gittest.Folder(t), 0
	rounds := gittest.Rounds("ROUNDS", 300)
	for seed := range rounds {
		random := rand.New(rand.NewPCG(uint64(seed), 3))
		line := func() string { return widen(fmt.Sprintln(random.IntN([]int{2, 2, 1000}[random.IntN(3)])), seed) }
		lines := make([]string, 40)
		for i := range lines {
			lines[i] = line()
		}
		texts := files{"base": strings.Join(lines, "")}
		for _, side := range []string{"one", "other"} {
			var edits []gittest.Edit
			for at := random.IntN(35); at < 38; at += 3 + random.IntN(40) {
				edits = append(edits, gittest.Edit{Start: at, Count: random.IntN(3), Lines: []string{line(), line()}[:random.IntN(3)]})
			}
			texts[side] = gittest.Edited(lines, edits)
		}
		file := func(name string) *patch.File { return patch.NewFile(0, []byte(texts[name])) }
		if merged := linediff.MergeApart(file("base"), file("one"), file("other")); merged != nil {
			folder.Write(texts)
			gittest.Equal(t, fmt.Sprint("seed ", seed), textOf(t, merged), folder.Git("merge-file", "--stdout", "one", "base", "other"))
			merges++
		}
	}
	gittest.Equal(t, "whether a fair share was merged", merges > rounds/4, true)
}
