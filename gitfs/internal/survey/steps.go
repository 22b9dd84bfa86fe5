package survey

import (
	"cmp"
	"io/fs"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/refs"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// stepsOf returns what records and their commits' hooks did, in the order in which it happened.
func stepsOf(records []*record.Record, head refs.Head) []claims.Step {
	type timed struct {
		step    claims.Step
		follows int // the newest record before it
	}
	var own, hooked []timed
	for _, rec := range records {
		step := claims.Step{Application: rec.ID, SameHead: rec.Head == head.Commit, Disowned: rec.Undone || rec.AllForgotten}
		step.Changes = changesOf(rec, rec.Files)
		own = append(own, timed{step, rec.ID - 1})
		for i, h := range rec.Hooked {
			step.Hook = i + 1
			step.Changes = changesOf(rec, []*record.File{h.File})
			hooked = append(hooked, timed{step, h.Follows})
		}
	}
	all := slices.Concat(hooked, own) // a hook's change comes before the next record's
	slices.SortStableFunc(all, func(a, b timed) int { return cmp.Compare(a.follows, b.follows) })

	steps := make([]claims.Step, len(all))
	for i, t := range all {
		steps[i] = t.step
	}
	return steps
}

// changesOf turns what happened at each path into what happened to each file.
func changesOf(rec *record.Record, files []*record.File) (changes []claims.Change) {
	sources := movedFiles(files)
	for _, file := range files {
		change := claims.Change{Path: string(file.Path)}
		before, staged := file.Before, file.Index
		if sources[file.Path] != nil {
			before = nil // that file is told of under its new name
		}
		if source := sources[file.From]; source != nil && file.After != nil {
			change.From = string(file.From)
			change.Overwritten = versionOf(rec, before)
			before, staged = source.Before, source.Index
		}
		if before == nil && file.After == nil {
			continue
		}
		if staged != nil && before != nil {
			change.StagedID = staged.ID
		}
		change.Before = versionOf(rec, before)
		change.After = versionOf(rec, file.After)
		change.Runs = func() ([]linediff.Run, bool, error) { return rec.Runs(before, file.After) }
		changes = append(changes, change)
	}
	return changes
}

// movedFiles returns the sources of the moves, by path.
func movedFiles(files []*record.File) map[record.Path]*record.File {
	var sources map[record.Path]*record.File
	isLeft := map[record.Path]bool{}
	for _, file := range files {
		if file.From != "" && file.After != nil {
			isLeft[file.From] = true
		}
	}
	for _, file := range files {
		if isLeft[file.Path] && file.Before != nil {
			if sources == nil {
				sources = map[record.Path]*record.File{}
			}
			sources[file.Path] = file
		}
	}
	return sources
}

func versionOf(rec *record.Record, content *record.Content) *claims.Version {
	if content == nil {
		return nil
	}
	sum := content.Sum()
	version := &claims.Version{Size: sum.Size, CRC: sum.CRC, Mode: content.Permissions.Mode(), Umask: content.Umask, Access: content.Access}
	version.Load = func() (*fsfile.File, error) { return rec.Load(content) }
	if content.Link {
		version.Mode |= fs.ModeSymlink
	}
	return version
}

// pathsOf lists the paths of rec, with those that its commits' hooks have changed.
func pathsOf(rec *record.Record) []string {
	paths := rec.Paths()
	for _, h := range rec.Hooked {
		paths = append(paths, string(h.File.Path))
	}
	return paths
}

// namesIn lists each path of steps once.
func namesIn(steps []claims.Step) (names []string) {
	isListed := map[string]bool{"": true}
	for _, step := range steps {
		for _, change := range step.Changes {
			for _, name := range [...]string{change.From, change.Path} {
				if !isListed[name] {
					isListed[name] = true
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func countChanges(steps []claims.Step) (count int) {
	for _, step := range steps {
		count += len(step.Changes)
	}
	return count
}
