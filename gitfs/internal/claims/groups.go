package claims

import (
	"maps"
	"slices"

	"git-codex-patch/patch"
)

// group is the steps at some paths between which files have moved. Most groups have one path.
type group struct {
	names []string
	steps []Step // cut down to those paths
}

// relatedSteps sorts the changes into groups that can be read apart.
func relatedSteps(steps []Step, renamed map[string]string) (groups []*group) {
	neighbours := neighboursIn(steps, renamed)
	byName := map[string]*group{}
	for _, step := range steps {
		for _, change := range step.Changes {
			if byName[change.Path] == nil {
				groups = append(groups, newGroup(change.Path, neighbours, byName))
			}
			byName[change.Path].add(step, change)
		}
	}
	return groups
}

// StepsAt returns steps with only the changes that bear on the files at paths.
func StepsAt(steps []Step, paths []string) []Step {
	neighbours := neighboursIn(steps, nil)
	byName := map[string]*group{}
	for _, name := range paths {
		if byName[name] == nil {
			newGroup(name, neighbours, byName)
		}
	}
	var bearing group
	for _, step := range steps {
		for _, change := range step.Changes {
			if byName[change.Path] != nil {
				bearing.add(step, change)
			}
		}
	}
	return bearing.steps
}

// neighboursIn returns, for each name, those that a file has moved to from there, or there from.
func neighboursIn(steps []Step, renamed map[string]string) map[string][]string {
	neighbours := map[string][]string{}
	connect := func(one, other string) {
		neighbours[one] = append(neighbours[one], other)
		neighbours[other] = append(neighbours[other], one)
	}
	for _, from := range slices.Sorted(maps.Keys(renamed)) {
		connect(from, renamed[from])
	}
	for _, step := range steps {
		for _, change := range step.Changes {
			if change.From != "" {
				connect(change.From, change.Path)
			}
		}
	}
	return neighbours
}

// newGroup gathers name and all that are connected with it.
func newGroup(name string, neighbours map[string][]string, byName map[string]*group) *group {
	g := &group{names: []string{name}}
	byName[name] = g
	for i := 0; i < len(g.names); i++ {
		for _, other := range neighbours[g.names[i]] {
			if byName[other] == nil {
				byName[other] = g
				g.names = append(g.names, other)
			}
		}
	}
	return g
}

func (g *group) add(step Step, change Change) {
	last := len(g.steps) - 1
	if last >= 0 && g.steps[last].Application == step.Application && g.steps[last].Hook == step.Hook {
		g.steps[last].Changes = append(g.steps[last].Changes, change)
		return
	}
	step.Changes = []Change{change}
	g.steps = append(g.steps, step)
}

// unreadable returns a file that stands for the whole group. When in doubt, an edit counts as rewritten.
func (g *group) unreadable(err error, memory func(Key) Memory) *File {
	file := &File{Err: err, names: g.names, latest: g.names[0]}
	for _, step := range g.steps {
		for _, change := range step.Changes {
			key := Key{Application: step.Application, Hook: step.Hook, Path: change.Path, At: anyEdit}
			if step.Disowned || memory(key) == Disowned {
				continue
			}
			edit := &Edit{Key: key, Op: patch.Update, State: Rewritten, file: file}
			if memory(key) == WasCommitted {
				edit.State = Committed
			}
			file.Edits = append(file.Edits, edit)
		}
	}
	return file
}
