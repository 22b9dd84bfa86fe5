package hooks

import (
	"os"
	"slices"
	"time"

	"git-codex-patch/gitfs"
)

// CodexState says whether the Codex hook runs in a worktree. Codex skips a hook that the user has not trusted, at times in silence.
type CodexState struct {
	// Installed lists the files that Codex will read it from: the project's, the user's, both or none.
	Installed []string `json:"installed"`
	// LastRan is nil if it has never run in this worktree.
	LastRan *time.Time `json:"lastRan"`
	// Outdated is set if it is installed only around apply_patch, and hears nothing of turns.
	Outdated bool `json:"outdated,omitempty"`
	// Changed is set if its file has changed since it last ran, so that it may have to be trusted again.
	Changed bool `json:"changed,omitempty"`
	// Unreached is set for a linked worktree in which Codex will not find the main checkout's hook, until it is installed here too.
	Unreached bool `json:"unreached,omitempty"`
}

// StateOfCodex only reads. A file that cannot be read counts as one without the hook.
func StateOfCodex(repo *gitfs.Repository) CodexState {
	state := CodexState{Installed: []string{}}
	lastRan := repo.AgentLastRan()
	if !lastRan.IsZero() {
		state.LastRan = new(lastRan.UTC().Truncate(time.Second))
	}

	project := projectHooksPath(repo)
	paths := []string{project}
	if user, err := userHooksPath(); err == nil && user != project {
		paths = append(paths, user)
	}
	hearsOfTurns := false
	for _, path := range paths {
		settings, err := readCodexSettings(path)
		switch {
		case err != nil || !settings.runsOurHook(beforeTool):
		case path == project && !hasCodexFolder(repo):
			state.Unreached = true
		default:
			state.Installed = append(state.Installed, path)
			hearsOfTurns = hearsOfTurns || settings.runsOurHook(onStop)
			state.Changed = state.Changed || state.LastRan != nil && isNewer(path, lastRan)
		}
	}
	state.Outdated = len(state.Installed) > 0 && !hearsOfTurns
	state.Unreached = state.Unreached && len(state.Installed) == 0
	return state
}

func (s *codexSettings) runsOurHook(event string) bool {
	return slices.ContainsFunc(s.groups[event], func(group object) bool { return slices.ContainsFunc(hooksOf(group), isOurHook) })
}

func isNewer(path string, than time.Time) bool {
	info, err := os.Stat(path)
	return err == nil && info.ModTime().After(than)
}
