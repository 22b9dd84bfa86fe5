package watch

import (
	"slices"
	"strings"

	"git-codex-patch/patch/fsfile"
)

// carry returns what becomes of path if from, which may be that file or a folder above it, becomes to.
func carry(path, from, to string) string {
	rest, ok := strings.CutPrefix(path, from)
	if !ok || rest != "" && rest[0] != '/' {
		return path
	}
	return to + rest
}

// destinationOf returns where the command's moves take the file at path, which is path if they leave it there.
func (c Command) destinationOf(path string) string {
	for _, move := range c.Moves {
		path = carry(path, move.From, move.To)
	}
	return path
}

// sourceOf returns where the file that the command moves or copies to path was at first, or "" if there is none.
func (c Command) sourceOf(path string) string {
	source := path
	for _, transfer := range slices.Backward(slices.Concat(c.Copies, c.Moves)) {
		source = carry(source, transfer.To, transfer.From)
	}
	if source == path {
		return ""
	}
	return source
}

func (c Command) sourcesOf(paths []string) (sources []string) {
	for _, path := range paths {
		if source := c.sourceOf(path); source != "" {
			sources = append(sources, source)
		}
	}
	return sources
}

// findMoves pairs the files that are gone with those that have come: first as the command says, and then by their content.
// That keeps a file of the user's, which git does not have, from passing for one that the agent has written.
func (c *Changes) findMoves() {
	arrivals := map[string]*change{}
	var gone []*change
	for _, changed := range c.list {
		if changed.After == nil {
			gone = append(gone, changed)
		} else {
			arrivals[changed.Path] = changed
		}
	}
	gone = slices.DeleteFunc(gone, func(source *change) bool {
		return pair(source, arrivals[c.watch.Command.destinationOf(source.Path)])
	})
	if len(gone) == 0 {
		return
	}

	newFiles := map[string][]*change{} // by content
	for _, changed := range c.list {
		if changed.Before == nil && changed.From == "" && changed.After.Size() > 0 {
			id := c.idOf(changed.After)
			newFiles[id] = append(newFiles[id], changed)
		}
	}
	for _, source := range gone {
		id := c.idOf(source.Before)
		if same := newFiles[id]; len(same) > 0 && same[0].After.Equal(source.Before) {
			pair(source, same[0])
			newFiles[id] = same[1:]
		}
	}
}

// pair reports whether it has made one move of the two. target may be nil.
func pair(source, target *change) bool {
	if target == nil || target.From != "" {
		return false
	}
	target.From = source.Path
	target.Replaced = target.Before != nil
	target.isOld = false // a file keeps its times when its folder is moved
	source.isIgnored = false
	return true
}

func (c *Changes) idOf(file *fsfile.File) string {
	id, _ := c.watcher.Blobs.ID(file) // files with the same id are compared afterwards
	return id
}
